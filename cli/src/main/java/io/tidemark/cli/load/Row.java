package io.tidemark.cli.load;

import java.util.List;

/** The cells of one row, and the line where it starts. */
record Row(long line, List<Cell> cells) {}
