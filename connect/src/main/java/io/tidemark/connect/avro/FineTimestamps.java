package io.tidemark.connect.avro;

/** How a timestamp is given to Connect when it is finer than Connect's own, of milliseconds. */
enum FineTimestamps {
  /** As the number that Avro has. */
  NUMBER,
  /** As ISO 8601 text in UTC. */
  TEXT,
  /** As Connect's Timestamp, cut off at the millisecond. */
  MILLIS
}
