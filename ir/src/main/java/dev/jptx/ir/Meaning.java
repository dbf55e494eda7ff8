package dev.jptx.ir;

import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;

/** What an operation makes of constant bits. The caller wraps the result to its type. */
@FunctionalInterface
interface Meaning {
  /** Here {@code type} is that of the first operand. */
  long apply(Type type, long[] x);

  static Meaning signed(LongBinaryOperator function) {
    return (type, x) -> function.applyAsLong(x[0], x[1]);
  }

  static Meaning unsigned(LongBinaryOperator function) {
    return (type, x) -> function.applyAsLong(type.unsigned(x[0]), type.unsigned(x[1]));
  }

  /** A double has over twice a float's digits, so rounding twice is harmless for what uses this. */
  static Meaning binary(DoubleBinaryOperator function) {
    return (type, x) -> type.encode(function.applyAsDouble(type.decode(x[0]), type.decode(x[1])));
  }

  static Meaning unary(DoubleUnaryOperator function) {
    return (type, x) -> type.encode(function.applyAsDouble(type.decode(x[0])));
  }

  static long truth(boolean condition) {
    return condition ? 1 : 0;
  }

  static int count(Type type, long count) {
    return (int) count & (type.width() - 1);
  }

  static long signBit(Type type) {
    return 1L << (type.width() - 1);
  }

  static long multiplyHigh(Type type, long[] x) {
    return type == Type.I32 ? (x[0] * x[1]) >> 32 : Math.multiplyHigh(x[0], x[1]);
  }

  static long unsignedMultiplyHigh(Type type, long[] x) {
    return multiplyHigh(type, x) + (x[0] < 0 ? x[1] : 0) + (x[1] < 0 ? x[0] : 0);
  }

  static long rotateLeft(Type type, long[] x) {
    return type == Type.I32
        ? Integer.rotateLeft((int) x[0], (int) x[1])
        : Long.rotateLeft(x[0], (int) x[1]);
  }

  static long leadingZeros(Type type, long[] x) {
    return Long.numberOfLeadingZeros(type.unsigned(x[0])) - (64L - type.width());
  }

  static long fma(Type type, long[] x) {
    double a = type.decode(x[0]);
    double b = type.decode(x[1]);
    double c = type.decode(x[2]);
    return type.encode(
        type == Type.F32 ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c));
  }

  /** The error of a rounded sum is exact, and its sign tells which way the sum was rounded. */
  static long addRoundingDown(Type type, long[] x) {
    double a = type.decode(x[0]);
    double b = type.decode(x[1]);
    double sum = type.decode(type.encode(-(-a - b))); // in this mode, what cancels is -0.0
    double error = Math.abs(a) >= Math.abs(b) ? b - (sum - a) : a - (sum - b);
    return type.encode(
        error < 0 ? (type == Type.F32 ? Math.nextDown((float) sum) : Math.nextDown(sum)) : sum);
  }

  static long toFloat(Type type, long[] x) {
    return Type.F32.encode(type.isFloat() ? type.decode(x[0]) : (float) x[0]);
  }

  static long toDouble(Type type, long[] x) {
    return Type.F64.encode(type.isFloat() ? type.decode(x[0]) : (double) x[0]);
  }

  static Meaning dot(boolean firstSigned, boolean secondSigned) {
    return (type, x) -> {
      long sum = x[2];
      for (int i = 0; i < Integer.BYTES; i++) {
        sum += byteOf(x[0], i, firstSigned) * byteOf(x[1], i, secondSigned);
      }
      return sum;
    };
  }

  static long permute(Type type, long[] x) {
    long both = (x[1] << Integer.SIZE) | type.unsigned(x[0]);
    long result = 0;
    for (int i = 0; i < Integer.BYTES; i++) {
      result |= byteOf(both, (int) (x[2] >> (4 * i)) & 7, false) << (8 * i);
    }
    return result;
  }

  private static long byteOf(long bits, int index, boolean signed) {
    byte value = (byte) (bits >> (8 * index));
    return signed ? value : Byte.toUnsignedLong(value);
  }
}
