package dev.jptx.runtime.driver;

import dev.jptx.Dim3;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The head of an entry, read from text that a driver has already accepted. The simulator's parser
 * would not do, as it refuses PTX that only a GPU can run.
 *
 * @param block the shape that {@code .reqntid} fixes
 */
public record PtxSignature(List<Slot> slots, int bytes, @Nullable Dim3 block) {
  private static final Pattern IGNORED =
      Pattern.compile("\"[^\"\\n]*\"|//[^\\n]*|/\\*.*?\\*/", Pattern.DOTALL);
  // A head that ends in a semicolon only declares an entry. A .pragma has one of its own.
  private static final Pattern ENTRY =
      Pattern.compile(
          "\\.entry\\s+([\\w$%]++)\\s*+(?:\\(([^)]*)\\))?+((?:\\.pragma[^;]*;|[^{;])*+)\\{");
  // An .align after the type belongs to .ptr: it describes what the parameter points to.
  private static final Pattern PARAMETER =
      Pattern.compile(
          "\\.param\\s*(?:\\.align\\s+(\\w+)\\s*)?\\.([a-z]+)(\\d+)[^\\[]*(?:\\[\\s*(\\w+)\\s*])?");
  private static final Pattern BLOCK =
      Pattern.compile("\\.reqntid\\s+(\\w+)(?:\\s*,\\s*(\\w+))?(?:\\s*,\\s*(\\w+))?");

  /** What a declaration says of a value, besides its size. */
  public enum Kind {
    INTEGER,
    FLOAT,
    BITS,
    ARRAY
  }

  public record Slot(String declaration, Kind kind, int offset, int size) {}

  /**
   * False only if each alignment in the text is plainly at most 16. It uses no regular expression,
   * whose first use would slow the first launch of any kernel.
   */
  static boolean mayHaveOveralignedParameter(String ptx) {
    String directive = ".align";
    for (int at = 0; (at = ptx.indexOf(directive, at)) >= 0; ) {
      at += directive.length();
      boolean isPlain = ptx.startsWith("ed", at); // .aligned, which instructions have
      for (String small : List.of(" 1 ", " 2 ", " 4 ", " 8 ", " 16 ")) {
        isPlain |= ptx.startsWith(small, at);
      }
      if (!isPlain) {
        return true;
      }
    }
    return false;
  }

  public static Map<String, PtxSignature> parseAll(String ptx) {
    Map<String, PtxSignature> entries = new LinkedHashMap<>();
    Matcher entry = ENTRY.matcher(IGNORED.matcher(ptx).replaceAll(" "));
    while (entry.find()) {
      String parameters = entry.group(2);
      entries.put(entry.group(1), parse(parameters == null ? "" : parameters, entry.group(3)));
    }
    return entries;
  }

  private static PtxSignature parse(String parameters, String directives) {
    List<Slot> slots = new ArrayList<>();
    int end = 0;
    for (String declaration : parameters.isBlank() ? new String[0] : parameters.split(",", -1)) {
      Slot slot = slot(declaration.strip().replaceAll("\\s+", " "), end);
      slots.add(slot);
      end = slot.offset() + slot.size();
    }
    Matcher block = BLOCK.matcher(directives);
    return new PtxSignature(
        slots,
        end,
        block.find() ? new Dim3(number(block, 1), number(block, 2), number(block, 3)) : null);
  }

  private static Slot slot(String declaration, int earliest) {
    Matcher parts = PARAMETER.matcher(declaration);
    if (!parts.matches()) {
      throw new IllegalArgumentException("no argument can be passed for " + declaration);
    }
    int width = Integer.parseInt(parts.group(3)) / Byte.SIZE;
    int alignment = Math.max(width, number(parts, 1));
    Kind kind =
        parts.group(4) != null
            ? Kind.ARRAY
            : switch (parts.group(2)) {
              case "s", "u" -> Kind.INTEGER;
              case "f" -> Kind.FLOAT;
              default -> Kind.BITS;
            };
    int offset = (earliest + alignment - 1) / alignment * alignment;
    return new Slot(declaration, kind, offset, width * number(parts, 4));
  }

  /** An optional number, which is 1 if left out. */
  private static int number(Matcher parts, int group) {
    String text = parts.group(group) == null ? "1" : parts.group(group).replaceFirst("[uU]$", "");
    try {
      return text.matches("0[bB].*")
          ? Integer.parseInt(text.substring(2), 2)
          : Integer.decode(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(text + " is no plain number, in " + parts.group(), e);
    }
  }
}
