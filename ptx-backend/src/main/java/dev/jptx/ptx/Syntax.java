package dev.jptx.ptx;

import dev.jptx.ir.Cell;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.Locale;

/** How PTX spells things. All of it is ASCII: ptxas rejects anything else, even in a comment. */
final class Syntax {
  private Syntax() {}

  /** Callers add a prefix, so that the name is no reserved word. */
  static String identifier(String name) {
    return escape(name, "_", '_');
  }

  /** For a comment or a quoted file name. */
  static String text(String text) {
    return escape(text, " _$.,()[];/+-", '?');
  }

  private static String escape(String text, String allowed, char substitute) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean plain = c < 128 && (Character.isLetterOrDigit(c) || allowed.indexOf(c) >= 0);
      escaped.append(plain ? c : substitute);
    }
    return escaped.toString();
  }

  static String of(Cell cell) {
    return cell.type().isAddress() ? "u" + cell.type().width() : cell.toString();
  }

  /** The type by which registers are declared, moved and selected. */
  static String bits(Type type) {
    return type == Type.BOOL ? "pred" : type.isFloat() ? type.toString() : "b" + type.width();
  }

  /** The type by which arithmetic reads a signed value. */
  static String signed(Type type) {
    return type.isFloat() ? type.toString() : "s" + type.width();
  }

  static String space(Type address) {
    return address.toString();
  }

  static String registerPrefix(Type type) {
    return switch (type) {
      case BOOL -> "%p";
      case I32, SHARED -> "%r";
      case F32 -> "%f";
      case F64 -> "%fd";
      default -> "%rd";
    };
  }

  static String literal(Value constant) {
    long bits = constant.bits();
    return switch (constant.type()) {
      case F32 -> "0f" + hex(bits).substring(8);
      case F64 -> "0d" + hex(bits);
      // Its decimal form negates a number that does not fit.
      default -> bits == Long.MIN_VALUE ? "0x" + hex(bits) : Long.toString(bits);
    };
  }

  private static String hex(long bits) {
    String digits = Long.toHexString(bits).toUpperCase(Locale.ROOT);
    return "0".repeat(16 - digits.length()) + digits;
  }
}
