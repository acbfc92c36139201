package io.tidemark.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one statement gave. One that is not a query has no columns. A value is null, a Boolean, a
 * String, a Long, a BigInteger (a UINT64 beyond Long) or a Double; decimals and times are strings.
 */
public record Result(List<Column> columns, List<List<@Nullable Object>> rows, Summary summary) {}
