package dev.jptx.ir.loops;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Loops.Loop;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.analysis.TripTest;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.passes.BlockParameters;
import dev.jptx.ir.prover.Proof;
import dev.jptx.ir.prover.Prover;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes a loop's test {@code counter < bound}, however it was written. A counter that falls, or
 * whose start and bound move together, is replaced by one that rises from 0.
 */
final class RisingCounters {
  private static final long LARGEST_STEP = 1 << 16;

  private final Loop loop;
  private final TripTest test;
  private final Type type;
  private final Value start;
  private final Value bound;

  /** 1 if the counter rises, and -1 if it falls. */
  private final int direction;

  /** An unequal test has its offset moved into the bound, which is exact even if that wraps. */
  private final long offset;

  private final boolean restarts;

  /** For an unequal test, whether the counter starts on the near side of its bound. */
  private final Value approaches;

  private RisingCounters(Builder out, Loop loop, TripTest test) {
    this.loop = loop;
    this.test = test;
    this.start = test.counter().start();
    this.type = start.type();
    this.direction = Long.signum(test.counter().constantStep());
    this.offset = isUnequal() ? 0 : test.offset();
    this.restarts = restarts(loop, test);
    out.enter(loop.preheader());
    this.bound = test.bound().plus(offset - test.offset()).emit(out);
    this.approaches = isUnequal() ? out.not(isBefore(out, bound, start)) : out.truth(true);
  }

  static void run(KernelEntry entry) {
    Builder out = new Builder(entry.kernel());
    Loops loops = new Loops(ControlFlow.of(entry.kernel()));
    Map<BasicBlock, RisingCounters> candidates = new HashMap<>();
    for (Loop loop : loops.all()) {
      TripTest test = TripTest.at(loops, loop, loop.header());
      if (test != null && comesToAnEnd(test) && gains(loop, test)) {
        candidates.put(loop.preheader(), new RisingCounters(out, loop, test));
      }
    }
    if (candidates.isEmpty()) {
      return;
    }
    List<RisingCounters> proved = new ArrayList<>();
    Prover.atExits(
        entry,
        (block, prover) -> {
          RisingCounters candidate = candidates.get(block);
          List<Optional<Proof>> proofs =
              candidate == null ? List.of() : candidate.prove(prover, out);
          if (candidate != null && proofs.stream().allMatch(Optional::isPresent)) {
            proofs.forEach(
                proof ->
                    entry
                        .preconditions()
                        .require(
                            "no counter of a loop wraps around",
                            proof.orElseThrow().preconditions()));
            proved.add(candidate);
          }
        });
    proved.forEach(candidate -> candidate.rewrite(out, loops));
  }

  private static boolean comesToAnEnd(TripTest test) {
    long step = test.counter().constantStep();
    Range small = new Range(-LARGEST_STEP, LARGEST_STEP);
    return step != 0
        && small.contains(step)
        && small.contains(test.offset())
        && (test.relation() == TripTest.Relation.UNEQUAL
            ? Math.abs(step) == 1
            : test.relation().limitsAbove() == step > 0);
  }

  /**
   * The unroller reads {@code <=} as it is, and no launch should be refused for a bound of
   * MAX_VALUE.
   */
  private static boolean gains(Loop loop, TripTest test) {
    return test.relation() == TripTest.Relation.UNEQUAL
        || test.offset() != 0
        || restarts(loop, test);
  }

  /**
   * Counting from 0 lets an inner loop be unrolled, or shows that all threads make the same trips.
   */
  private static boolean restarts(Loop loop, TripTest test) {
    if (test.counter().constantStep() < 0 && loop.isInnermost()) {
      return true;
    }
    Polynomial start = Polynomial.of(test.counter().start());
    Polynomial span = test.bound();
    for (Value value : span.values()) {
      span = span.substitute(value, Polynomial.of(value));
    }
    Polynomial rest = span.minus(start);
    return !start.isConstant()
        && (rest.isConstant()
            || start.values().stream()
                .anyMatch(value -> !value.is(Op.ARGUMENT) && !rest.has(value::equals)));
  }

  private boolean isUnequal() {
    return test.relation() == TripTest.Relation.UNEQUAL;
  }

  private Value isBefore(Builder out, Value a, Value b) {
    return direction > 0 ? out.emit(Op.LT, a, b) : out.emit(Op.LT, b, a);
  }

  /** That neither the old test nor the new one meets a value that has wrapped. */
  private List<Optional<Proof>> prove(Prover prover, Builder out) {
    long margin = Math.abs(offset) + Math.abs(test.counter().constantStep()) + 1;
    Range all = Range.of(type);
    Range inner = new Range(all.min() + margin, all.max() - margin);
    Value zero = out.constant(type, 0);
    List<Optional<Proof>> proofs = new ArrayList<>(List.of(prover.toHold(approaches)));
    if (offset != 0) {
      proofs.add(prover.toDifferWithin(start, zero, inner));
      proofs.add(prover.toDifferWithin(bound, zero, inner));
    } else if (!isUnequal()) {
      Range farEnd =
          direction > 0 ? new Range(all.min(), inner.max()) : new Range(inner.min(), all.max());
      proofs.add(prover.toDifferWithin(bound, zero, farEnd));
    }
    if (restarts) {
      proofs.add(
          direction > 0
              ? prover.toDifferWithin(bound, start, inner)
              : prover.toDifferWithin(start, bound, inner));
    }
    return proofs;
  }

  private void rewrite(Builder out, Loops loops) {
    BasicBlock header = loop.header();
    Exit.Branch branch = (Exit.Branch) header.exit();
    boolean staysIf = loops.contains(loop, branch.ifTrue());
    Value counter = test.counter().variable();
    out.at(branch.site());
    out.enter(loop.preheader());
    Value end =
        out.emit(Op.ADD, bound.current(), (test.relation().isInclusive() ? direction : 0) - offset);
    Value goesOn;
    if (restarts) {
      Value span =
          Polynomial.of(end).minus(Polynomial.of(start.current())).times(direction).emit(out);
      Value rising = out.kernel().addParameter(header, type);
      loop.preheader().jumpArguments().add(out.constant(type, 0));
      BasicBlock latch = loops.flow().predecessors(header).get(1);
      out.enter(latch);
      latch.jumpArguments().add(out.emit(Op.ADD, rising, Math.abs(test.counter().constantStep())));
      BlockParameters.redefine(
          out,
          header,
          loops.flow(),
          counter,
          () -> out.emit(direction > 0 ? Op.ADD : Op.SUB, start.current(), rising));
      goesOn = out.emit(Op.LT, rising, span);
    } else {
      out.enter(header);
      goesOn = isBefore(out, counter, end);
    }
    header.exitBy(
        new Exit.Branch(goesOn, branch.target(staysIf), branch.target(!staysIf), branch.site()));
  }
}
