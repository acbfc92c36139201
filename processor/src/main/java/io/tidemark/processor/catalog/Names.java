package io.tidemark.processor.catalog;

import java.util.Locale;

/** Names match without regard to case, in every locale alike. */
public final class Names {
  private Names() {}

  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static boolean same(String a, String b) {
    return fold(a).equals(fold(b));
  }
}
