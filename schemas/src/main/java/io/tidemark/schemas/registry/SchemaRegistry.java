package io.tidemark.schemas.registry;

import java.util.List;
import java.util.Optional;

/** Where the Avro schemas of topics are kept. Safe to call from any thread. */
public interface SchemaRegistry {
  /** One version of a subject. Versions count from 1; the id is what a record's bytes carry. */
  record SubjectVersion(String subject, int version, int id, String schema) {}

  /** Where it is reached, without credentials. Empty for the one that a project holds itself. */
  Optional<String> address();

  /**
   * Adds the schema to the subject, unless it is there already, and returns its id. Text that is
   * not an Avro schema is INVALID_VALUE.
   */
  int register(String subject, String schema);

  Optional<String> schema(int id);

  List<String> subjects();

  /** Oldest first; empty when the subject is unknown. */
  List<SubjectVersion> versions(String subject);

  /** The version that has this schema, however its text is laid out. */
  Optional<SubjectVersion> find(String subject, String schema);
}
