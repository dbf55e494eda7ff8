package dev.jptx.ir;

import static dev.jptx.ir.Meaning.binary;
import static dev.jptx.ir.Meaning.count;
import static dev.jptx.ir.Meaning.dot;
import static dev.jptx.ir.Meaning.signBit;
import static dev.jptx.ir.Meaning.signed;
import static dev.jptx.ir.Meaning.truth;
import static dev.jptx.ir.Meaning.unary;
import static dev.jptx.ir.Meaning.unsigned;
import static dev.jptx.ir.Signature.FLOAT;
import static dev.jptx.ir.Signature.INTEGER;
import static dev.jptx.ir.Signature.LOGICAL;
import static dev.jptx.ir.Signature.allocates;
import static dev.jptx.ir.Signature.gets;
import static dev.jptx.ir.Signature.only;
import static dev.jptx.ir.Signature.takes;
import static dev.jptx.ir.Type.BOOL;
import static dev.jptx.ir.Type.F32;
import static dev.jptx.ir.Type.F64;
import static dev.jptx.ir.Type.I32;
import static dev.jptx.ir.Type.I64;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Every operation: its typing rule, its effect, and what it makes of constants. Arithmetic means
 * what it means in Java; it is the backend's job to get that from PTX.
 */
@SuppressWarnings("ImmutableEnumChecker") // Signatures and meanings are pure functions.
public enum Op {
  CONSTANT(Signature::none, Effect.PURE),
  BLOCK_PARAMETER(Signature::none, Effect.PURE),
  ARGUMENT(Signature::argument, Effect.PURE),
  SPECIAL(Signature::special, Effect.PURE),

  ADD(takes(2, INTEGER), signed((a, b) -> a + b)),
  SUB(takes(2, INTEGER), signed((a, b) -> a - b)),
  MUL(takes(2, INTEGER), signed((a, b) -> a * b)),
  MULHI(takes(2, INTEGER), Meaning::multiplyHigh),
  UMULHI(takes(2, INTEGER), Meaning::unsignedMultiplyHigh),
  // Dividing by zero gives some value, which a check keeps from being used.
  DIV(takes(2, INTEGER), signed((a, b) -> b == 0 ? 0 : a / b)),
  REM(takes(2, INTEGER), signed((a, b) -> b == 0 ? 0 : a % b)),
  UDIV(takes(2, INTEGER), unsigned((a, b) -> b == 0 ? 0 : Long.divideUnsigned(a, b))),
  UREM(takes(2, INTEGER), unsigned((a, b) -> b == 0 ? 0 : Long.remainderUnsigned(a, b))),
  MIN(takes(2, INTEGER), signed(Math::min)),
  MAX(takes(2, INTEGER), signed(Math::max)),
  NEG(takes(1, INTEGER), (t, x) -> -x[0]),
  ABS(takes(1, INTEGER), (t, x) -> Math.abs(x[0])),

  AND(takes(2, LOGICAL), signed((a, b) -> a & b)),
  OR(takes(2, LOGICAL), signed((a, b) -> a | b)),
  XOR(takes(2, LOGICAL), signed((a, b) -> a ^ b)),
  NOT(takes(1, LOGICAL), (t, x) -> ~x[0]),
  SHL(Signature::shift, (t, x) -> x[0] << count(t, x[1])),
  SHR(Signature::shift, (t, x) -> x[0] >> count(t, x[1])),
  USHR(Signature::shift, (t, x) -> t.unsigned(x[0]) >>> count(t, x[1])),
  ROTL(Signature::shift, Meaning::rotateLeft),
  POPCOUNT(takes(1, INTEGER).gives(I32), (t, x) -> Long.bitCount(t.unsigned(x[0]))),
  CLZ(takes(1, INTEGER).gives(I32), Meaning::leadingZeros),
  REVERSE(takes(1, INTEGER), (t, x) -> Long.reverse(x[0]) >>> -t.width()),
  /** The third operand plus the four products of the others' signed bytes. */
  DP4A(takes(3, only(I32)), dot(/* firstSigned= */ true, /* secondSigned= */ true)),
  DP4A_UNSIGNED(takes(3, only(I32)), dot(/* firstSigned= */ false, /* secondSigned= */ false)),
  DP4A_MIXED(takes(3, only(I32)), dot(/* firstSigned= */ false, /* secondSigned= */ true)),

