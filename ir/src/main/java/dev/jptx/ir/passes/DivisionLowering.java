package dev.jptx.ir.passes;

import static dev.jptx.ir.Op.ADD;
import static dev.jptx.ir.Op.SHR;
import static dev.jptx.ir.Op.SUB;
import static dev.jptx.ir.Op.USHR;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.prover.Prover;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Avoids division, which a GPU has no instruction for and ptxas never reduces. A constant divisor
 * becomes a multiplication, after Granlund and Montgomery, "Division by Invariant Integers using
 * Multiplication"; a remainder reuses its quotient.
 */
public final class DivisionLowering {
  private record Division(Op op, List<Value> operands) {}

  /** {@code x / d} is {@code x * multiplier >> (width + shift)}. */
  private record Reciprocal(BigInteger multiplier, int shift) {
    /** The smallest that is exact for all magnitudes of up to {@code bits} bits. */
    static Reciprocal of(long divisor, int width, int bits) {
      BigInteger d = new BigInteger(Long.toUnsignedString(divisor));
      for (int shift = 0; ; shift++) {
        BigInteger scale = BigInteger.ONE.shiftLeft(width + shift);
        BigInteger multiplier = scale.divide(d).add(BigInteger.ONE);
        BigInteger error = multiplier.multiply(d).subtract(scale);
        if (error.shiftLeft(bits).compareTo(scale) <= 0) {
          return new Reciprocal(multiplier, shift);
        }
      }
    }
  }

  private final Set<Division> quotients = new HashSet<>();

  private DivisionLowering() {}

  public static void run(IrKernel kernel) {
    DivisionLowering pass = new DivisionLowering();
    boolean hasRemainders = false;
    for (BasicBlock block : ControlFlow.of(kernel).blocks()) {
      for (Value value : block.body()) {
        if (value.is(Op.DIV) || value.is(Op.UDIV)) {
          pass.quotients.add(new Division(value.op(), List.copyOf(value.operands())));
        }
        hasRemainders |= value.is(Op.REM) || value.is(Op.UREM);
      }
    }
    if (hasRemainders || !pass.quotients.isEmpty()) {
      Rewriter.withProver(kernel, pass::reduce);
    }
  }

  private @Nullable Value reduce(Builder out, Value value, Prover prover) {
    return switch (value.op()) {
      case DIV, UDIV -> quotient(out, value.op(), value.operand(0), value.operand(1), prover);
      case REM -> remainder(out, Op.DIV, value.operand(0), value.operand(1), prover);
      case UREM -> remainder(out, Op.UDIV, value.operand(0), value.operand(1), prover);
      default -> null;
    };
  }

  private @Nullable Value remainder(Builder out, Op divide, Value x, Value y, Prover prover) {
    if (divide == Op.UDIV && y.isConstant() && Long.bitCount(y.type().unsigned(y.bits())) == 1) {
      return out.emit(Op.AND, x, y.bits() - 1);
    }
    Value quotient = quotient(out, divide, x, y, prover);
    if (quotient == null && quotients.contains(new Division(divide, List.of(x, y)))) {
      quotient = out.emit(divide, x, y);
    }
    return quotient == null
        ? null
        : out.emit(ADD, out.emit(Op.MUL, quotient, out.emit(Op.NEG, y)), x);
  }

  private static @Nullable Value quotient(Builder out, Op divide, Value x, Value y, Prover prover) {
    if (!y.isConstant() || y.isConstant(0)) {
      return null;
    }
    Type type = x.type();
    if (divide == Op.UDIV) {
      int bits =
          prover.range(x).isNonNegative()
              ? 64 - Long.numberOfLeadingZeros(prover.range(x).max())
              : type.width();
      return unsignedQuotient(out, x, type.unsigned(y.bits()), bits);
    }
    Value quotient = signedQuotient(out, x, Math.abs(y.bits()));
    return y.bits() < 0 ? out.emit(Op.NEG, quotient) : quotient;
  }

  private static Value unsignedQuotient(Builder out, Value x, long divisor, int bits) {
    if (Long.bitCount(divisor) == 1) {
      return out.emit(USHR, x, Long.numberOfTrailingZeros(divisor));
    }
    Type type = x.type();
    if (type.wrap(divisor) < 0) {
      // Above half the range, the divisor fits once or not at all.
      Value below = out.emit(Op.ULT, x, divisor);
      return out.emit(Op.SELECT, below, out.constant(type, 0), out.constant(type, 1));
    }
    Reciprocal reciprocal = Reciprocal.of(divisor, type.width(), bits);
    Value high = out.emit(Op.UMULHI, x, reciprocal.multiplier.longValue());
    if (reciprocal.multiplier.bitLength() <= type.width()) {
      return out.emit(USHR, high, reciprocal.shift);
    }
    // The multiplier has one bit too many, which stands for x: add it without overflow.
    Value half = out.emit(ADD, out.emit(USHR, out.emit(SUB, x, high), 1), high);
    return out.emit(USHR, half, reciprocal.shift - 1);
  }

  /** The divisor is taken as unsigned. */
  private static Value signedQuotient(Builder out, Value x, long divisor) {
    int width = x.type().width();
    if (divisor == 1) {
      return x;
    }
    if (Long.bitCount(divisor) == 1) {
      int shift = Long.numberOfTrailingZeros(divisor);
      Value signs = shift == 1 ? x : out.emit(SHR, x, width - 1);
      Value towardZero = out.emit(USHR, signs, width - shift);
      return out.emit(SHR, out.emit(ADD, x, towardZero), shift);
    }
    Reciprocal reciprocal = Reciprocal.of(divisor, width, width - 1);
    Value high = out.emit(Op.MULHI, x, reciprocal.multiplier.longValue());
    if (reciprocal.multiplier.bitLength() == width) {
      high = out.emit(ADD, high, x); // the multiplier was read as negative
    }
    return out.emit(ADD, out.emit(SHR, high, reciprocal.shift), out.emit(USHR, x, width - 1));
  }
}
