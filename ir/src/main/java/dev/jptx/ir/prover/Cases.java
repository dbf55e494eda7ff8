package dev.jptx.ir.prover;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.stream.IntStream;

/** A value that is one of a few others: a select, a minimum or maximum, or a join's parameter. */
final class Cases {
  static final int MOST = 4;

  /** The value is the source if the tests had these outcomes. */
  record Case(Value source, List<Structure.Test> tests) {}

  private Cases() {}

  static boolean isChoice(Query query, Value value) {
    return value.is(Op.SELECT)
        || value.is(Op.MIN)
        || value.is(Op.MAX)
        || query.structure.joinOf(value) != null;
  }

  /** Empty if there are none, or if {@link Definitions} already gives that side's bounds. */
  static List<Case> of(Query query, Value value, boolean lower) {
    if (value.is(lower ? Op.MIN : Op.MAX)) {
      return List.of(new Case(value.operand(0), List.of()), new Case(value.operand(1), List.of()));
    }
    return query.atLaunch ? byTests(query.structure, value) : List.of();
  }

  /** Those of a select or of a join's parameter. */
  static List<Case> byTests(Structure structure, Value value) {
    if (value.is(Op.SELECT)) {
      return List.of(
          new Case(value.operand(1), List.of(new Structure.Test(value.operand(0), true))),
          new Case(value.operand(2), List.of(new Structure.Test(value.operand(0), false))));
    }
    BasicBlock join = structure.joinOf(value);
    if (join == null) {
      return List.of();
    }
    List<Value> passed = structure.alternatives(value);
    return IntStream.range(0, passed.size())
        .mapToObj(way -> new Case(passed.get(way), structure.testsInto(join, way)))
        .toList();
  }
}
