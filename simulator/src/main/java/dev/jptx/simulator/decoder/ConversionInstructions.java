package dev.jptx.simulator.decoder;

import static dev.jptx.simulator.numeric.PtxType.B32;
import static dev.jptx.simulator.numeric.PtxType.BF16;
import static dev.jptx.simulator.numeric.PtxType.BF16X2;
import static dev.jptx.simulator.numeric.PtxType.E4M3X2;
import static dev.jptx.simulator.numeric.PtxType.E5M2X2;
import static dev.jptx.simulator.numeric.PtxType.F16;
import static dev.jptx.simulator.numeric.PtxType.F16X2;
import static dev.jptx.simulator.numeric.PtxType.F32;
import static dev.jptx.simulator.numeric.PtxType.F64;
import static dev.jptx.simulator.numeric.PtxType.S16;
import static dev.jptx.simulator.numeric.PtxType.S32;
import static dev.jptx.simulator.numeric.PtxType.S64;
import static dev.jptx.simulator.numeric.PtxType.S8;
import static dev.jptx.simulator.numeric.PtxType.U16;
import static dev.jptx.simulator.numeric.PtxType.U32;
import static dev.jptx.simulator.numeric.PtxType.U64;
import static dev.jptx.simulator.numeric.PtxType.U8;

import dev.jptx.simulator.numeric.Floats;
import dev.jptx.simulator.numeric.LaneOp;
import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.numeric.Rounding;
import dev.jptx.simulator.syntax.Statement;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** {@code cvt}. Every float passes through f64, which holds all the others exactly. */
record ConversionInstructions(Statement s, Operands o, Emitter e) {
  private static final Set<PtxType> SOURCES =
      EnumSet.of(U8, U16, U32, U64, S8, S16, S32, S64, F16, BF16, F32, F64);
  private static final Set<PtxType> RESULTS =
      EnumSet.of(
          U8, U16, U32, U64, S8, S16, S32, S64, F16, BF16, F32, F64, F16X2, BF16X2, E4M3X2, E5M2X2);

  static int widen(Emitter e, int value, PtxType from) {
    return from == F64 ? value : e.op(from == F32 ? LaneOp.WIDEN_F32 : LaneOp.WIDEN, from, value);
  }

  static int narrow(Emitter e, int value, PtxType to, Rounding rounding) {
    if (to == F64) return value;
    return e.rounded(
        to == F32 && rounding == Rounding.NEAREST ? LaneOp.NARROW_F32 : LaneOp.NARROW,
        to,
        rounding,
        value);
  }

  /** Limits an f64 to [0, 1]; NaN becomes 0. */
  static int saturate(Emitter e, int value) {
    return e.op(LaneOp.MINIMUM, F64, e.op(LaneOp.MAXIMUM, F64, value, e.float64(0)), e.float64(1));
  }

  static int relu(Emitter e, int value) {
    return e.opWith(LaneOp.MAXIMUM, F64, 1, value, e.float64(0));
  }

  /** The value of {@code to} that is nearest to a 64-bit integer. */
  static int clamp(Emitter e, int value, PtxType from, PtxType to) {
    int raised = from.isSigned() ? e.max(S64, value, e.constant(to.min())) : value;
    return e.op(
        LaneOp.MOVE,
        to,
        e.min(from.isSigned() && to.isSigned() ? S64 : U64, raised, e.constant(to.max())));
  }

  void decode() {
    if (s.has(".pack")) {
      packSaturated();
      return;
    }
    PtxType to = s.type(RESULTS);
    PtxType from =
        switch (to) {
          case E4M3X2, E5M2X2 -> s.type(F32, F16X2);
          case F16X2 -> s.type(F32, E4M3X2, E5M2X2);
          case BF16X2 -> s.type(F32);
          default -> s.type(SOURCES);
        };
    if (to.element() != to && (to.bits == 16 || from.bits == 16)) {
      eightBitPair(from, to);
      return;
    }
    int a = o.readAnything(s.operand(1), from, from != BF16);
    int result =
        from.isInteger() && to.isInteger() ? betweenIntegers(a, from, to) : withFloat(a, from, to);
    o.writeAll(List.of(s.operand(0)), to, to.element() != BF16, result);
  }

