package dev.jptx.frontend.constants;

import static org.objectweb.asm.Opcodes.*;

import org.jspecify.annotations.Nullable;

/** The JVM's arithmetic, on the four boxes that its stack holds. */
final class Numbers {
  private Numbers() {}

  static Number unary(int opcode, Number x) {
    return switch (opcode) {
      case INEG -> -x.intValue();
      case LNEG -> -x.longValue();
      case FNEG -> -x.floatValue();
      case DNEG -> -x.doubleValue();
      case I2B -> (int) x.byteValue();
      case I2S -> (int) x.shortValue();
      case I2C -> x.intValue() & Character.MAX_VALUE;
      case L2I, F2I, D2I -> x.intValue();
      case I2L, F2L, D2L -> x.longValue();
      case I2F, L2F, D2F -> x.floatValue();
      case I2D, L2D, F2D -> x.doubleValue();
      default -> throw new InitializerModel.Lost();
    };
  }

  /** Computes in the wider type, whose result narrows to the right one. */
  static Number binary(int opcode, Number x, Number y) {
    if (x instanceof Float || x instanceof Double) {
      double result = floating(opcode, x.doubleValue(), y.doubleValue());
      return unary(opcode >= FCMPL ? D2I : x instanceof Float ? D2F : F2D, result);
    }
    long result = integral(opcode, x.longValue(), y.longValue());
    return unary(x instanceof Integer || opcode == LCMP ? L2I : I2L, result);
  }

  private static double floating(int opcode, double x, double y) {
    return switch (opcode) {
      case FADD, DADD -> x + y;
      case FSUB, DSUB -> x - y;
      case FMUL, DMUL -> x * y;
      case FDIV, DDIV -> x / y;
      case FREM, DREM -> x % y;
      case FCMPL, DCMPL -> x > y ? 1 : x == y ? 0 : -1;
      case FCMPG, DCMPG -> x < y ? -1 : x == y ? 0 : 1;
      default -> throw new InitializerModel.Lost();
    };
  }

  private static long integral(int opcode, long x, long y) {
    return switch (opcode) {
      case IADD, LADD -> x + y;
      case ISUB, LSUB -> x - y;
      case IMUL, LMUL -> x * y;
      case IDIV, LDIV -> x / y;
      case IREM, LREM -> x % y;
      case IAND, LAND -> x & y;
      case IOR, LOR -> x | y;
      case IXOR, LXOR -> x ^ y;
      case ISHL -> x << (y & 31);
      case ISHR -> x >> (y & 31);
      case IUSHR -> (x & 0xffffffffL) >>> (y & 31);
      case LSHL -> x << y;
      case LSHR -> x >> y;
      case LUSHR -> x >>> y;
      case LCMP -> Long.compare(x, y);
      default -> throw new InitializerModel.Lost();
    };
  }

  /** Whether a branch from {@code IFEQ} to {@code IF_ICMPLE} is taken. */
  static boolean jumps(int opcode, int x, int y) {
    return switch (opcode) {
      case IFEQ, IF_ICMPEQ -> x == y;
      case IFNE, IF_ICMPNE -> x != y;
      case IFLT, IF_ICMPLT -> x < y;
      case IFGE, IF_ICMPGE -> x >= y;
      case IFGT, IF_ICMPGT -> x > y;
      default -> x <= y;
    };
  }

  /** From the stack to an element or a parameter of that type. */
  static @Nullable Object narrow(@Nullable Object value, Class<?> type) {
    if (!(value instanceof Integer number)) {
      return value;
    }
    return switch (type.getName()) {
      case "boolean" -> number != 0;
      case "byte" -> number.byteValue();
      case "short" -> number.shortValue();
      case "char" -> (char) number.intValue();
      default -> number;
    };
  }

  /** The other way. */
  static @Nullable Object widen(@Nullable Object value) {
    if (value instanceof Boolean truth) {
      return truth ? 1 : 0;
    } else if (value instanceof Character letter) {
      return (int) letter;
    }
    return value instanceof Byte || value instanceof Short ? ((Number) value).intValue() : value;
  }
}