  FADD(takes(2, FLOAT), binary((a, b) -> a + b)),
  FSUB(takes(2, FLOAT), binary((a, b) -> a - b)),
  FMUL(takes(2, FLOAT), binary((a, b) -> a * b)),
  FDIV(takes(2, FLOAT), binary((a, b) -> a / b)),
  FMA(takes(3, FLOAT), Meaning::fma),
  FMIN(takes(2, FLOAT), binary(Math::min)),
  FMAX(takes(2, FLOAT), binary(Math::max)),
  FNEG(takes(1, FLOAT), (t, x) -> x[0] ^ signBit(t)),
  FABS(takes(1, FLOAT), (t, x) -> x[0] & ~signBit(t)),
  COPYSIGN(takes(2, FLOAT), (t, x) -> (x[0] & ~signBit(t)) | (x[1] & signBit(t))),
  SQRT(takes(1, FLOAT), unary(Math::sqrt)),
  FLOOR(takes(1, FLOAT), unary(Math::floor)),
  CEIL(takes(1, FLOAT), unary(Math::ceil)),
  RINT(takes(1, FLOAT), unary(Math::rint)),
  // Under fastMath: these may fuse, and so round once where Java rounds twice.
  FADD_FUSABLE(takes(2, FLOAT), binary((a, b) -> a + b)),
  FSUB_FUSABLE(takes(2, FLOAT), binary((a, b) -> a - b)),
  FMUL_FUSABLE(takes(2, FLOAT), binary((a, b) -> a * b)),
  // Under fastMath too: on floats, these may be a few ulps off.
  FDIV_FAST(takes(2, FLOAT), binary((a, b) -> a / b)),
  SQRT_FAST(takes(1, FLOAT), unary(Math::sqrt)),
  /** Rounds toward negative infinity. */
  FADD_DOWN(takes(2, FLOAT), Meaning::addRoundingDown),

  // The hardware's approximations. All but tanh flush subnormals. Only it knows their values.
  EXP2_APPROX(takes(1, only(F32)), Effect.PURE),
  LOG2_APPROX(takes(1, only(F32)), Effect.PURE),
  RSQRT_APPROX(takes(1, only(F32)), Effect.PURE),
  RCP_APPROX(takes(1, FLOAT), Effect.PURE),
  SQRT_APPROX(takes(1, only(F32)), Effect.PURE),
  SIN_APPROX(takes(1, only(F32)), Effect.PURE),
  COS_APPROX(takes(1, only(F32)), Effect.PURE),
  TANH_APPROX(takes(1, only(F32)), Effect.PURE),

  // The other comparisons are these with the operands swapped, or under NOT.
  EQ(takes(2, INTEGER).gives(BOOL), signed((a, b) -> truth(a == b))),
  LT(takes(2, INTEGER).gives(BOOL), signed((a, b) -> truth(a < b))),
  ULT(takes(2, INTEGER).gives(BOOL), unsigned((a, b) -> truth(Long.compareUnsigned(a, b) < 0))),
  FEQ(takes(2, FLOAT).gives(BOOL), (t, x) -> truth(t.decode(x[0]) == t.decode(x[1]))),
  FLT(takes(2, FLOAT).gives(BOOL), (t, x) -> truth(t.decode(x[0]) < t.decode(x[1]))),
  FLE(takes(2, FLOAT).gives(BOOL), (t, x) -> truth(t.decode(x[0]) <= t.decode(x[1]))),
  SELECT(Signature::select, (t, x) -> x[0] != 0 ? x[1] : x[2]),

  SEXT(takes(1, only(I32)).gives(I64), (t, x) -> x[0]),
  ZEXT(takes(1, only(I32)).gives(I64), (t, x) -> t.unsigned(x[0])),
  TRUNC(takes(1, only(I64)).gives(I32), (t, x) -> x[0]),
  SEXT8(takes(1, only(I32)), (t, x) -> (byte) x[0]),
  SEXT16(takes(1, only(I32)), (t, x) -> (short) x[0]),
  TO_I32(takes(1, FLOAT).gives(I32), (t, x) -> (int) t.decode(x[0])),
  TO_I64(takes(1, FLOAT).gives(I64), (t, x) -> (long) t.decode(x[0])),
  TO_F32(takes(1, INTEGER.or(only(F64))).gives(F32), Meaning::toFloat),
  TO_F64(takes(1, INTEGER.or(only(F32))).gives(F64), Meaning::toDouble),
  BITCAST(Signature::bitcast, (t, x) -> x[0]),
  /** The low bytes of two values, side by side. What lies above them is not to be used. */
  PACK8(takes(2, only(I32)), signed((a, b) -> (a & 0xff) | (b << 8))),
  PACK16(takes(2, only(I32)), signed((a, b) -> (a & 0xffff) | (b << 16))),
  /** Four of the eight bytes of two values, by the low three bits of four nibbles of a third. */
  PERMUTE(takes(3, only(I32)), Meaning::permute),
  /** Reads a float16 from the low 16 bits. */
  FROM_HALF(takes(1, only(I32)).gives(F32), Effect.PURE),
  /** Gives a float16's bits, zero-extended. */
  TO_HALF(takes(1, only(F32)).gives(I32), Effect.PURE),

