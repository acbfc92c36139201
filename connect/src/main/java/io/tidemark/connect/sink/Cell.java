package io.tidemark.connect.sink;

import org.jspecify.annotations.Nullable;

/**
 * One field of a record.
 *
 * @param value as the HTTP API spells it, in objects that Jackson writes
 * @param type the SQL type of a column for it; null where a NULL without a schema cannot tell
 * @param unchanged whether the source left the value out, so that the stored one is to stay
 */
record Cell(@Nullable Object value, @Nullable String type, boolean unchanged) {}
