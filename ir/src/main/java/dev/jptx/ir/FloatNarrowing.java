package dev.jptx.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The identities of {@link Folding} that compute in {@code float} what Java has widened to {@code
 * double}, as in {@code x > 0.5} or {@code (float) Math.sqrt(x)}. Most GPUs are far slower at
 * doubles, and all at converting them. Each rule returns null unless it gives the same result.
 */
final class FloatNarrowing {
  private static final int DEEPEST = 4;

  /** A float holds every integer of so many bits. */
  private static final int DIGITS = 24;

  private FloatNarrowing() {}

  /** For a cast of a double to {@code float}, {@code int} or {@code long}. */
  static @Nullable Value cast(Builder out, Op cast, Value x) {
    if (isFloat(x, DEEPEST)) {
      return cast == Op.TO_F32 ? asFloat(out, x) : out.emit(cast, asFloat(out, x));
    }
    Op rounding = cast == Op.TO_F32 ? roundingOnce(x.op()) : null;
    return rounding != null && areFloats(x.operands(), DEEPEST)
        ? out.emit(rounding, Aux.NONE, asFloats(out, x.operands()))
        : null;
  }

  /** A double has over twice a float's digits, so for these, rounding to it first is harmless. */
  private static @Nullable Op roundingOnce(Op op) {
    return switch (op) {
      case FADD, FSUB, FMUL, FDIV, SQRT, SQRT_FAST -> op;
      case FADD_FUSABLE -> Op.FADD;
      case FSUB_FUSABLE -> Op.FSUB;
      case FMUL_FUSABLE -> Op.FMUL;
      case FDIV_FAST -> Op.FDIV;
      default -> null;
    };
  }

  /** A constant that is no float is replaced by the neighbour that gives the same outcomes. */
  static @Nullable Value compare(Builder out, Op test, Value x, Value y) {
    boolean orders = test != Op.FEQ;
    if (isFloat(x, DEEPEST) && isFloat(y, DEEPEST)) {
      return out.emit(test, asFloat(out, x), asFloat(out, y));
    }
    if (orders && y.isConstant() && isFloat(x, DEEPEST)) {
      return out.emit(test, asFloat(out, x), neighbour(out, y, test == Op.FLT));
    }
    if (orders && x.isConstant() && isFloat(y, DEEPEST)) {
      return out.emit(test, neighbour(out, x, test == Op.FLE), asFloat(out, y));
    }
    return null;
  }

  private static Value neighbour(Builder out, Value constant, boolean above) {
    double exact = Type.F64.decode(constant.bits());
    float near = (float) exact;
    if (above ? near < exact : near > exact) {
      near = above ? Math.nextUp(near) : Math.nextDown(near);
    }
    return out.constant(Type.F32, Type.F32.encode(near));
  }

  /** Whether it is a double whose value is always that of a float. */
  private static boolean isFloat(Value x, int depth) {
    return x.type() == Type.F64
        && switch (x.op()) {
          case CONSTANT -> (float) Type.F64.decode(x.bits()) == Type.F64.decode(x.bits());
          case TO_F64 -> x.operand(0).type() == Type.F32 || isMasked(x.operand(0));
          case FNEG, FABS, FLOOR, CEIL, RINT, FMIN, FMAX, SELECT ->
              depth > 0 && areFloats(x.operands(), depth - 1);
          default -> false;
        };
  }

  private static boolean isMasked(Value integer) {
    return integer.isWithConstant(Op.AND) && integer.operand(1).bits() >>> DIGITS == 0;
  }

  private static boolean areFloats(List<Value> operands, int depth) {
    for (Value operand : operands) {
      if (operand.type() != Type.BOOL && !isFloat(operand, depth)) {
        return false;
      }
    }
    return true;
  }

  private static Value asFloat(Builder out, Value x) {
    return switch (x.op()) {
      case CONSTANT -> out.constant(Type.F32, Type.F32.encode(Type.F64.decode(x.bits())));
      case TO_F64 ->
          x.operand(0).type() == Type.F32 ? x.operand(0) : out.emit(Op.TO_F32, x.operand(0));
      default -> out.emit(x.op(), Aux.NONE, asFloats(out, x.operands()));
    };
  }

  private static List<Value> asFloats(Builder out, List<Value> operands) {
    List<Value> floats = new ArrayList<>();
    for (Value operand : operands) {
      floats.add(operand.type() == Type.BOOL ? operand : asFloat(out, operand));
    }
    return floats;
  }
}
