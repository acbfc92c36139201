package io.tidemark.cli.load;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.cli.error.Refusal;
import io.tidemark.schemas.type.Casts;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file with its encoding. */
record Text(Source source, Charset charset) {
  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
  private static final int SAMPLE_BYTES = 1 << 18;
  private static final Pattern WORD_END = Pattern.compile("[\\s\\p{Punct}]");

  /**
   * What Windows-1252 makes of other encodings: a run of accents, signs that nobody types, a
   * capital or a sign inside a word, or the two halves of a letter in UTF-8.
   */
  private static final Pattern GARBLED =
      Pattern.compile(
          "[\\xa1-\\xff&&[^«»]]{4}|[\\uFFFDƒ†‡ˆ˜]|\\p{Ll}[‚\\p{Lu}&&[^A-Z]]|\\p{L}[¹³¾±¿¥£„]\\p{Ll}|[ÂÃ][\\xa0-\\xbf]");

  static Text detect(Source source, ReadOptions options, Notes notes) throws IOException {
    Charset charset = options.encoding != null ? options.encoding : marked(source.start(256));
    if (charset != null) {
      return new Text(source, charset);
    } else if (!lacksUtf8(source)) {
      return new Text(source, UTF_8);
    }
    Text text = new Text(source, WINDOWS_1252);
    text.checkWestern(notes);
    return text;
  }

  Decoder open() throws IOException {
    return new Decoder(source.open(), charset);
  }

  /** The start of the text, which may end in the middle of a line. */
  String sample() throws IOException {
    String sample = new String(source.start(SAMPLE_BYTES), charset);
    return sample.startsWith("\uFEFF") ? sample.substring(1) : sample;
  }

  /** By a byte order mark, or by the zero bytes that UTF-16 puts beside ASCII. */
  private static @Nullable Charset marked(byte[] start) {
    String hex = HexFormat.of().formatHex(start);
    if (hex.startsWith("efbbbf")) {
      return UTF_8;
    } else if (hex.startsWith("fffe0000") || hex.startsWith("0000feff")) {
      return Charset.forName("UTF-32");
    }
    int[] zeros = new int[2];
    for (int i = 0; i < start.length; i++) {
      zeros[i % 2] += start[i] == 0 ? 1 : 0;
    }
    int many = Math.max(1, start.length / 8);
    if (hex.startsWith("fffe") || (zeros[1] > many && zeros[1] > 4 * zeros[0])) {
      return UTF_16LE;
    }
    return hex.startsWith("feff") || (zeros[0] > many && zeros[0] > 4 * zeros[1]) ? UTF_16BE : null;
  }

  /**
   * Whether the first character beyond ASCII is malformed as UTF-8. If it is sound, the file is
   * UTF-8, and a later fault is damage.
   */
  private static boolean lacksUtf8(Source source) throws IOException {
    // No sound text starts a character with the second half of a surrogate pair.
    CharsetDecoder marking =
        UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).replaceWith("\uDC00");
    try (Reader in = new InputStreamReader(source.open(), marking)) {
      char[] block = new char[1 << 14];
      for (int count = in.read(block); count >= 0; count = in.read(block)) {
        for (int i = 0; i < count; i++) {
          if (block[i] > 0x7f) {
            return block[i] == '\uDC00';
          }
        }
      }
      return false;
    }
  }

  private void checkWestern(Notes notes) throws IOException {
    try (Decoder in = open()) {
      char[] buffer = new char[1 << 14];
      long line = 1;
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        String block = new String(buffer, 0, count);
        for (int at = 0; at < count; at++) {
          if (buffer[at] > 0x7f) {
            checkAround(block, at, line, notes);
          }
        }
        line = in.line();
        in.beginRow(line);
      }
    }
  }

  private static void checkAround(String block, int at, long firstLine, Notes notes) {
    if (GARBLED
        .matcher(block)
        .region(Math.max(0, at - 1), Math.min(block.length(), at + 4))
        .find()) {
      throw new Refusal(
          "The file is not UTF-8, and as Windows-1252 "
              + describe(block, at, firstLine)
              + ". Name the encoding with --encoding, such as windows-1252, windows-1251 or Shift_JIS.");
    }
    notes.add(
        "encoding",
        () ->
            "The file is read as Windows-1252, in which "
                + describe(block, at, firstLine)
                + ". --encoding names another.");
  }

  private static String describe(String block, int at, long firstLine) {
    long line = firstLine + block.substring(0, at + 1).lines().count() - 1;
    int start = at;
    while (start > 0 && Character.isLetter(block.charAt(start - 1))) {
      start--;
    }
    return "line " + line + " has " + Casts.quote(WORD_END.split(block.substring(start), 2)[0]);
  }
}
