package io.tidemark.client;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How a statement ended.
 *
 * @param rowsAffected the keys that a write changed
 * @param version the table's version after a write
 * @param schema the new current schema, after USE in a streamed reply
 */
public record Summary(
    OptionalLong rowsAffected,
    OptionalLong version,
    List<String> warnings,
    Optional<String> schema) {}
