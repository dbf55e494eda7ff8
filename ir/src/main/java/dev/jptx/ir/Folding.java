package dev.jptx.ir;

import static dev.jptx.ir.Op.ADD;
import static dev.jptx.ir.Op.AND;
import static dev.jptx.ir.Op.DIV;
import static dev.jptx.ir.Op.MUL;
import static dev.jptx.ir.Op.NEG;
import static dev.jptx.ir.Op.NOT;
import static dev.jptx.ir.Op.OR;
import static dev.jptx.ir.Op.REM;
import static dev.jptx.ir.Op.SELECT;
import static dev.jptx.ir.Op.SEXT;
import static dev.jptx.ir.Op.SUB;
import static dev.jptx.ir.Op.ZEXT;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Identities that hold for all operands, wrap-around, NaN and -0.0 included. They also bring
 * instructions to a normal form, in which a constant stands on the right and outermost.
 *
 * <p>Each rule returns the simpler value, or null if it has none.
 */
public final class Folding {
  private final Builder out;
  private final Value value;

  private Folding(Builder out, Value value) {
    this.out = out;
    this.value = value;
  }

  /** Something simpler than {@code value}, built with {@code out}, or null. */
  public static @Nullable Value fold(Builder out, Value value) {
    OptionalLong constant =
        isOfConstants(value) ? value.op().evaluate(value.operands()) : OptionalLong.empty();
    if (constant.isPresent()) {
      return out.constant(value.type(), constant.getAsLong());
    }
    Folding rules = new Folding(out, value);
    return switch (value.operandCount()) {
      case 0 -> rules.nullary();
      case 1 -> rules.unary(value.operand(0));
      case 2 -> rules.binary(value.operand(0), value.operand(1));
      default ->
          value.is(SELECT)
              ? rules.select(value.operand(0), value.operand(1), value.operand(2))
              : null;
    };
  }

  private static boolean isOfConstants(Value value) {
    for (int i = 0; i < value.operandCount(); i++) {
      if (!value.operand(i).isConstant()) {
        return false;
      }
    }
    return true;
  }

  private @Nullable Value nullary() {
    if (value.aux() instanceof Special special) {
      Range range = special.range(out.kernel().block());
      return range.isExact() ? constant(range.min()) : null;
    }
    return null;
  }

  private @Nullable Value unary(Value x) {
    return switch (value.op()) {
      case NEG, NOT, FNEG, REVERSE -> x.is(value.op()) ? x.operand(0) : null;
      case BITCAST -> bitcast(x);
      case ABS, FABS, SEXT8, SEXT16 -> x.is(value.op()) ? x : null;
      case TRUNC -> x.is(SEXT) || x.is(ZEXT) ? x.operand(0) : null;
      case TO_F64 -> x.is(SEXT) ? out.emit(Op.TO_F64, x.operand(0)) : null;
      case TO_F32 ->
          x.is(SEXT) ? out.emit(Op.TO_F32, x.operand(0)) : FloatNarrowing.cast(out, Op.TO_F32, x);
      case TO_I32, TO_I64 -> FloatNarrowing.cast(out, value.op(), x);
      // Only a NaN's payload can tell.
      case TO_HALF -> x.is(Op.FROM_HALF) ? out.emit(AND, x.operand(0), 0xffff) : null;
      default -> null;
    };
  }

  /** The hardware may leave a NaN's sign as it is, so a sign that can be seen is set as a bit. */
  private @Nullable Value bitcast(Value x) {
    long sign = Meaning.signBit(x.type());
    return switch (x.op()) {
      case BITCAST -> x.operand(0).type() == value.type() ? x.operand(0) : null;
      case FABS -> out.emit(AND, out.emit(Op.BITCAST, x.operand(0)), ~sign);
      case FNEG -> out.emit(Op.XOR, out.emit(Op.BITCAST, x.operand(0)), sign);
      default -> null;
    };
  }

  private @Nullable Value binary(Value x, Value y) {
    Op op = value.op();
    if (op.isCommutative() && x.isConstant()) {
      return out.emit(op, y, x);
    }
    if (op.isAssociative() && y.isConstant() && x.isWithConstant(op)) {
      return out.emit(op, x.operand(0), out.emit(op, x.operand(1), y));
    }
    return switch (op) {
      case ADD -> add(x, y);
      case SUB -> subtract(x, y);
      case MUL -> multiply(x, y);
      case DIV -> y.isConstant(1) ? x : y.isConstant(-1) ? out.emit(NEG, x) : null;
      case REM -> y.isConstant(1) || y.isConstant(-1) ? constant(0) : null;
      case MIN, MAX -> x == y ? x : null;
      case AND -> and(x, y);
      case OR -> or(x, y);
      case XOR -> xor(x, y);
      case SHL, SHR, USHR, ROTL -> shift(x, y);
      case EQ, LT, ULT -> compare(x, y);
      case FEQ, FLT, FLE -> FloatNarrowing.compare(out, op, x, y);
      case FMUL -> y.isConstant(y.type().encode(1)) ? x : null;
      case FADD -> y.isConstant(y.type().encode(-0.0)) ? x : null;
      case FDIV, FDIV_FAST -> divideFloat(x, y);
      case PACK8 -> pack(x, y, 8);
      case PACK16 -> pack(x, y, 16);
      case ELEMENT -> element(x, y);
      case OFFSET -> offset(x, y);
      case STORE -> store(x, y);
      default -> null;
    };
  }

