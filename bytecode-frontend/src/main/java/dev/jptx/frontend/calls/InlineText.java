package dev.jptx.frontend.calls;

import dev.jptx.ir.Inline;
import dev.jptx.ir.Type;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the text of a user's {@code @Ptx} from reaching into the code around it. */
final class InlineText {
  private static final String STRING = "\"[^\"\\n]*\"";

  /** A string is the group, and may hold what looks like a comment. */
  private static final Pattern COMMENT =
      Pattern.compile("(" + STRING + ")|//[^\\n]*|/\\*(?s:.*?)\\*/");

  /** The group is the first operand of an instruction, unless that is an address. */
  private static final Pattern DESTINATION =
      Pattern.compile("(?<![\\w.%$])[a-z][\\w.:%]*\\s+(\\{[^}]*}[^,;]*|%[^,;]*)(?=,)");

  private InlineText() {}

  /** Without comments, and without the doubled {@code %} that CUDA C puts before a name. */
  static String plain(String text) {
    return COMMENT
        .matcher(text.replaceAll("\\r\\n?", "\n"))
        .replaceAll(found -> found.group(1) == null ? " " : "$1")
        .replaceAll("%%(?=[a-zA-Z_])", "%");
  }

  static Optional<String> flawIn(String text) {
    if (!text.chars().allMatch(c -> c == '\n' || c == '\t' || (' ' <= c && c <= '~'))) {
      return Optional.of("outside comments, PTX must be printable ASCII");
    }
    String code = text.replaceAll(STRING, "").strip();
    if (code.contains("/*") || code.contains("\"")) {
      return Optional.of("a comment or a string is not closed");
    }
    int depth = 0;
    for (int i = 0; i < code.length() && depth >= 0; i++) {
      depth += code.charAt(i) == '{' ? 1 : code.charAt(i) == '}' ? -1 : 0;
    }
    if (depth != 0) {
      return Optional.of("its braces do not match");
    }
    return code.isEmpty() || ";}:".contains(code.substring(code.length() - 1))
        ? Optional.empty()
        : Optional.of("its last instruction has no semicolon");
  }

  /**
   * Gives the text a copy of each input that it may write, as a Java method has of its parameters.
   *
   * @param inputs by the numbers of their placeholders
   */
  static String withOwnInputs(String text, Map<Integer, Type> inputs) {
    Map<Integer, Type> written = new TreeMap<>();
    DESTINATION
        .matcher(text)
        .results()
        .flatMap(operand -> Inline.PLACEHOLDER.matcher(operand.group(1)).results())
        .map(placeholder -> Integer.valueOf(placeholder.group(2)))
        .filter(inputs::containsKey)
        .forEach(number -> written.put(number, inputs.get(number)));
    StringBuilder copies = new StringBuilder();
    written.forEach(
        (number, type) ->
            copies.append(
                ".reg .%s input$%s;\nmov.%1$s input$%2$s, %%%2$s;\n"
                    .formatted(type == Type.BOOL ? "pred" : "b" + type.width(), number)));
    return copies
        + Inline.PLACEHOLDER
            .matcher(text)
            .replaceAll(
                found ->
                    found.group(1) == null && written.containsKey(Integer.valueOf(found.group(2)))
                        ? Matcher.quoteReplacement("input$" + found.group(2))
                        : "$0");
  }
}
