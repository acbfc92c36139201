package io.tidemark.broker;

/** What an acknowledged write survives. */
public enum Durability {
  /** Every append reaches the disk first, so it survives power loss. */
  FSYNC,
  /** Appends survive the death of the process, but power loss can lose or tear them. */
  NO_FSYNC
}