  private @Nullable Value add(Value x, Value y) {
    if (y.isConstant(0)) {
      return x;
    }
    if (rebuildsDividend(x, y)) {
      return y.operand(0);
    }
    if (rebuildsDividend(y, x)) {
      return x.operand(0);
    }
    if (x.is(SUB) && x.operand(1) == y) {
      return x.operand(0);
    }
    if (y.is(NEG)) {
      return out.emit(SUB, x, y.operand(0));
    }
    return null;
  }

  /** Whether these are {@code (a / b) * b} and {@code a % b}. */
  private static boolean rebuildsDividend(Value product, Value remainder) {
    return remainder.is(REM) && isRoundedDown(product, remainder.operand(0), remainder.operand(1));
  }

  private static boolean isRoundedDown(Value product, Value a, Value b) {
    if (!product.is(MUL)) {
      return false;
    }
    int side = product.operands().lastIndexOf(b);
    if (side < 0) {
      return false;
    }
    Value quotient = product.operand(1 - side);
    return quotient.is(DIV) && quotient.operand(0) == a && quotient.operand(1) == b;
  }

  private @Nullable Value subtract(Value x, Value y) {
    if (x == y) {
      return constant(0);
    }
    if (y.isConstant()) {
      return out.emit(ADD, x, -y.bits());
    }
    if (x.isConstant(0)) {
      return out.emit(NEG, y);
    }
    if (y.is(MUL) && y.operands().stream().anyMatch(divisor -> isRoundedDown(y, x, divisor))) {
      return out.emit(REM, x, y.operand(isRoundedDown(y, x, y.operand(1)) ? 1 : 0));
    }
    if (x.is(ADD) && x.operands().contains(y)) {
      return x.operand(1 - x.operands().indexOf(y));
    }
    return null;
  }

  private @Nullable Value multiply(Value x, Value y) {
    if (y.isConstant(0)) {
      return y;
    }
    if (y.isConstant(1)) {
      return x;
    }
    return y.isConstant(-1) ? out.emit(NEG, x) : null;
  }

  private @Nullable Value or(Value x, Value y) {
    if (x == y || y.isConstant(0)) {
      return x;
    }
    if (y.isConstant(-1)) {
      return y;
    }
    // As a sum, 2 * i | 1 is an index like any other.
    long multiple =
        x.isWithConstant(Op.SHL)
            ? 1L << Meaning.count(x.type(), x.operand(1).bits())
            : x.isWithConstant(MUL) ? Long.lowestOneBit(x.operand(1).bits()) : 0;
    return y.isConstant() && y.bits() > 0 && y.bits() < multiple
        ? out.emit(ADD, x, y)
        : complements(x, y, -1);
  }

  private @Nullable Value and(Value x, Value y) {
    if (x == y || y.isConstant(-1)) {
      return x;
    }
    if (y.isConstant(0)) {
      return y;
    }
    if (y.isConstant() && keepsLowBits(x, 64 - Long.numberOfLeadingZeros(y.bits()))) {
      return out.emit(AND, x.operand(0), y);
    }
    return complements(x, y, 0);
  }

  /** Whether {@code x} has the same low bits as its first operand. */
  private static boolean keepsLowBits(Value x, int count) {
    if (x.isWithConstant(AND)) {
      return Long.numberOfTrailingZeros(~x.operand(1).bits()) >= count;
    }
    return (x.is(Op.SEXT8) && count <= 8) || (x.is(Op.SEXT16) && count <= 16);
  }

  private @Nullable Value complements(Value x, Value y, long result) {
    return (x.is(NOT) && x.operand(0) == y) || (y.is(NOT) && y.operand(0) == x)
        ? constant(result)
        : null;
  }

  private @Nullable Value xor(Value x, Value y) {
    if (x == y) {
      return constant(0);
    }
    return y.isConstant(0) ? x : y.isConstant(-1) ? out.not(x) : null;
  }

  private @Nullable Value shift(Value x, Value count) {
    int mask = x.type().width() - 1;
    if (x.isConstant(0) || count.isConstant(0)) {
      return x;
    }
    if (count.isConstant() && (count.bits() & ~mask) != 0) {
      return out.emit(value.op(), x, count.bits() & mask);
    }
    return keepsLowBits(count, Integer.bitCount(mask))
        ? out.emit(value.op(), x, count.operand(0))
        : null;
  }

