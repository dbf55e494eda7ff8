package dev.jptx.ir;

import java.util.Locale;

/** The type of a value. Integers have no sign of their own; operations do. */
public enum Type {
  VOID(0),
  BOOL(1),
  I32(32),
  I64(64),
  F32(32),
  F64(64),
  /** An address in device memory. */
  GLOBAL(64),
  /** An address in the thread's own memory. */
  LOCAL(64),
  /** An address in the block's shared memory, which is small. */
  SHARED(32),
  /** The results of inline PTX, or the words of a vector. */
  TUPLE(0);

  private final int width;
  private final String text = name().toLowerCase(Locale.ROOT);

  Type(int width) {
    this.width = width;
  }

  public int width() {
    return width;
  }

  public boolean isInteger() {
    return this == I32 || this == I64;
  }

  public boolean isFloat() {
    return this == F32 || this == F64;
  }

  public boolean isAddress() {
    return this == GLOBAL || this == LOCAL || this == SHARED;
  }

  /** The integer type of the same width. */
  public Type asInteger() {
    return width == 32 ? I32 : I64;
  }

  /** The one {@code long} that stands for these low bits: 32-bit values are sign-extended. */
  public long wrap(long bits) {
    return switch (width) {
      case 1 -> bits & 1;
      case 32 -> (int) bits;
      default -> bits;
    };
  }

  /** These bits, zero-extended. */
  public long unsigned(long bits) {
    return bits & (-1L >>> -width);
  }

  /** The number that the bits of a float of this type stand for. */
  public double decode(long bits) {
    return this == F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  /** The bits of the nearest float of this type. */
  public long encode(double number) {
    return this == F32
        ? Float.floatToRawIntBits((float) number)
        : Double.doubleToRawLongBits(number);
  }

  @Override
  public String toString() {
    return text;
  }
}
