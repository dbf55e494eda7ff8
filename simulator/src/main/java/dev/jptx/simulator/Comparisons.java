package dev.jptx.simulator;

import static dev.jptx.simulator.Type.B16;
import static dev.jptx.simulator.Type.B32;
import static dev.jptx.simulator.Type.B64;
import static dev.jptx.simulator.Type.BF16;
import static dev.jptx.simulator.Type.BF16X2;
import static dev.jptx.simulator.Type.F16;
import static dev.jptx.simulator.Type.F16X2;
import static dev.jptx.simulator.Type.F32;
import static dev.jptx.simulator.Type.F64;
import static dev.jptx.simulator.Type.PRED;
import static dev.jptx.simulator.Type.S16;
import static dev.jptx.simulator.Type.S32;
import static dev.jptx.simulator.Type.S64;
import static dev.jptx.simulator.Type.U16;
import static dev.jptx.simulator.Type.U32;
import static dev.jptx.simulator.Type.U64;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Comparison and selection. */
record Comparisons(Statement s, Operands o, Emitter e) {
  private static final Set<Type> SELECTABLE =
      EnumSet.of(B16, B32, B64, U16, U32, U64, S16, S32, S64, F32, F64);
  private static final Set<Type> COMPARABLE =
      EnumSet.of(B16, B32, B64, U16, U32, U64, S16, S32, S64, F32, F64, F16, BF16, F16X2, BF16X2);

  /** The float comparisons, each at the index whose bits are the relations that make it true. */
  private static final List<String> FLOAT_TESTS =
      List.of(
          "", ".lt", ".eq", ".le", ".gt", ".ne", ".ge", ".num", ".nan", ".ltu", ".equ", ".leu",
          ".gtu", ".neu", ".geu");

  /** The modifiers and the combining predicate of a {@code set} or {@code setp}. */
  private record Test(Type type, String relation, boolean flush, String combiner) {}

  static Op combiner(String modifier) {
    return modifier.equals(".and") ? Op.AND : modifier.equals(".or") ? Op.OR : Op.XOR;
  }

  void decode() {
    switch (s.opcode) {
      case "setp" -> setPredicate();
      case "set" -> set();
      case "testp" -> classify(s.type(F32, F64));
      default -> {
        Type type = s.type(SELECTABLE);
        o.out(
            type,
            e.select(
                s.opcode.equals("selp") ? o.in(3, PRED) : notNegative(),
                o.in(1, type),
                o.in(2, type)));
      }
    }
  }

  private int notNegative() {
    Type type = s.type(S32, F32);
    return compare(
        new Test(type, ".ge", type == F32 && s.has(".ftz"), ""), o.in(3, type), e.constant(0));
  }

  private void setPredicate() {
    Test test = test();
    int first = outcome(test, 0);
    if (s.operand(0) instanceof Operand.Group) {
      int second = test.type.element() == test.type ? e.not(PRED, first) : outcome(test, 1);
      o.out(PRED, combine(test, first), combine(test, second));
    } else {
      o.out(PRED, combine(test, first));
    }
  }

  private void set() {
    Type result = s.type(U16, S16, U32, S32, F32, F16, BF16, F16X2, BF16X2);
    Test test = test();
    boolean packed = test.type.element() != test.type;
    Type part = packed && !result.isFloat() ? U16 : result.element();
    if (result.bits != (packed ? 2 : 1) * part.bits)
      throw s.error("the two types do not go together");
    int yes = e.constant(part.isFloat() ? Floats.narrow(part, 1, Rounding.NEAREST) : part.mask);
    int low = e.select(combine(test, outcome(test, 0)), yes, e.constant(0));
    o.out(
        result,
        packed
            ? e.pack(low, e.select(combine(test, outcome(test, 1)), yes, e.constant(0)), 16)
            : low);
  }

  private Test test() {
    Type type = s.type(COMPARABLE);
    String relation =
        switch (type.kind) {
          case FLOAT ->
              s.required(FLOAT_TESTS.subList(1, FLOAT_TESTS.size()).toArray(new String[0]));
          case UNSIGNED ->
              s.required(".eq", ".ne", ".lt", ".le", ".gt", ".ge", ".lo", ".ls", ".hi", ".hs");
          case SIGNED -> s.required(".eq", ".ne", ".lt", ".le", ".gt", ".ge");
          default -> s.required(".eq", ".ne");
        };
    return new Test(
        type,
        relation,
        type.isFloat() && type != F64 && s.has(".ftz"),
        s.optional(".and", ".or", ".xor"));
  }

  private int combine(Test test, int outcome) {
    return test.combiner.isEmpty()
        ? outcome
        : e.op(combiner(test.combiner), PRED, outcome, o.in(3, PRED));
  }

  /** Compares the operands, or one half of each if they are packed. */
  private int outcome(Test test, int half) {
    int a = o.in(1, test.type);
    int b = o.in(2, test.type);
    return test.type.element() == test.type
        ? compare(test, a, b)
        : compare(test, e.field(a, half * 16, 16), e.field(b, half * 16, 16));
  }

  private int compare(Test test, int a, int b) {
    Type type = test.type.element();
    if (type.isFloat()) {
      return e.opWith(
          type == F32 ? Op.COMPARE_F32 : Op.COMPARE_F64,
          type,
          FLOAT_TESTS.indexOf(test.relation),
          comparand(test, a),
          comparand(test, b));
    }
    return switch (test.relation) {
      case ".eq" -> e.opWith(Op.EQUAL, type, 0, a, b);
      case ".ne" -> e.opWith(Op.EQUAL, type, 1, a, b);
      case ".lt", ".lo" -> e.opWith(Op.LESS, type, 0, a, b);
      case ".ge", ".hs" -> e.opWith(Op.LESS, type, 1, a, b);
      case ".gt", ".hi" -> e.opWith(Op.LESS, type, 0, b, a);
      default -> e.opWith(Op.LESS, type, 1, b, a);
    };
  }

  private int comparand(Test test, int value) {
    Type type = test.type.element();
    int flushed = test.flush ? e.op(Op.FLUSH, type, value) : value;
    return type == F32 ? flushed : Conversions.widen(e, flushed, type);
  }

  private void classify(Type type) {
    int a = o.in(1, type);
    int magnitude = e.and(a, ~type.signBit());
    int infinity = e.constant(Floats.infinity(type));
    int survivesFlush = e.op(Op.EQUAL, type, a, e.op(Op.FLUSH, type, a));
    o.out(
        PRED,
        switch (s.required(
            ".finite", ".infinite", ".number", ".notanumber", ".normal", ".subnormal")) {
          case ".finite" -> e.less(U64, magnitude, infinity);
          case ".infinite" -> e.op(Op.EQUAL, U64, magnitude, infinity);
          case ".number" -> e.not(PRED, e.less(U64, infinity, magnitude));
          case ".notanumber" -> e.less(U64, infinity, magnitude);
          case ".normal" -> e.op(Op.AND, PRED, survivesFlush, e.less(U64, magnitude, infinity));
          default -> e.not(PRED, survivesFlush);
        });
  }
}
