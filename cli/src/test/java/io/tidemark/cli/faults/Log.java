package io.tidemark.cli.faults;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The rows of a table that only grows, by version and by request. */
final class Log {
  private final NavigableMap<Long, List<Entry>> byVersion;
  private final Map<Long, List<Entry>> byRequest;
  private final Map<Long, Long> versionBySize = new HashMap<>(Map.of(0L, 1L));

  Log(List<Entry> entries) {
    byVersion = entries.stream().collect(groupingBy(Entry::version, TreeMap::new, toList()));
    byRequest = entries.stream().collect(groupingBy(Entry::request));
    long size = 0;
    for (Map.Entry<Long, List<Entry>> version : byVersion.entrySet()) {
      size += version.getValue().size();
      versionBySize.put(size, version.getKey());
    }
  }

  NavigableMap<Long, List<Entry>> byVersion() {
    return byVersion;
  }

  Map<Long, List<Entry>> byRequest() {
    return byRequest;
  }

  List<Entry> of(Write write) {
    return byRequest.getOrDefault(write.id(), List.of());
  }

  /** The version at which the table had so many rows, or 0 if it never did. */
  long versionWith(long rows) {
    return versionBySize.getOrDefault(rows, 0L);
  }
}
