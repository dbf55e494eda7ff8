package dev.jptx.ir.passes;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.prover.Prover;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Picks a cheaper operation where the operands' ranges make it give the same result. */
public final class StrengthReduction {
  /** A narrow load is reduced only under a mask. */
  private static final Set<Op> REDUCIBLE =
      EnumSet.of(Op.DIV, Op.REM, Op.SEXT, Op.ABS, Op.SEXT8, Op.SEXT16, Op.AND, Op.SHR, Op.USHR);

  private StrengthReduction() {}

  public static void run(IrKernel kernel) {
    if (!ControlFlow.of(kernel)
        .hasInstruction(value -> value.type().isInteger() && REDUCIBLE.contains(value.op()))) {
      return;
    }
    BitSet signMatters = usedUnmasked(kernel);
    Rewriter.withProver(
        kernel,
        (out, value, prover) ->
            value.is(Op.LOAD) && !signMatters.get(value.id())
                ? loadUnsigned(out, value)
                : narrow(out, value, prover));
  }

  /** The ids of the values that something uses other than a mask such as {@code b & 0xff}. */
  private static BitSet usedUnmasked(IrKernel kernel) {
    BitSet used = new BitSet();
    Consumer<Value> use = operand -> used.set(operand.id());
    for (BasicBlock block : ControlFlow.of(kernel).blocks()) {
      for (Value value : block.body()) {
        if (!masksSignAway(value)) {
          value.operands().forEach(use);
        }
      }
      block.exit().operands().forEach(use);
    }
    return used;
  }

  private static boolean masksSignAway(Value value) {
    return value.isWithConstant(Op.AND)
        && value.operand(0).aux() instanceof Cell cell
        && cell.bytes() < Integer.BYTES
        && value.operand(1).bits() >>> (8 * cell.bytes()) == 0;
  }

  private static @Nullable Value loadUnsigned(Builder out, Value load) {
    return load.aux() == Cell.S8 || load.aux() == Cell.S16
        ? out.emit(Op.LOAD, load.aux() == Cell.S8 ? Cell.U8 : Cell.U16, load.operand(0))
        : null;
  }

  private static @Nullable Value narrow(Builder out, Value value, Prover prover) {
    return switch (value.op()) {
      case DIV, REM -> divide(out, value, prover);
      case SEXT ->
          prover.isNonNegative(value.operand(0)) ? out.emit(Op.ZEXT, value.operand(0)) : null;
      case ABS -> prover.isNonNegative(value.operand(0)) ? value.operand(0) : null;
      case SEXT8 -> keptIfWithin(value, Cell.S8.range(), prover);
      case SEXT16 -> keptIfWithin(value, Cell.S16.range(), prover);
      case AND ->
          isLowMask(value)
              ? keptIfWithin(value, new Range(0, value.operand(1).bits()), prover)
              : null;
      case EQ -> testBits(out, value.operand(0), value.operand(1));
      case SHR, USHR -> shiftRight(out, value, prover);
      default -> null;
    };
  }

  /** A remainder by a power of two is the low bits, unless the dividend is negative. */
  private static @Nullable Value testBits(Builder out, Value remainder, Value wanted) {
    long divisor = remainder.isWithConstant(Op.REM) ? remainder.operand(1).bits() : 0;
    if (divisor < 0 || Long.bitCount(divisor) != 1 || !wanted.isConstant() || wanted.bits() < 0) {
      return null;
    }
    long sign = wanted.isConstant(0) ? 0 : Range.of(wanted.type()).min();
    return out.emit(Op.EQ, out.emit(Op.AND, remainder.operand(0), sign | (divisor - 1)), wanted);
  }

  /** Bits that are shifted out need not be mixed in first. */
  private static @Nullable Value shiftRight(Builder out, Value shift, Prover prover) {
    Value mixed = shift.operand(0);
    if (shift.operand(1).isConstant() && (mixed.is(Op.XOR) || mixed.is(Op.OR))) {
      for (int side = 0; side < 2; side++) {
        Range range = prover.range(mixed.operand(side));
        if (range.isNonNegative() && range.max() >> shift.operand(1).bits() == 0) {
          return out.emit(shift.op(), mixed.operand(1 - side), shift.operand(1));
        }
      }
    }
    return null;
  }

  private static boolean isLowMask(Value and) {
    return and.type().isInteger()
        && and.operand(1).isConstant()
        && and.operand(1).bits() > 0
        && Long.bitCount(and.operand(1).bits() + 1) == 1;
  }

  private static @Nullable Value keptIfWithin(Value value, Range unchanged, Prover prover) {
    return unchanged.contains(prover.range(value.operand(0))) ? value.operand(0) : null;
  }

  /** Unsigned division needs no sign fix-up, and 32 bits take a quarter of the work of 64. */
  private static @Nullable Value divide(Builder out, Value value, Prover prover) {
    Value x = value.operand(0);
    Value y = value.operand(1);
    boolean naturalDivisor = prover.isNonNegative(y);
    if (!prover.isNonNegative(x) || (value.is(Op.DIV) && !naturalDivisor)) {
      return null;
    }
    Op unsigned = value.is(Op.DIV) ? Op.UDIV : Op.UREM;
    // A remainder ignores the divisor's sign.
    Value divisor = naturalDivisor ? y : out.emit(Op.ABS, y);
    if (x.type() == Type.I64 && prover.range(x).fits(Type.I32) && prover.range(y).fits(Type.I32)) {
      return out.emit(
          Op.ZEXT, out.emit(unsigned, out.emit(Op.TRUNC, x), out.emit(Op.TRUNC, divisor)));
    }
    return out.emit(unsigned, x, divisor);
  }
}
