package dev.jptx.ir.packed;

import dev.jptx.ir.Cell;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;

/** An integer as some bits of an {@code i32}, extended with zeros or with their sign. */
record BitField(Value word, int start, int width, boolean signed) {
  private static final int DEEPEST = 6;

  /** Sees through masks, shifts and narrowing casts. Any other value is all of itself. */
  static BitField of(Value value) {
    return value.type() == Type.I64 ? ofLong(value) : of(value, DEEPEST);
  }

  /** Only one that was widened from an {@code i32}, and perhaps masked. */
  private static BitField ofLong(Value value) {
    boolean masks = value.isWithConstant(Op.AND);
    Value widened = masks ? value.operand(0) : value;
    int width = masks ? lowOnes(value.operand(1).bits()) : Integer.SIZE;
    return (widened.is(Op.SEXT) || widened.is(Op.ZEXT)) && 0 < width && width <= Integer.SIZE
        ? within(widened.operand(0), 0, width, value.is(Op.SEXT), DEEPEST)
        : new BitField(value, 0, Long.SIZE, true);
  }

  private static BitField of(Value value, int depth) {
    if (value.is(Op.LOAD) && value.aux() instanceof Cell cell) {
      return new BitField(value, 0, 8 * cell.bytes(), !cell.range().isNonNegative());
    }
    if (value.is(Op.SEXT8) || value.is(Op.SEXT16)) {
      return within(value.operand(0), 0, value.is(Op.SEXT8) ? 8 : 16, true, depth);
    }
    if (value.isWithConstant(Op.SHR) || value.isWithConstant(Op.USHR)) {
      int count = shiftOf(value);
      return within(value.operand(0), count, Integer.SIZE - count, value.is(Op.SHR), depth);
    }
    int kept = value.isWithConstant(Op.AND) ? lowOnes(value.operand(1).bits()) : 0;
    return kept > 0
        ? within(value.operand(0), 0, kept, false, depth)
        : new BitField(value, 0, Integer.SIZE, true);
  }

  /** Those bits of a value, traced to the word that they came from. */
  private static BitField within(Value value, int start, int width, boolean signed, int depth) {
    BitField own = new BitField(value, start, width, signed);
    if (depth == 0) {
      return own;
    }
    if (value.isWithConstant(Op.SHL) && shiftOf(value) <= start) {
      return within(value.operand(0), start - shiftOf(value), width, signed, depth - 1);
    }
    if (value.isWithConstant(Op.AND)) {
      int kept = lowOnes((value.operand(1).bits() >> start) & ((1L << width) - 1));
      return kept == 0
          ? own
          : within(value.operand(0), start, kept, signed && kept == width, depth - 1);
    }
    BitField outer = of(value, depth - 1);
    int left = outer.width - start;
    if (width <= left) {
      return outer.word == value
          ? own
          : within(outer.word, outer.start + start, width, signed, depth - 1);
    }
    // The bits past the outer field's end are zeros, or copies of its sign.
    return left > 0 && (signed || !outer.signed)
        ? new BitField(outer.word, outer.start + start, left, outer.signed)
        : own;
  }

  private static int shiftOf(Value shift) {
    return (int) shift.operand(1).bits() & (Integer.SIZE - 1);
  }

  /** The n of a mask {@code 2^n - 1}; 0 for any other. */
  private static int lowOnes(long mask) {
    return mask > 0 && Long.bitCount(mask + 1) == 1 ? Long.bitCount(mask) : 0;
  }
}