  /** Memory of the thread's own, with unspecified contents; the same memory every time. */
  STACK(allocates(Type.LOCAL), Effect.READS),
  /** Likewise, but of the block's. */
  SHARED(allocates(Type.SHARED), Effect.READS),
  /** Shared memory that is one and the same for all these instructions of one size. */
  SCRATCH(allocates(Type.SHARED), Effect.PURE),
  /** The start of what the launch gives, for an array of the length that is the operand. */
  DYNAMIC_SHARED(takes(1, only(I32)).gives(Type.SHARED), Effect.READS),
  DYNAMIC_SHARED_BYTES(gets(I32), Effect.PURE),
  /** Whether the finished entry has a check left. */
  CAN_FAULT(gets(Type.BOOL), Effect.PURE),
  /** An element's address. Wherever that is used, the index is not negative. */
  ELEMENT(Signature::element, Effect.PURE),
  /** An address plus a number of bytes. */
  OFFSET(Signature::offset, Effect.PURE),
  LOAD(Signature::load, Effect.READS),
  STORE(Signature::store, Effect.WRITES),
  LOAD_VECTOR(Signature::loadVector, Effect.READS),
  STORE_VECTOR(Signature::storeVector, Effect.WRITES),
  /** Ends the thread with a fault unless its first operand holds. The others fill the recipe. */
  CHECK(Signature::check, Effect.TRAPS),
  PRINT(Signature::report, Effect.WRITES),
  /** On some values of its counter, ends the thread if another of the launch has failed. */
  POLL(takes(1, only(I32)).gives(Type.VOID), Effect.TRAPS),

  BARRIER(gets(Type.VOID), Effect.CONVERGENT),
  /** A barrier that counts the threads whose condition holds. */
  BARRIER_COUNT(takes(1, only(BOOL)).gives(I32), Effect.CONVERGENT),
  /** The mask of the warp's lanes that have not exited. */
  LIVE_LANES(gets(I32), Effect.CONVERGENT),
  /** A barrier of the warpgroup, which counts its threads that have not exited. */
  WARPGROUP_COUNT(gets(I32), Effect.CONVERGENT),
  /** The shared address of memory that tracks bulk loads. A failed block ends only after those. */
  LOAD_STAGES(allocates(Type.I32), Effect.CONVERGENT),

  /** Its operand. It marks the arm of a test of that operand as seldom taken, and sure to end. */
  RARE(takes(1, FLOAT), (t, x) -> x[0]),
  /** A branch with such an arm, as one instruction. */
  OUTLINED(Signature::outlined, Effect.PURE),

  PURE_PTX(Signature::inline, Effect.PURE),
  READING_PTX(Signature::inline, Effect.READS),
  PTX(Signature::inline, Effect.CONVERGENT),
  RESULT(Signature::pick, Effect.PURE);

  /** What limits an instruction's freedom to move or vanish. */
  private enum Effect {
    PURE,
    READS,
    WRITES,
    TRAPS,
    /** Other threads take part, so the conditions under which it runs must stay as they are. */
    CONVERGENT
  }

  private final Signature signature;
  private final Effect effect;
  private final @Nullable Meaning meaning;

  Op(Signature signature, Meaning meaning) {
    this.signature = signature;
    this.effect = Effect.PURE;
    this.meaning = meaning;
  }

  Op(Signature signature, Effect effect) {
    this.signature = signature;
    this.effect = effect;
    this.meaning = null;
  }

  /** Whether it may run anywhere that its operands are known, needed or not. */
  public boolean isPure() {
    return effect == Effect.PURE;
  }

  public boolean isConvergent() {
    return effect == Effect.CONVERGENT;
  }

  public boolean isRemovableWhenUnused() {
    return effect == Effect.PURE || effect == Effect.READS;
  }

  public boolean isCommutative() {
    return switch (this) {
      case MULHI, UMULHI, EQ, FADD, FMUL, FADD_FUSABLE, FMUL_FUSABLE, FMIN, FMAX, FEQ -> true;
      default -> isAssociative();
    };
  }

  /** Every associative operation here commutes too. */
  public boolean isAssociative() {
    return switch (this) {
      case ADD, MUL, MIN, MAX, AND, OR, XOR -> true;
      default -> false;
    };
  }

  /** Whether it takes about one machine instruction, so that speculating it costs little. */
  public boolean isCheap() {
    return switch (this) {
      case DIV, REM, UDIV, UREM, FDIV, SQRT, FDIV_FAST, SQRT_FAST, PURE_PTX, RARE, OUTLINED ->
          false;
      default -> isPure();
    };
  }

  /** Roughly how many machine instructions it takes. */
  public int cost() {
    return switch (this) {
      case RESULT, BITCAST -> 0;
      case PURE_PTX -> 1;
      default -> isPure() && !isCheap() ? 16 : 1;
    };
  }

  /** The result's type. Throws if the operation does not take these operands. */
  public Type resultType(Aux aux, List<Value> operands) {
    List<Type> types = new ArrayList<>(operands.size());
    for (Value operand : operands) {
      types.add(operand.type());
    }
    Type result = signature.result(types, aux);
    if (result == null) {
      throw new InvalidIrException(this + " does not take " + types);
    }
    return result;
  }

  /** The result's bits, if the operands are all constant and the meaning is known. */
  public OptionalLong evaluate(List<Value> operands) {
    if (meaning == null) {
      return OptionalLong.empty();
    }
    long[] bits = new long[operands.size()];
    for (int i = 0; i < bits.length; i++) {
      if (!operands.get(i).isConstant()) {
        return OptionalLong.empty();
      }
      bits[i] = operands.get(i).bits();
    }
    return OptionalLong.of(meaning.apply(operands.get(0).type(), bits));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