  private @Nullable Value compare(Value x, Value y) {
    Op op = value.op();
    if (x == y) {
      return out.truth(op == Op.EQ);
    }
    // This is how a Java boolean, an int that is 0 or 1, becomes a condition again.
    if (y.isConstant() && choosesConstant(x)) {
      return out.emit(
          SELECT, x.operand(0), out.emit(op, x.operand(1), y), out.emit(op, x.operand(2), y));
    }
    if (x.isConstant() && choosesConstant(y)) {
      return out.emit(
          SELECT, y.operand(0), out.emit(op, x, y.operand(1)), out.emit(op, x, y.operand(2)));
    }
    if (op == Op.EQ && isBoolean(x) && isBoolean(y)) {
      Value differ = out.emit(Op.XOR, x.operand(0), y.operand(0));
      return x.operand(1) == y.operand(1) ? out.not(differ) : differ;
    }
    if (x.type() == Type.I64 && isWidenedInt(x) && isWidenedInt(y)) {
      return out.emit(op, out.emit(Op.TRUNC, x), out.emit(Op.TRUNC, y));
    }
    return null;
  }

  private static boolean isBoolean(Value x) {
    return x.is(SELECT)
        && (x.operand(1).isConstant(1)
            ? x.operand(2).isConstant(0)
            : x.operand(1).isConstant(0) && x.operand(2).isConstant(1));
  }

  /** A choice among two or three constants, as a boolean or a {@code compare} method makes. */
  private static boolean choosesConstant(Value x) {
    if (!x.is(SELECT)) {
      return false;
    }
    Value a = x.operand(1);
    Value b = x.operand(2);
    Value other = a.isConstant() ? b : a;
    return (a.isConstant() || b.isConstant())
        && (other.isConstant()
            || (other.is(SELECT)
                && other.operand(1).isConstant()
                && other.operand(2).isConstant()));
  }

  private static boolean isWidenedInt(Value x) {
    return x.is(SEXT) || (x.isConstant() && Range.exactly(x.bits()).fits(Type.I32));
  }

  /** Only a power of two has an exact reciprocal. */
  private @Nullable Value divideFloat(Value x, Value y) {
    if (!y.isConstant()) {
      return null;
    }
    Type type = y.type();
    double divisor = type.decode(y.bits());
    int exponent = Math.getExponent(divisor);
    int largest = type == Type.F32 ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
    return Math.abs(exponent) < largest && Math.abs(divisor) == Math.scalb(1.0, exponent)
        ? out.emit(Op.FMUL, x, type.encode(1 / divisor))
        : null;
  }

  private @Nullable Value pack(Value low, Value high, int bits) {
    if (keepsLowBits(low, bits) || keepsLowBits(high, bits)) {
      return out.emit(
          value.op(),
          keepsLowBits(low, bits) ? low.operand(0) : low,
          keepsLowBits(high, bits) ? high.operand(0) : high);
    }
    // Neighbouring pieces of one word are packed already.
    Value word = low.isWithConstant(Op.USHR) ? low.operand(0) : low;
    long start = word == low ? 0 : low.operand(1).bits();
    return high.isWithConstant(Op.USHR)
            && high.operand(0) == word
            && high.operand(1).bits() == start + bits
        ? low
        : null;
  }

  private @Nullable Value offset(Value address, Value bytes) {
    if (bytes.isConstant() && address.isWithConstant(Op.OFFSET)) {
      return out.emit(Op.OFFSET, address.operand(0), out.emit(ADD, address.operand(1), bytes));
    }
    return bytes.isConstant(0) ? address : null;
  }

  private @Nullable Value element(Value array, Value index) {
    return index.is(SEXT) ? out.emit(Op.ELEMENT, value.aux(), array, index.operand(0)) : null;
  }

  private @Nullable Value store(Value address, Value stored) {
    return keepsLowBits(stored, 8 * ((Cell) value.aux()).bytes())
        ? out.emit(Op.STORE, value.aux(), address, stored.operand(0))
        : null;
  }

  private @Nullable Value select(Value condition, Value x, Value y) {
    if (condition.isConstant()) {
      return condition.isConstant(1) ? x : y;
    }
    if (x == y) {
      return x;
    }
    if (condition.is(NOT)) {
      return out.emit(SELECT, condition.operand(0), y, x);
    }
    if (value.type() == Type.BOOL) {
      return selectCondition(condition, x, y);
    }
    if (condition.is(Op.LT)
        && condition.operands().contains(x)
        && condition.operands().contains(y)) {
      return out.emit(condition.operand(0) == x ? Op.MIN : Op.MAX, x, y);
    }
    return null;
  }

  /** PTX cannot select between predicates, and logic is easier to learn facts from. */
  private Value selectCondition(Value condition, Value x, Value y) {
    if (x.isConstant(1)) {
      return out.emit(OR, condition, y);
    }
    Value otherwise = out.not(condition);
    if (y.isConstant(1)) {
      return out.emit(OR, otherwise, x);
    }
    return out.emit(OR, out.emit(AND, condition, x), out.emit(AND, otherwise, y));
  }

  private Value constant(long bits) {
    return out.constant(value.type(), bits);
  }
}
