package io.tidemark.connect;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** The manual's pages. Where none is named, it is the one that describes this module. */
public final class Manual {
  private static final String PAGE = "kafka.md";

  private Manual() {}

  public static String text() {
    return text(PAGE);
  }

  private static String text(String page) {
    try {
      return Files.readString(Path.of("..", "docs", page));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<String> blocks(String language) {
    return blocks(PAGE, language);
  }

  public static List<String> blocks(String page, String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(text(page))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  public static Map<String, String> connector(String name, String url) throws IOException {
    return connector(PAGE, name, url);
  }

  /** The settings of the connector with that name, for a server at another address. */
  public static Map<String, String> connector(String page, String name, String url)
      throws IOException {
    String block =
        blocks(page, "properties").stream()
            .filter(it -> it.startsWith("name=" + name + "\n"))
            .findFirst()
            .orElseThrow();
    Properties properties = new Properties();
    properties.load(new StringReader(block.replace("http://127.0.0.1:8480", url)));
    Map<String, String> settings = new HashMap<>();
    properties.forEach((key, value) -> settings.put((String) key, (String) value));
    return settings;
  }
}
