package dev.jptx.ptx;

import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.Arrays;

/** PTX for the operations on numbers, with a fix-up wherever PTX's meaning is not Java's. */
final class ArithmeticSelection {
  private final Assembly out;
  private final Workarounds workarounds;
  private final int capability;

  ArithmeticSelection(Assembly out, Workarounds workarounds, int capability) {
    this.out = out;
    this.workarounds = workarounds;
    this.capability = capability;
  }

  static boolean isBetterOnAmpere(Value value) {
    return (value.is(Op.FMIN) || value.is(Op.FMAX) || value.is(Op.TANH_APPROX))
        && value.type() == Type.F32;
  }

  void select(Value value) {
    Value x = value.operand(0);
    String signed = "." + Syntax.signed(x.type());
    String unsigned = ".u" + x.type().width();
    String bits = "." + Syntax.bits(x.type());
    switch (value.op()) {
      case ADD -> plain("add" + signed, value);
      case SUB -> out.emit("sub" + signed, value, x, workarounds.negated(value.operand(1)));
      case NEG -> out.emit("neg" + signed, value, workarounds.negated(x));
      case MIN, MAX -> workarounds.minOrMax(value);
      case ABS -> workarounds.absolute(value);
      case MUL -> multiply(value);
      case MULHI, UMULHI -> workarounds.multiplyHigh(value);
      case DIV, REM -> divideSigned(value);
      case UDIV -> plain("div" + unsigned, value);
      case UREM -> out.emit("rem" + unsigned, value, x, divisor(value));
      case AND, OR, XOR -> plain(value.op() + bits, value);
      case NOT -> not(value);
      case SHL -> shift("shl" + bits, value);
      case SHR -> shift("shr" + signed, value);
      case USHR -> shift("shr" + unsigned, value);
      case ROTL -> rotate(value);
      case POPCOUNT -> plain("popc" + bits, value);
      case CLZ -> plain("clz" + bits, value);
      case REVERSE -> plain("brev" + bits, value);
      case DP4A -> plain("dp4a.s32.s32", value);
      case DP4A_UNSIGNED -> plain("dp4a.u32.u32", value);
      case DP4A_MIXED -> plain("dp4a.u32.s32", value);

      // ptxas fuses a multiply and an add unless they name their rounding.
      case FADD -> plain("add.rn" + signed, value);
      case FSUB -> plain("sub.rn" + signed, value);
      case FMUL -> plain("mul.rn" + signed, value);
      case FADD_FUSABLE -> plain("add" + signed, value);
      case FSUB_FUSABLE -> plain("sub" + signed, value);
      case FMUL_FUSABLE -> plain("mul" + signed, value);
      case FDIV -> plain("div.rn" + signed, value);
      case FMA -> plain("fma.rn" + signed, value);
      case SQRT -> plain("sqrt.rn" + signed, value);
      case FDIV_FAST -> plain((x.type() == Type.F32 ? "div.full" : "div.rn") + signed, value);
      case SQRT_FAST -> plain((x.type() == Type.F32 ? "sqrt.approx" : "sqrt.rn") + signed, value);
      case FADD_DOWN -> plain("add.rm" + signed, value);
      case FMIN -> keepingNaN("min", value);
      case FMAX -> keepingNaN("max", value);
      case FNEG -> plain("neg" + signed, value);
      case FABS -> plain("abs" + signed, value);
      case COPYSIGN -> out.emit("copysign" + signed, value, value.operand(1), x);
      case FLOOR -> plain("cvt.rmi" + signed + signed, value);
      case CEIL -> plain("cvt.rpi" + signed + signed, value);
      case RINT -> plain("cvt.rni" + signed + signed, value);
      case EXP2_APPROX -> plain("ex2.approx.ftz.f32", value);
      case LOG2_APPROX -> plain("lg2.approx.ftz.f32", value);
      case RSQRT_APPROX -> plain("rsqrt.approx.ftz.f32", value);
      case RCP_APPROX -> plain("rcp.approx.ftz" + signed, value);
      case SQRT_APPROX -> plain("sqrt.approx.ftz.f32", value);
      case SIN_APPROX -> plain("sin.approx.ftz.f32", value);
      case COS_APPROX -> plain("cos.approx.ftz.f32", value);
      case TANH_APPROX -> tanh(value);

      case EQ, LT, ULT, FEQ, FLT, FLE -> compare(value, value, true);
      case SELECT -> choose(value);

      case SEXT -> plain("cvt.s64.s32", value);
      case ZEXT -> plain("cvt.u64.u32", value);
      case TRUNC -> plain("cvt.u32.u64", value);
      case SEXT8 -> plain("cvt.s32.s8", value);
      case SEXT16 -> plain("cvt.s32.s16", value);
      case TO_I32, TO_I64 -> toInteger(value);
      case TO_F32 -> plain("cvt.rn.f32" + signed, value);
      case TO_F64 -> plain((x.type() == Type.F32 ? "cvt.f64" : "cvt.rn.f64") + signed, value);
      case BITCAST -> plain("mov.b" + x.type().width(), value);
      case PACK8 -> out.emit("prmt.b32", value, x, value.operand(1), "0x6540");
      case PACK16 -> out.emit("prmt.b32", value, x, value.operand(1), "0x5410");
      case PERMUTE -> out.emit("prmt.b32", value, x, value.operand(1), selector(value));
      case FROM_HALF -> {
        String half = out.registers().freshHalf();
        out.emit("cvt.u16.u32", half, x);
        out.emit("cvt.f32.f16", value, half);
      }
      case TO_HALF -> {
        String half = out.registers().freshHalf();
        out.emit("cvt.rn.f16.f32", half, x);
        out.emit("cvt.u32.u16", value, half);
      }
      case OFFSET -> plain("add" + signed, value);
      default -> throw new IllegalArgumentException(value.op() + " has no PTX");
    }
  }

