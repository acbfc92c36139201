package io.tidemark.processor.catalog;

/** What the catalog topic is compacted by. Entries of one space use either the id or the name. */
public record EntryKey(Space space, long id, String name) {
  /** The kinds of key. Stored by name. */
  public enum Space {
    PROJECT,
    COMMIT,
    OBJECT,
    HEAD,
    PAUSE,
    DROPPED,
    TOPIC,
    GROUP,
    SCHEMA,
    SUBJECT
  }

  public static EntryKey of(Space space, long id) {
    return new EntryKey(space, id, "");
  }

  public static EntryKey of(Space space, String name) {
    return new EntryKey(space, 0, name);
  }
}
