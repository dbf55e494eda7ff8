package dev.jptx.ir.prover;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.ValueMap;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.Formula;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Bounds a loop's counters by induction: if a counter that has not passed its first value gives a
 * next one that has not either, it never does. The loop's tests bound it on the other side.
 */
final class Counters {
  /** Beyond these, a header's parameters are accumulators far more often than counters. */
  private static final int MOST_PER_LOOP = 8;

  /** A rising counter's values, where its start and step are the same for all threads. */
  private record Progression(Bound start, Bound step) {}

  /** A parameter of a loop's header, and the tests that a trip passes before it gives the next. */
  record Counter(
      BasicBlock header, Value value, Value first, Value next, List<Structure.Test> tests) {}

  private final ValueMap<Progression> progressions = new ValueMap<>();
  private final ValueMap<Follower> followers = new ValueMap<>();

  /** Tells the facts, which stand at the top of the loop, about its counters. */
  void learn(BasicBlock header, Structure structure, Consumer<Consumer<Query>> ask) {
    List<BasicBlock> predecessors = structure.flow.predecessors(header);
    if (predecessors.size() != 2) {
      return;
    }
    List<Value> first = predecessors.get(0).jumpArguments();
    List<Value> next = predecessors.get(1).jumpArguments();
    List<Structure.Test> tests = structure.testsBetween(header, predecessors.get(1));
    List<Counter> tested = new ArrayList<>();
    List<Counter> others = new ArrayList<>();
    for (int i = 0; i < first.size() && tested.size() < MOST_PER_LOOP; i++) {
      Counter counter =
          new Counter(header, header.parameters().get(i), first.get(i), next.get(i), tests);
      if (!counter.value.type().isInteger()) {
        continue;
      }
      if (tests.stream().anyMatch(test -> reads(test.condition(), counter.value, structure, 5))) {
        tested.add(counter);
        ask.accept(query -> learn(query, counter));
      } else if (others.size() < 2 * MOST_PER_LOOP) {
        others.add(counter);
      }
    }
    for (Counter other : others) {
      ask.accept(query -> followers.put(other.value, Follower.of(query, other, tested)));
    }
  }

  @Nullable Follower follower(Value value) {
    return followers.get(value);
  }

  /** Only a test can keep a counter from wrapping. */
  private static boolean reads(Value value, Value counter, Structure structure, int depth) {
    BasicBlock join = structure.joinOf(value);
    if (join != null && depth > 0 && value != counter) {
      // The result of a method that tests it.
      return structure.dominators.parent(join).exit().operands().stream()
          .anyMatch(test -> reads(test, counter, structure, depth - 1));
    }
    if (value == counter || depth == 0 || !value.op().isPure()) {
      return value == counter;
    }
    for (Value operand : value.operands()) {
      if (reads(operand, counter, structure, depth - 1)) {
        return true;
      }
    }
    return false;
  }

  private void learn(Query query, Counter counter) {
    // A test such as k + 3 < n says nothing of k unless k is far from wrapping.
    for (boolean farFromWrapping : query.atLaunch ? List.of(false, true) : List.of(false)) {
      for (boolean rises : directions(counter)) {
        if (learnByInduction(query, counter, rises, farFromWrapping)) {
          return;
        }
      }
    }
  }

  /**
   * Whether it may rise, or fall. The wrong guess could be proved, for launches that nobody makes.
   */
  private static List<Boolean> directions(Counter counter) {
    Value k = counter.value;
    Polynomial step = Polynomial.of(counter.next).minus(Polynomial.symbol(k.type(), k));
    if (step.isConstant()) {
      return List.of(step.constant() > 0);
    }
    return switch (counter.next.op()) {
      case MUL, SHL -> List.of(true);
      case DIV, UDIV, SHR, USHR -> List.of(false);
      default -> List.of(true, false);
    };
  }

