package dev.jptx.ir;

import java.util.function.LongBinaryOperator;

/** The signed values from {@code min} to {@code max}, both included. Never empty. */
public record Range(long min, long max) {
  public static final Range FALSE = exactly(0);
  public static final Range TRUE = exactly(1);

  private static final Range BOOLEANS = new Range(0, 1);
  private static final Range INTS = new Range(Integer.MIN_VALUE, Integer.MAX_VALUE);
  private static final Range LONGS = new Range(Long.MIN_VALUE, Long.MAX_VALUE);

  public static Range exactly(long value) {
    return new Range(value, value);
  }

  /** Every value of the type. */
  public static Range of(Type type) {
    return switch (type.width()) {
      case 1 -> BOOLEANS;
      case 32 -> INTS;
      default -> LONGS;
    };
  }

  /** What a value of the type can be if only its low bits are set. */
  public static Range unsigned(int bits, Type type) {
    return bits >= type.width() ? of(type) : new Range(0, (1L << bits) - 1);
  }

  /** The prover compares ranges all the time, and a record's own method is slow in a new JVM. */
  @Override
  public boolean equals(Object object) {
    return object instanceof Range other && min == other.min && max == other.max;
  }

  @Override
  public int hashCode() {
    return 31 * Long.hashCode(min) + Long.hashCode(max);
  }

  public boolean isExact() {
    return min == max;
  }

  public boolean isNonNegative() {
    return min >= 0;
  }

  public boolean contains(long value) {
    return min <= value && value <= max;
  }

  public boolean contains(Range other) {
    return min <= other.min && other.max <= max;
  }

  public boolean fits(Type type) {
    return of(type).contains(this);
  }

  public Range union(Range other) {
    return new Range(Math.min(min, other.min), Math.max(max, other.max));
  }

  /** The values in both. Disjoint ranges meet only in dead code, where any answer is right. */
  public Range intersect(Range other) {
    long low = Math.max(min, other.min);
    long high = Math.min(max, other.max);
    return low > high || (low == min && high == max) ? this : new Range(low, high);
  }

  /** From the first multiple of a power of two to the last, if there is one. */
  public Range multiplesOf(long power) {
    long last = max & -power;
    return power == 1 || last < min ? this : new Range((min + power - 1) & -power, last);
  }

  /** The sums. Here and below, overflow means unknown. */
  public Range plus(Range other, Type type) {
    return canAdd(other, type) ? new Range(min + other.min, max + other.max) : of(type);
  }

  public Range minus(Range other, Type type) {
    return canSubtract(other, type) ? new Range(min - other.max, max - other.min) : of(type);
  }

  public boolean canSubtract(Range other, Type type) {
    Range all = of(type);
    return (other.max <= 0 || min >= all.min + other.max)
        && (other.min >= 0 || max <= all.max + other.min);
  }

  public Range times(Range other, Type type) {
    return productsFitALong(other) ? combine(other, type, (a, b) -> a * b) : of(type);
  }

  public boolean canMultiply(Range other, Type type) {
    return productsFitALong(other) && times(other, Type.I64).fits(type);
  }

  private boolean productsFitALong(Range other) {
    return canMultiply(min, other.min)
        && canMultiply(min, other.max)
        && canMultiply(max, other.min)
        && canMultiply(max, other.max);
  }

  private static boolean canMultiply(long a, long b) {
    return Math.multiplyHigh(a, b) == (a * b) >> 63;
  }

  /** The results of an operation that is exact in longs, and whose extremes lie at the corners. */
  public Range combine(Range other, Type type, LongBinaryOperator exact) {
    long a = exact.applyAsLong(min, other.min);
    long b = exact.applyAsLong(min, other.max);
    long c = exact.applyAsLong(max, other.min);
    long d = exact.applyAsLong(max, other.max);
    Range result =
        new Range(
            Math.min(Math.min(a, b), Math.min(c, d)), Math.max(Math.max(a, b), Math.max(c, d)));
    return result.fits(type) ? result : of(type);
  }

  /** Whether adding any of {@code other} to any of these stays within the type. */
  public boolean canAdd(Range other, Type type) {
    Range all = of(type);
    return (other.max <= 0 || max <= all.max - other.max)
        && (other.min >= 0 || min >= all.min - other.min);
  }
}
