package dev.jptx.ir;

import java.util.Locale;

/** How a value lies in memory. Narrow integers widen to {@code i32} by their own sign. */
public enum Cell implements Aux {
  S8(1, Type.I32),
  U8(1, Type.I32),
  S16(2, Type.I32),
  U16(2, Type.I32),
  S32(4, Type.I32),
  S64(8, Type.I64),
  F32(4, Type.F32),
  F64(8, Type.F64),
  ADDRESS(8, Type.GLOBAL),
  LOCAL_ADDRESS(8, Type.LOCAL),
  SHARED_ADDRESS(4, Type.SHARED),
  // At any address. The others lie at a multiple of their size.
  S16_UNALIGNED(2, Type.I32),
  S32_UNALIGNED(4, Type.I32),
  S64_UNALIGNED(8, Type.I64);

  private final int bytes;
  private final Type type;

  Cell(int bytes, Type type) {
    this.bytes = bytes;
    this.type = type;
  }

  public int bytes() {
    return bytes;
  }

  public Type type() {
    return type;
  }

  public boolean isUnaligned() {
    return this == S16_UNALIGNED || this == S32_UNALIGNED || this == S64_UNALIGNED;
  }

  /** What a load can give. */
  public Range range() {
    return switch (this) {
      case S8 -> new Range(Byte.MIN_VALUE, Byte.MAX_VALUE);
      case S16, S16_UNALIGNED -> new Range(Short.MIN_VALUE, Short.MAX_VALUE);
      default -> Range.unsigned(8 * bytes, type);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