  private boolean learnByInduction(
      Query query, Counter counter, boolean rises, boolean farFromWrapping) {
    Facts facts = query.facts;
    Value k = counter.value;
    Bound first = query.exact(counter.first);
    Bound progress = oriented(Bound.of(k).minus(first), rises);
    long half = 1L << (k.type().width() - 2 - (k.type() == Type.I64 ? 1 : 0));

    int mark = facts.mark();
    assumeProgress(facts, counter, Bound.of(progress.value()).given(first.proof()), rises, true);
    if (farFromWrapping) {
      facts.narrow(k, rises ? new Range(Long.MIN_VALUE, half) : new Range(-half, Long.MAX_VALUE));
    }
    counter.tests.forEach(test -> Guards.assume(query, test));
    Bound next = query.exact(counter.next);
    Proof stays = query.nonNegative(oriented(next.minus(first), rises));
    Bound farthestNext =
        stays != null && query.atLaunch ? query.greatest(oriented(next, rises)) : null;
    facts.forgetSince(mark);

    Bound farthestFirst = farthestNext == null ? null : query.greatest(oriented(first, rises));
    Bound farthest =
        farthestNext == null || farthestFirst == null
            ? null
            : query.uniforms.min(farthestFirst.negated(), farthestNext.negated()).negated();
    if (farFromWrapping) {
      stays =
          farthest == null
              ? null
              : Proof.both(stays, query.nonNegative(farthest.negated().plus(half)));
    }
    if (stays == null) {
      return false;
    }
    assumeProgress(facts, counter, progress.given(stays), rises, stays.isUnconditional());
    if (farthest != null && !farthest.loose()) {
      facts.add(
          k,
          Fact.of(
              Fact.Kind.LAST_RESORT, farthest.minus(oriented(Bound.of(k), rises)).given(stays)));
    }
    if (query.atLaunch) {
      learnVaryingEnd(query, counter, next, rises);
    }
    Polynomial stride = next.value().minus(Bound.of(k).value());
    if (rises && query.atLaunch && !query.varies(stride) && !query.varies(first.value())) {
      progressions.put(k, new Progression(first.given(stays), next.with(stride)));
    }
    return true;
  }

  /**
   * Where the bound differs between threads, the counter's uniform end says too little after the
   * loop.
   */
  private static void learnVaryingEnd(Query query, Counter counter, Bound next, boolean rises) {
    Value k = counter.value;
    for (Structure.Test test : counter.tests) {
      Value condition = test.condition();
      int side = condition.is(Op.LT) ? condition.operands().indexOf(k) : -1;
      Value end = side < 0 ? k : condition.operand(1 - side);
      boolean invariant =
          query.structure.rank(end) < query.structure.rank(counter.header.parameters().get(0));
      if (!invariant || query.uniforms.isComputable(end)) {
        continue;
      }
      Bound limit = query.exact(end);
      boolean stopsAtEnd =
          rises && side == 0 && test.holds() && next.value().equals(Bound.of(k).plus(1).value());
      Bound room = limit.minus(query.exact(counter.first));
      if (stopsAtEnd && query.aboutEveryLaunch().nonNegative(room) != null) {
        query.facts.add(
            k, Fact.nonNegative(limit.minus(Bound.of(k)).restingOn(room).given(next.proof())));
      } else {
        query.facts.add(k, Fact.UNREAD);
      }
    }
  }

  /** Ranges hold for every launch, or under the hypothesis alone. */
  private static void assumeProgress(
      Facts facts, Counter counter, Bound progress, boolean rises, boolean narrows) {
    if (narrows) {
      Range first = facts.range(counter.first);
      facts.narrow(
          counter.value,
          rises ? new Range(first.min(), Long.MAX_VALUE) : new Range(Long.MIN_VALUE, first.max()));
    }
    facts.add(counter.value, Fact.nonNegative(progress));
  }

  static Bound oriented(Bound bound, boolean rises) {
    return rises ? bound : bound.negated();
  }

  /** Rounds an upper bound down to a value that x can take: one that steps by 16 stops short. */
  Bound lastValueUpTo(Query query, Value x, Bound limit) {
    Progression known = progressions.get(x);
    if (known != null) {
      Polynomial step = known.step.value();
      Proof positive = query.nonNegative(known.step.plus(-1));
      if (positive != null && !step.equals(Bound.of(1).value())) {
        Polynomial trips =
            query.uniforms.apply(
                Formula.Operator.DIV, limit.value().minus(known.start.value()), step);
        return limit
            .with(known.start.value().plus(trips.times(step)))
            .given(known.start.proof())
            .given(positive);
      }
    }
    long alignment = query.facts.alignment(x);
    return alignment == 1
        ? limit
        : limit.with(
            query.uniforms.apply(
                Formula.Operator.AND, limit.value(), Bound.of(-alignment).value()));
  }
}
