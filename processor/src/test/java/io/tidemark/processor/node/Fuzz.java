package io.tidemark.processor.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Seeded damage to good input. {@code -Dfuzz.seed=7 -Dfuzz.times=100} makes another run, a hundred
 * times as long.
 */
public final class Fuzz {
  private static final int[] EDGE_BYTES = {0, 1, 2, 0x7F, 0x80, 0xFE, 0xFF, '"', '\n', '\r', ','};

  /** In Avro's encoding: the ends of int and long, and lengths that would fill a heap. */
  private static final List<byte[]> EDGE_NUMBERS =
      List.of(
              "feffffff0f",
              "ffffffff0f",
              "feffffffffffffffff01",
              "ffffffffffffffffff01",
              "80a8d6b907",
              "80808080f0ffffffffffff")
          .stream()
          .map(HexFormat.of()::parseHex)
          .toList();

  private static final Pattern JSON_TOKEN =
      Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*\"|[\\w.+-]+|\\S");
  private static final List<String> JSON_VALUES =
      List.of(
          "null",
          "true",
          "0",
          "-1",
          "-0.0",
          "1e999999999",
          "1e-999999999",
          "1e99999999999",
          "NaN",
          "2147483648",
          "9223372036854775807",
          "-9223372036854775808",
          "9".repeat(900),
          "\"\"",
          "\"1e999999999\"",
          "\"\\ud800\"",
          "\"\\u0000\"",
          "\"+999999999-12-31\"",
          "[]",
          "{}",
          "[[]]",
          "[null]",
          "{\"scale\":1,\"value\":\"\"}",
          "\"null\"",
          "\"bytes\"",
          "\"record\"",
          "\"array\"",
          "[".repeat(999) + "]".repeat(999),
          "[".repeat(1100) + "]".repeat(1100));

  private final Random random = new Random(Long.getLong("fuzz.seed", 1));

  /**
   * Gives the reader that many inputs, and then fails with one for each place that threw. The
   * reader catches what bad input may cause.
   */
  public static <T> void run(int rounds, Function<Fuzz, T> inputs, Consumer<T> reader) {
    Fuzz fuzz = new Fuzz();
    Map<String, String> failures = new TreeMap<>();
    for (long round = rounds * Long.getLong("fuzz.times", 1); round > 0; round--) {
      T input = inputs.apply(fuzz);
      try {
        reader.accept(input);
      } catch (RuntimeException | Error e) {
        failures.merge(place(e), describe(input, e), (a, b) -> a.length() <= b.length() ? a : b);
      }
    }
    assertThat(failures).withFailMessage(() -> String.join("\n\n", failures.values())).isEmpty();
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** A copy with one to three bytes or stretches changed, added or lost. */
  public byte[] damage(byte[] good) {
    byte[] bytes = good;
    for (int left = 1 + below(3); left > 0; left--) {
      int at = below(bytes.length + 1);
      int from = below(bytes.length + 1);
      bytes =
          switch (below(12)) {
            case 0 -> Arrays.copyOf(bytes, at);
            case 1 -> splice(bytes, at, 1 + below(8), new byte[0]);
            case 2 -> splice(bytes, at, 0, Arrays.copyOfRange(bytes, from, from + below(24)));
            case 3, 4, 5 -> splice(bytes, at, 1, pick(EDGE_NUMBERS));
            case 6, 7, 8 ->
                splice(bytes, at, 1, new byte[] {(byte) EDGE_BYTES[below(EDGE_BYTES.length)]});
            default -> splice(bytes, at, 1, new byte[] {(byte) below(256)});
          };
    }
    return bytes;
  }

  /** Mostly still JSON, with a few names or values swapped for others, or for extreme ones. */
  public String damageJson(String good) {
    String json = good;
    for (int left = 1 + below(2); left > 0; left--) {
      List<MatchResult> tokens =
          JSON_TOKEN.matcher(json).results().filter(it -> !"{}[]:,".contains(it.group())).toList();
      MatchResult target = pick(tokens);
      boolean isName = json.startsWith(":", target.end());
      String other = isName || below(3) == 0 ? pick(tokens).group() : pick(JSON_VALUES);
      json = json.substring(0, target.start()) + other + json.substring(target.end());
    }
    return json;
  }

  /** Damage to the bytes of a JSON text, or to what it says. */
  public byte[] damageEither(String json) {
    return below(4) == 0
        ? damage(json.getBytes(StandardCharsets.UTF_8))
        : damageJson(json).getBytes(StandardCharsets.UTF_8);
  }

  private static byte[] splice(byte[] bytes, int at, int lost, byte[] added) {
    int rest = Math.min(bytes.length, at + lost);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(bytes, 0, at);
    out.writeBytes(added);
    out.write(bytes, rest, bytes.length - rest);
    return out.toByteArray();
  }

  private static Throwable root(Throwable failure) {
    return failure.getCause() == null ? failure : root(failure.getCause());
  }

  private static String place(Throwable failure) {
    Throwable root = root(failure);
    return root.getClass().getName()
        + Arrays.stream(root.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("io.tidemark."))
            .limit(1)
            .toList()
        + Arrays.stream(root.getStackTrace()).limit(1).toList();
  }

  private static String describe(Object input, Throwable failure) {
    String text =
        input instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : input.toString();
    return place(failure) + "\n  " + root(failure).getMessage() + "\n  input: " + text;
  }
}
