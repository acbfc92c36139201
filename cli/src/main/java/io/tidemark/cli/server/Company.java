package io.tidemark.cli.server;

import io.tidemark.processor.store.Placement;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a node stands to the project's others.
 *
 * @param advertisedUrl null for the address that it listens on
 */
public record Company(@Nullable String advertisedUrl, int standbys) {
  static final Company ALONE = new Company(null, 0);

  Placement placement(Kafka kafka, URI listening, Path dataDirectory) {
    String url = Objects.requireNonNullElse(advertisedUrl, listening.toString());
    return kafka instanceof Kafka.Embedded
        ? Placement.embedded(url, standbys)
        : Placement.of(url, dataDirectory, standbys);
  }
}