  /** To or from two 8-bit floats, which always round to nearest and saturate. */
  private void eightBitPair(PtxType from, PtxType to) {
    s.required(".rn");
    PtxType format = to.element();
    boolean narrows = format.bits == 8;
    if (narrows) s.required(".satfinite");
    Limits limits = new Limits(false, s.has(".relu"), narrows);
    PtxType source = from.element();
    int a = o.in(1, from);
    int[] parts =
        from == F32
            ? new int[] {o.in(2, F32), a}
            : new int[] {e.field(a, 0, source.bits), e.field(a, source.bits, source.bits)};
    for (int i = 0; i < parts.length; i++)
      parts[i] =
          narrow(e, limit(widen(e, parts[i], source), format, limits), format, Rounding.NEAREST);
    o.out(to, e.pack(parts[0], parts[1], format.bits));
  }

  private int betweenIntegers(int a, PtxType from, PtxType to) {
    boolean canOverflow = from.min() < to.min() || Long.compareUnsigned(from.max(), to.max()) > 0;
    return canOverflow && s.has(".sat")
        ? clamp(e, e.resize(a, from, S64), from, to)
        : e.resize(a, from, to);
  }

  private int withFloat(int a, PtxType from, PtxType to) {
    boolean flush = (from == F32 || to == F32) && s.has(".ftz");
    boolean saturate = s.has(".sat");
    if (to.isInteger()) return toInteger(widened(a, from, flush), from, to);

    PtxType format = to.element();
    boolean inexact = from.isInteger() || format.bits < from.bits;
    boolean betweenHalves = from != to && from.isFloat() && from.bits == to.bits;
    Rounding rounding =
        Rounding.named(
            inexact
                ? s.required(".rn", ".rz", ".rm", ".rp")
                : betweenHalves ? s.optional(".rn", ".rz", ".rm", ".rp") : "");
    boolean toHalf = from == F32 && format.bits == 16;
    Limits limits = new Limits(saturate, toHalf && s.has(".relu"), toHalf && s.has(".satfinite"));

    int value;
    if (from.isInteger()) {
      value = e.rounded(LaneOp.FROM_INTEGER, from, to == F64 ? rounding : Rounding.ODD, a);
    } else {
      value = widened(a, from, flush);
      String integral = from == to ? s.optional(".rni", ".rzi", ".rmi", ".rpi") : "";
      if (!integral.isEmpty())
        value = e.rounded(LaneOp.INTEGRAL, F64, Rounding.named(integral), value);
    }
    int result = narrow(e, limit(value, format, limits), format, rounding);
    if (format == to) return flush && to == F32 ? e.op(LaneOp.FLUSH, F32, result) : result;
    int low = widened(o.in(2, F32), F32, flush);
    return e.pack(narrow(e, limit(low, format, limits), format, rounding), result, 16);
  }

  private record Limits(boolean unit, boolean positive, boolean finite) {}

  private int limit(int value, PtxType format, Limits limits) {
    int result = limits.unit ? saturate(e, value) : limits.positive ? relu(e, value) : value;
    if (!limits.finite) return result;
    double largest = Floats.widen(format, Floats.largest(format));
    return e.opWith(
        LaneOp.MAXIMUM,
        F64,
        1,
        e.opWith(LaneOp.MINIMUM, F64, 1, result, e.float64(largest)),
        e.float64(-largest));
  }

  private int widened(int a, PtxType from, boolean flush) {
    return widen(e, flush && from == F32 ? e.op(LaneOp.FLUSH, F32, a) : a, from);
  }

  private int toInteger(int value, PtxType from, PtxType to) {
    Rounding rounding = Rounding.named(s.required(".rni", ".rzi", ".rmi", ".rpi"));
    long ofNaN = from == F64 || to.bits == 64 ? to.signBit() : 0;
    return e.opWith(LaneOp.TO_INTEGER, to, ofNaN, e.rounded(LaneOp.INTEGRAL, F64, rounding, value));
  }

  private void packSaturated() {
    s.required(".sat");
    PtxType to = s.type(U16, S16, U8, S8);
    s.type(S32);
    int high = clamp(e, e.resize(o.in(1, S32), S32, S64), S64, to);
    int pair = e.pack(clamp(e, e.resize(o.in(2, S32), S32, S64), S64, to), high, to.bits);
    o.out(
        U32, to.bits == 16 ? pair : e.op(LaneOp.MOVE, U32, e.pack(pair, o.in(3, s.type(B32)), 16)));
  }
}
