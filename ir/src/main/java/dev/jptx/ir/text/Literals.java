package dev.jptx.ir.text;

import dev.jptx.ir.Aux;
import dev.jptx.ir.Type;
import java.util.Locale;

/** Constants and strings as Java writes them; what Java cannot write is {@code type#hexBits}. */
final class Literals {
  private Literals() {}

  static String write(Aux.Literal literal) {
    Type type = literal.type();
    long bits = literal.bits();
    if (type.isAddress() || (type.isFloat() && !Double.isFinite(type.decode(bits)))) {
      return type + "#" + Long.toHexString(type.unsigned(bits));
    }
    return switch (type) {
      case BOOL -> String.valueOf(bits != 0);
      case I64 -> bits + "L";
      case F32 -> (float) type.decode(bits) + "f";
      case F64 -> String.valueOf(type.decode(bits));
      default -> String.valueOf(bits);
    };
  }

  static Aux.Literal read(String text) {
    int hash = text.indexOf('#');
    if (hash >= 0) {
      Type type = Type.valueOf(text.substring(0, hash).toUpperCase(Locale.ROOT));
      return new Aux.Literal(type, Long.parseUnsignedLong(text.substring(hash + 1), 16));
    }
    if (text.equals("true") || text.equals("false")) {
      return new Aux.Literal(Type.BOOL, text.equals("true") ? 1 : 0);
    }
    if (text.endsWith("L")) {
      return new Aux.Literal(Type.I64, Long.parseLong(text.substring(0, text.length() - 1)));
    }
    if (text.endsWith("f")) {
      return new Aux.Literal(Type.F32, Type.F32.encode(Float.parseFloat(text)));
    }
    return text.contains(".")
        ? new Aux.Literal(Type.F64, Type.F64.encode(Double.parseDouble(text)))
        : new Aux.Literal(Type.I32, Integer.parseInt(text));
  }

  static String quote(String text) {
    return '"' + escape(text) + '"';
  }

  static String escape(String text) {
    return text.replace("\\", "\\\\")
        .replace("\"", "\\\"")
        .replace("\n", "\\n")
        .replace("\r", "\\r");
  }

  static String unquote(String quoted) {
    return quoted.substring(1, quoted.length() - 1).translateEscapes();
  }
}
