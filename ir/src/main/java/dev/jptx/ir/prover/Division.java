package dev.jptx.ir.prover;

import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A division, however it is written: with {@code /}, {@code %}, a shift or a mask. They agree if
 * the dividend is not negative and the divisor is positive.
 */
record Division(Value dividend, Value divisor) {
  /** The one whose quotient or remainder the value is, or null. */
  static @Nullable Division of(Query query, Value value) {
    return of(
        query.structure, value, count -> query.atLaunch && query.uniforms.isComputable(count));
  }

  /** A shift by a count that is no constant is read as one only if the count passes the test. */
  static @Nullable Division of(Structure structure, Value value, Predicate<Value> isKnown) {
    Value count = countOf(value);
    if (count != null && !count.isConstant() && isKnown.test(count)) {
      return new Division(value.operand(0), structure.powerOfTwo(value.type(), count));
    }
    IrKernel kernel = structure.kernel;
    return switch (value.op()) {
      case DIV, UDIV, REM, UREM -> new Division(value.operand(0), value.operand(1));
      case SHR, USHR -> {
        Value by = value.operand(1);
        boolean small = by.isConstant() && by.bits() >= 0 && by.bits() < value.type().width() - 1;
        yield small ? byPower(kernel, value, 1L << by.bits()) : null;
      }
      case AND ->
          value.type().isInteger() && value.operand(1).isConstant()
              ? byPower(kernel, value, value.type().wrap(value.operand(1).bits() + 1))
              : null;
      default -> null;
    };
  }

  /** The {@code n} of {@code x >> n} or {@code x & (1 << n) - 1}, or null. */
  private static @Nullable Value countOf(Value value) {
    if (value.is(Op.SHR) || value.is(Op.USHR)) {
      return value.operand(1);
    }
    if (value.is(Op.AND)
        && value.operand(1).is(Op.ADD)
        && value.operand(1).operand(1).isConstant(-1)) {
      Value power = value.operand(1).operand(0);
      return power.is(Op.SHL) && power.operand(0).isConstant(1) ? power.operand(1) : null;
    }
    return null;
  }

  private static @Nullable Division byPower(IrKernel kernel, Value value, long power) {
    return power > 0 && Long.bitCount(power) == 1
        ? new Division(value.operand(0), kernel.constant(value.type(), power))
        : null;
  }

  static boolean givesRemainder(Value value) {
    return value.is(Op.REM) || value.is(Op.UREM) || value.is(Op.AND);
  }
}