  private void plain(String mnemonic, Value value) {
    Object[] operands = new Object[1 + value.operandCount()];
    Arrays.setAll(operands, i -> i == 0 ? value : value.operand(i - 1));
    out.emit(mnemonic, operands);
  }

  private void multiply(Value value) {
    Patterns.WideProduct wide = Patterns.WideProduct.of(value);
    if (wide == null) {
      Value y = value.operand(1);
      out.emit(
          "mul.lo." + Syntax.signed(value.type()),
          value,
          workarounds.factor(value.operand(0), y),
          y);
    } else {
      out.emit(
          wide.signed() ? "mul.wide.s32" : "mul.wide.u32",
          value,
          workarounds.factor(wide.x(), wide.y()),
          wide.y());
    }
  }

  private Object divisor(Value remainder) {
    Value y = remainder.operand(1);
    return Patterns.isRemainderByMagnitude(remainder)
        ? out.compute(y.type(), "abs." + Syntax.signed(y.type()), y.operand(0))
        : y;
  }

  /** PTX does not say what {@code MIN_VALUE / -1} is. */
  private void divideSigned(Value value) {
    Type type = value.type();
    String signed = "." + Syntax.signed(type);
    Value x = value.operand(0);
    Value y = value.operand(1);
    String usual = out.compute(type, value.op() + signed, x, y);
    String byMinusOne =
        value.is(Op.DIV) ? out.compute(type, "neg" + signed, workarounds.negated(x)) : "0";
    out.emit(
        "selp" + signed,
        value,
        byMinusOne,
        usual,
        out.compute(Type.BOOL, "setp.eq" + signed, y, -1));
  }

  private void not(Value value) {
    Value x = value.operand(0);
    if (!Patterns.isNegatedComparison(value)) {
      plain("not." + Syntax.bits(value.type()), value);
    } else if (x.is(Op.EQ)) {
      workarounds.notEqual(value, x.operand(0), x.operand(1));
    } else {
      compare(value, x, false);
    }
  }

  /** The negation of an ordered comparison is an unordered one: it holds for NaN. */
  private void compare(Value result, Value comparison, boolean holds) {
    String test =
        switch (comparison.op()) {
          case EQ -> "eq";
          case FEQ -> holds ? "eq" : "neu";
          case FLT -> holds ? "lt" : "geu";
          case FLE -> holds ? "le" : "gtu";
          default -> holds ? "lt" : "ge";
        };
    Type type = comparison.operand(0).type();
    String suffix = comparison.is(Op.ULT) ? "u" + type.width() : Syntax.signed(type);
    out.emit("setp." + test + "." + suffix, result, comparison.operand(0), comparison.operand(1));
  }

