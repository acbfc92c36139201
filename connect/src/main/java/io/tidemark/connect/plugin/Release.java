package io.tidemark.connect.plugin;

import java.util.Objects;

/** Which release of the plugin this is. */
public final class Release {
  private Release() {}

  public static String version() {
    return Objects.requireNonNullElse(
        Release.class.getPackage().getImplementationVersion(), "unknown");
  }
}
