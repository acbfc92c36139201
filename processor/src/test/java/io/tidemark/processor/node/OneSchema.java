package io.tidemark.processor.node;

import io.tidemark.schemas.registry.SchemaRegistry;
import java.util.List;
import java.util.Optional;

/** A registry that answers every id with the same text, however bad, and takes no other. */
public record OneSchema(String text) implements SchemaRegistry {
  @Override
  public Optional<String> address() {
    return Optional.empty();
  }

  @Override
  public int register(String subject, String schema) {
    throw new UnsupportedOperationException("It is only read");
  }

  @Override
  public Optional<String> schema(int id) {
    return Optional.of(text);
  }

  @Override
  public List<String> subjects() {
    return List.of();
  }

  @Override
  public List<SubjectVersion> versions(String subject) {
    return List.of();
  }

  @Override
  public Optional<SubjectVersion> find(String subject, String schema) {
    return Optional.empty();
  }
}