  private void choose(Value value) {
    String condition = out.inRegister(value.operand(0));
    if (value.type() == Type.BOOL) {
      out.emit("mov.pred", value, value.operand(2));
      out.emit("@" + condition + " mov.pred", value, value.operand(1));
    } else {
      out.emit(
          "selp." + Syntax.bits(value.type()),
          value,
          workarounds.alternative(value.operand(1)),
          workarounds.alternative(value.operand(2)),
          condition);
    }
  }

  /** PTX clamps a count where Java masks it. */
  private void shift(String mnemonic, Value value) {
    out.emit(mnemonic, value, workarounds.shifted(value), workarounds.count(value, masked(value)));
  }

  private Object masked(Value shift) {
    Value count = shift.operand(1);
    int mask = shift.type().width() - 1;
    return count.isConstant()
        ? (Object) (count.bits() & mask)
        : out.compute(Type.I32, "and.b32", count, mask);
  }

  private void rotate(Value value) {
    Object x = workarounds.shifted(value);
    if (value.type() == Type.I32) {
      out.emit("shf.l.wrap.b32", value, x, x, value.operand(1));
      return;
    }
    Object count = masked(value);
    Object rest =
        count instanceof Long known
            ? (Object) (64 - known)
            : out.compute(Type.I32, "sub.s32", 64, count);
    String high = out.compute(Type.I64, "shl.b64", x, count);
    out.emit("or.b64", value, high, out.compute(Type.I64, "shr.u64", x, rest));
  }

  /** PTX's {@code min} and {@code max} drop a lone NaN. */
  private void keepingNaN(String mnemonic, Value value) {
    Type type = value.type();
    if (capability >= PtxTarget.AMPERE && isBetterOnAmpere(value)) {
      plain(mnemonic + ".NaN.f32", value);
      return;
    }
    String usual = out.compute(type, mnemonic + "." + type, value.operand(0), value.operand(1));
    String nan = type == Type.F32 ? "0f7FC00000" : "0d7FF8000000000000";
    out.emit("selp." + type, value, nan, usual, isNaN(value.operand(0), value.operand(1)));
  }

  /** A nibble's top bit would ask PTX for a byte's sign. */
  private Object selector(Value permute) {
    Value nibbles = permute.operand(2);
    return nibbles.isConstant()
        ? (Object) (nibbles.bits() & 0x7777)
        : out.compute(Type.I32, "and.b32", nibbles, 0x7777);
  }

  /** Older GPUs get {@code 1 - 2 / (e^2x + 1)}, or x itself where that would cancel. */
  private void tanh(Value value) {
    if (capability >= PtxTarget.AMPERE) {
      plain("tanh.approx.f32", value);
      return;
    }
    Value x = value.operand(0);
    String exponent = out.compute(Type.F32, "mul.rn.f32", x, literal((float) (2 / Math.log(2))));
    String power = out.compute(Type.F32, "ex2.approx.ftz.f32", exponent);
    String sum = out.compute(Type.F32, "add.rn.f32", power, literal(1));
    String share = out.compute(Type.F32, "rcp.approx.ftz.f32", sum);
    String usual = out.compute(Type.F32, "fma.rn.f32", share, literal(-2), literal(1));
    String size = out.compute(Type.F32, "abs.f32", x);
    String tiny = out.compute(Type.BOOL, "setp.lt.f32", size, literal(0x1p-7f));
    out.emit("selp.f32", value, x, usual, tiny);
  }

  private static String literal(float number) {
    return "0f%08X".formatted(Float.floatToIntBits(number));
  }

  /** Only from {@code f32} to {@code s32} does PTX turn NaN into 0. */
  private void toInteger(Value value) {
    Value x = value.operand(0);
    String mnemonic = "cvt.rzi." + Syntax.signed(value.type()) + "." + x.type();
    if (value.type() == Type.I32 && x.type() == Type.F32) {
      plain(mnemonic, value);
    } else {
      String usual = out.compute(value.type(), mnemonic, x);
      out.emit("selp." + Syntax.bits(value.type()), value, 0, usual, isNaN(x, x));
    }
  }

  private String isNaN(Value x, Value y) {
    return out.compute(Type.BOOL, "setp.nan." + x.type(), x, y);
  }
}
