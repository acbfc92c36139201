package io.tidemark.client;

/** A column of a result. The type is spelled as in SQL, such as {@code DECIMAL(10,2)}. */
public record Column(String name, String type) {}
