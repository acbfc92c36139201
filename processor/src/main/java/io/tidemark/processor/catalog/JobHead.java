package io.tidemark.processor.catalog;

/**
 * How far a job has read. It holds the source's history after that version, as an unconsumed stream
 * does.
 */
public record JobHead(long job, long source, long version) implements CatalogEntry {
  @Override
  public EntryKey entryKey() {
    return EntryKey.of(EntryKey.Space.HEAD, job);
  }
}
