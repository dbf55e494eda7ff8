package dev.jptx.ir.analysis;

import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;

/** An integer seen as {@code base + offset} over true integers, whatever their widths. */
record Term(Value base, long offset) {
  private static final int MOST_STEPS = 4;

  /** Offsets are sums of a few ints, so arithmetic on them cannot overflow a long. */
  static Term of(Value value, Facts facts) {
    Value base = value;
    long offset = 0;
    for (int step = 0; step < MOST_STEPS && keepsValue(base, facts); step++) {
      offset += base.is(Op.ADD) ? base.operand(1).bits() : 0;
      base = base.operand(0);
    }
    return new Term(base, offset);
  }

  private static boolean keepsValue(Value value, Facts facts) {
    return switch (value.op()) {
      case SEXT -> true;
      case ZEXT -> facts.range(value.operand(0)).isNonNegative();
      case TRUNC -> facts.range(value.operand(0)).fits(Type.I32);
      case ADD -> {
        if (!value.operand(1).isConstant()) {
          yield false;
        }
        Range addend = Range.exactly(value.operand(1).bits());
        yield addend.fits(Type.I32) && facts.range(value.operand(0)).canAdd(addend, value.type());
      }
      default -> false;
    };
  }
}
