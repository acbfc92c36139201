package io.tidemark.connect;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** The page that describes this module. */
public final class Manual {
  private Manual() {}

  public static String text() {
    try {
      return Files.readString(Path.of("..", "docs", "kafka.md"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<String> blocks(String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(text())
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /** The settings of the connector with that name, for a server at another address. */
  public static Map<String, String> connector(String name, String url) throws IOException {
    String block =
        blocks("properties").stream()
            .filter(it -> it.startsWith("name=" + name + "\n"))
            .findFirst()
            .orElseThrow();
    Properties properties = new Properties();
    properties.load(new StringReader(block.replace("http://127.0.0.1:8480", url)));
    Map<String, String> settings = new HashMap<>();
    properties.forEach((key, value) -> settings.put((String) key, (String) value));
    return settings;
  }
}
