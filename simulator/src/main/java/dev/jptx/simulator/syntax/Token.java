package dev.jptx.simulator.syntax;

import java.util.ArrayList;
import java.util.List;

/** A name, a {@code .modifier}, a number, a string or a mark. The last token is empty. */
public record Token(String text, int line, int offset) {
  static List<Token> split(String source) {
    List<Token> tokens = new ArrayList<>();
    char[] chars = (source + "\n\n").toCharArray();
    int line = 1;
    int start = 0;
    // NVRTC ends its PTX as a C string, and drivers accept that.
    int length = source.length() - (source.endsWith("\0") ? 1 : 0);
    while (start < length) {
      boolean comment = chars[start] == '/' && (chars[start + 1] == '/' || chars[start + 1] == '*');
      int end = comment ? commentEnd(source, start) : tokenEnd(chars, start);
      if (end < 0) throw new BadPtx(line, "a comment or string is never closed");
      if (!comment && chars[start] > ' ')
        tokens.add(new Token(source.substring(start, end), line, start));
      for (; start < end; start++) {
        char c = chars[start];
        if (c == '\n') line++;
        if (c == 0 || c > 127) {
          throw new BadPtx(line, String.format("PTX is ASCII, but here is U+%04X", (int) c));
        }
      }
    }
    tokens.add(new Token("", line, source.length()));
    return tokens;
  }

  public boolean isName() {
    return !text.isEmpty() && startsName(text.charAt(0));
  }

  public boolean isNumber() {
    return !text.isEmpty() && isDigit(text.charAt(isModifier() && text.length() > 1 ? 1 : 0));
  }

  public boolean isModifier() {
    return text.startsWith(".");
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static int commentEnd(String source, int start) {
    if (source.charAt(start + 1) == '/') {
      int end = source.indexOf('\n', start);
      return end < 0 ? source.length() : end;
    }
    int end = source.indexOf("*/", start + 2);
    return end < 0 ? end : end + 2;
  }

  private static int tokenEnd(char[] chars, int start) {
    char first = chars[start];
    int end = start + 1;
    if (first == '"') {
      for (; chars[end] != '"'; end++) {
        if (chars[end] == '\n') return -1;
      }
      return end + 1;
    }
    if (isDigit(first) || (first == '.' && isDigit(chars[end]))) {
      boolean decimal = "xXfFdD".indexOf(chars[end]) < 0;
      while (continuesName(chars[end])
          || (chars[end] == '.' && first != '.')
          || (decimal && (chars[end - 1] | ' ') == 'e' && "+-".indexOf(chars[end]) >= 0)) {
        end++;
      }
    } else if (first == '.' || startsName(first)) {
      while (continuesName(chars[end]) || (chars[end] == ':' && chars[end + 1] == ':')) {
        end += chars[end] == ':' ? 2 : 1;
      }
    } else if ((chars[end] == first && "<>&|".indexOf(first) >= 0)
        || (chars[end] == '=' && "<>=!".indexOf(first) >= 0)) {
      end++;
    }
    return end;
  }

  private static boolean startsName(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%';
  }

  private static boolean continuesName(char c) {
    return isDigit(c) || (c != '%' && startsName(c));
  }
}
