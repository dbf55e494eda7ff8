package dev.jptx.simulator.numeric;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The types of PTX. A register holds a value's bits, zero-extended to 64. */
public enum PtxType {
  PRED(Kind.PREDICATE, 1),
  B8(Kind.BITS, 8),
  B16(Kind.BITS, 16),
  B32(Kind.BITS, 32),
  B64(Kind.BITS, 64),
  B128(Kind.BITS, 128),
  U8(Kind.UNSIGNED, 8),
  U16(Kind.UNSIGNED, 16),
  U32(Kind.UNSIGNED, 32),
  U64(Kind.UNSIGNED, 64),
  S8(Kind.SIGNED, 8),
  S16(Kind.SIGNED, 16),
  S32(Kind.SIGNED, 32),
  S64(Kind.SIGNED, 64),
  E4M3(Kind.FLOAT, 8),
  E5M2(Kind.FLOAT, 8),
  E4M3X2(Kind.FLOAT, 16),
  E5M2X2(Kind.FLOAT, 16),
  F16(Kind.FLOAT, 16),
  BF16(Kind.FLOAT, 16),
  F16X2(Kind.FLOAT, 32),
  BF16X2(Kind.FLOAT, 32),
  F32(Kind.FLOAT, 32),
  F64(Kind.FLOAT, 64),
  TEXREF(Kind.OPAQUE, 64),
  SAMPLERREF(Kind.OPAQUE, 64),
  SURFREF(Kind.OPAQUE, 64);

  public enum Kind {
    PREDICATE,
    BITS,
    UNSIGNED,
    SIGNED,
    FLOAT,
    OPAQUE
  }

  private static final Map<String, PtxType> BY_NAME = new HashMap<>();

  static {
    for (PtxType type : values()) BY_NAME.put(type.toString(), type);
  }

  public final Kind kind;
  public final int bits;
  public final long mask;

  PtxType(Kind kind, int bits) {
    this.kind = kind;
    this.bits = bits;
    this.mask = bits >= 64 ? -1 : (1L << bits) - 1;
  }

  public static @Nullable PtxType named(String name) {
    return BY_NAME.get(name);
  }

  public static PtxType of(Kind kind, int bits) {
    for (PtxType type : values()) {
      if (type.kind == kind && type.bits == bits) return type;
    }
    throw new IllegalArgumentException("no " + kind + " type has " + bits + " bits");
  }

  public int bytes() {
    return bits / 8;
  }

  public boolean isSigned() {
    return kind == Kind.SIGNED;
  }

  public boolean isInteger() {
    return kind == Kind.SIGNED || kind == Kind.UNSIGNED;
  }

  public boolean isFloat() {
    return kind == Kind.FLOAT;
  }

  public long signBit() {
    return 1L << (bits - 1);
  }

  /** The least value of an integer type. */
  public long min() {
    return isSigned() ? -signBit() : 0;
  }

  /** The greatest value of an integer type; unsigned for {@code .u64}. */
  public long max() {
    return isSigned() ? signBit() - 1 : mask;
  }

  /** The 64-bit integer that a register's content stands for. */
  public long extend(long value) {
    return isSigned() ? value << -bits >> -bits : value;
  }

  /** The 64-bit type that {@link #extend} gives. */
  public PtxType extended() {
    return isSigned() ? S64 : U64;
  }

  /** The type of each half of a packed pair; any other type itself. */
  public PtxType element() {
    return switch (this) {
      case E4M3X2 -> E4M3;
      case E5M2X2 -> E5M2;
      case F16X2 -> F16;
      case BF16X2 -> BF16;
      default -> this;
    };
  }

  /** Whether an operand of this type may be such a register; {@code ld, st, cvt} are relaxed. */
  public boolean accepts(PtxType register, boolean relaxed) {
    if (this == register) return true;
    boolean sized = register.bits == bits || (relaxed && register.bits > bits);
    return sized
        && this != PRED
        && (kind == Kind.BITS
            || register.kind == Kind.BITS
            || (isInteger() && register.isInteger()));
  }

  @Override
  public String toString() {
    return "." + name().toLowerCase(Locale.ROOT);
  }
}
