package io.tidemark.cli.load;

/** The order of day, month and year in a date that is all digits. */
enum DateOrder {
  DMY,
  MDY,
  YMD
}
