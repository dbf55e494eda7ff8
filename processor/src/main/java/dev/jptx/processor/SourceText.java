package dev.jptx.processor;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Carries the user's names and comments into generated source, where they must stay text. */
final class SourceText {
  private static final Pattern BLOCK_TAG =
      Pattern.compile("(?m)^\\h*@(param|deprecated|since|see|throws|exception|author)\\b");

  /** These name things that the kernel's file can see or throw, and the launcher's cannot. */
  private static final Pattern LINK = Pattern.compile("\\{@(?:link|linkplain|value)\\s+#?");

  private static final Pattern REFERRING_TAG =
      Pattern.compile("(?ms)^\\h*@(?:see|throws|exception)\\b.*?(?=^\\h*@|\\z)");

  /** A backslash that would start a Unicode escape, or cancel one that {@link #ascii} adds. */
  private static final Pattern BACKSLASH = Pattern.compile("\\\\(?=\\\\*[u\\P{ASCII}])");

  private SourceText() {}

  /** The Javadoc of a launcher method: the kernel's, with a note and the grid's tag worked in. */
  static String javadoc(@Nullable String comment, String note, String grid) {
    String text = comment == null ? "" : comment.replaceAll("(?m)^ ", "");
    text = LINK.matcher(text).replaceAll("{@code ");
    Matcher firstTag = BLOCK_TAG.matcher(text);
    int split = firstTag.find() ? firstTag.start() : text.length();
    String description = text.substring(0, split).strip();
    String tags = REFERRING_TAG.matcher(text.substring(split)).replaceAll("").strip();
    String javadoc =
        (description.isEmpty() ? "" : description + "\n\n<p>")
            + (note + "\n\n@param " + grid + " the threads that run the kernel\n")
            + (tags.isEmpty() ? "" : tags + "\n");
    return BACKSLASH.matcher(javadoc.replace("*/", "*&#47;")).replaceAll("\\\\u005c");
  }

  /** The same source in ASCII, which reads alike under every {@code -encoding}. */
  static String ascii(String source) {
    return escapeBeyondAscii(source, "\\u");
  }

  /** Writes each character beyond ASCII as the prefix and four hexadecimal digits. */
  static String escapeBeyondAscii(String text, String prefix) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < 0x80) {
        escaped.append(c);
      } else {
        escaped.append(prefix).append(HexFormat.of().toHexDigits(c));
      }
    }
    return escaped.toString();
  }
}
