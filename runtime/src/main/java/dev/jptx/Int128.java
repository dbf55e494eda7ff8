package dev.jptx;

import java.math.BigInteger;

/**
 * A 128-bit two's-complement integer. As with {@code long}, arithmetic wraps around and shift
 * counts are masked. All but the conversions to and from {@code BigInteger} and text work in
 * kernels.
 *
 * @param high the upper 64 bits
 * @param low the lower 64 bits
 */
public record Int128(long high, long low) implements Comparable<Int128> {
  /** Extends {@code value} with its sign. */
  public static Int128 of(long value) {
    return new Int128(value >> 63, value);
  }

  /**
   * Takes a value that fits 128 bits, signed or unsigned.
   *
   * @throws ArithmeticException if it is below -2^127 or above 2^128 - 1
   */
  public static Int128 of(BigInteger value) {
    if (value.bitLength() > (value.signum() < 0 ? 127 : 128)) {
      throw new ArithmeticException(value + " does not fit 128 bits");
    }
    return new Int128(value.shiftRight(64).longValue(), value.longValue());
  }

  /** Extends {@code value} with zeros. */
  public static Int128 ofUnsigned(long value) {
    return new Int128(0, value);
  }

  public Int128 add(Int128 other) {
    long sum = low + other.low;
    long carry = Long.compareUnsigned(sum, low) < 0 ? 1 : 0;
    return new Int128(high + other.high + carry, sum);
  }

  public Int128 subtract(Int128 other) {
    long borrow = Long.compareUnsigned(low, other.low) < 0 ? 1 : 0;
    return new Int128(high - other.high - borrow, low - other.low);
  }

  public Int128 multiply(Int128 other) {
    long unsignedHigh =
        Math.multiplyHigh(low, other.low) + (low >> 63 & other.low) + (other.low >> 63 & low);
    return new Int128(unsignedHigh + high * other.low + low * other.high, low * other.low);
  }

  public Int128 negate() {
    return new Int128(low == 0 ? -high : ~high, -low);
  }

  public Int128 and(Int128 other) {
    return new Int128(high & other.high, low & other.low);
  }

  public Int128 or(Int128 other) {
    return new Int128(high | other.high, low | other.low);
  }

  public Int128 xor(Int128 other) {
    return new Int128(high ^ other.high, low ^ other.low);
  }

  public Int128 not() {
    return new Int128(~high, ~low);
  }

  /** As {@code <<}, by the low seven bits of {@code count}. */
  public Int128 shiftLeft(int count) {
    long shifted = low << count;
    long upper = (high << count) | (low >>> 1 >>> ~count);
    boolean far = (count & 64) != 0;
    return new Int128(far ? shifted : upper, far ? 0 : shifted);
  }

  /** As {@code >>}, by the low seven bits of {@code count}. */
  public Int128 shiftRight(int count) {
    return shiftRight(count, high >> count, high >> 63);
  }

  private Int128 shiftRight(int count, long shifted, long fill) {
    long lower = (low >>> count) | (high << 1 << ~count);
    boolean far = (count & 64) != 0;
    return new Int128(far ? fill : shifted, far ? shifted : lower);
  }

  /** As {@code >>>}, by the low seven bits of {@code count}. */
  public Int128 shiftRightUnsigned(int count) {
    return shiftRight(count, high >>> count, 0);
  }

  /** Compares as signed values. */
  @Override
  public int compareTo(Int128 other) {
    return high != other.high
        ? Long.compare(high, other.high)
        : Long.compareUnsigned(low, other.low);
  }

  /** Compares as unsigned values. */
  public int compareUnsigned(Int128 other) {
    return high != other.high
        ? Long.compareUnsigned(high, other.high)
        : Long.compareUnsigned(low, other.low);
  }

  /** The signed value. */
  public BigInteger toBigInteger() {
    return BigInteger.valueOf(high).shiftLeft(64).or(new BigInteger(Long.toUnsignedString(low)));
  }

  /** The signed value in decimal. */
  @Override
  public String toString() {
    return toBigInteger().toString();
  }
}
