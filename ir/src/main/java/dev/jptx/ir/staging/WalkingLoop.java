package dev.jptx.ir.staging;

import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Induction;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.analysis.TripTest;
import dev.jptx.ir.analysis.WhileLoop;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.Formulas;
import dev.jptx.ir.launch.KernelEntry;
import java.util.ArrayList;
import java.util.List;

/**
 * An innermost loop that counts by one, for a number of trips that a launcher can compute.
 *
 * @param trips right for a thread that makes any, if it is in the range that is {@linkplain
 *     #requireTrips required}
 */
record WalkingLoop(Loops loops, WhileLoop loop, TripTest test, Polynomial trips) {
  private static final int MOST_TRIPS = 1 << 30;

  /** In reverse postorder. */
  static List<WalkingLoop> findAll(KernelEntry entry) {
    ControlFlow flow = ControlFlow.of(entry.kernel());
    Loops loops = new Loops(flow);
    List<WalkingLoop> found = new ArrayList<>();
    for (WhileLoop loop : WhileLoop.findAll(loops, flow.dominators())) {
      TripTest test = TripTest.at(loops, loop.loop(), loop.header());
      if (test != null
          && test.offset() == 0
          && test.relation().limitsAbove()
          && test.counter().constantStep() == 1
          && test.counter().variable().type() == Type.I32
          && loop.header().body().stream().allMatch(value -> value.op().isPure())) {
        Polynomial end = test.bound();
        for (Value part : test.bound().values()) {
          end = end.substitute(part, Polynomial.of(part));
        }
        Polynomial trips =
            end.minus(Polynomial.of(test.counter().start()))
                .plus(test.relation().isInclusive() ? 1 : 0);
        if (isKnownAtLaunch(trips)) {
          found.add(new WalkingLoop(loops, loop, test, trips));
        }
      }
    }
    return found;
  }

  static boolean isKnownAtLaunch(Polynomial number) {
    return !number.has(value -> !untruncated(value).is(Op.ARGUMENT));
  }

  /** A sum with this in its place has the same low bits, and so is equal if it fits an int. */
  private static Value untruncated(Value value) {
    return value.is(Op.TRUNC) ? value.operand(0) : value;
  }

  /** Whether some launch could make the number so large. */
  static boolean mayReach(Polynomial number, int least) {
    return !number.isConstant() || (number.constant() >= least && number.constant() <= MOST_TRIPS);
  }

  /** Asks that a number which is known at launch lies between two constants. */
  static void require(KernelEntry entry, String reason, int least, Polynomial number, int most) {
    Formulas formulas = entry.preconditions().formulas();
    Polynomial sum = number.unwrapped();
    for (Value factor : number.values()) {
      sum = sum.substitute(factor, Polynomial.symbol(Polynomial.EXACT, untruncated(factor)));
    }
    Formula exact = formulas.of(sum);
    entry.preconditions().requireAtMost(reason, formulas.of(least), exact);
    entry.preconditions().requireAtMost(reason, exact, formulas.of(most));
  }

  void requireTrips(KernelEntry entry, int least) {
    String reason = "the loop at line " + loop.test().site().line() + " makes " + least;
    require(entry, reason + " to " + MOST_TRIPS + " trips", least, trips, MOST_TRIPS);
  }

  Induction counter() {
    return test.counter();
  }

  boolean defines(Value value) {
    return loop.defines(loops, value);
  }

  /** Emits whether the thread makes a first trip. */
  Value isEntered(Builder out) {
    return test.emit(out, counter().start().current(), test.bound().emit(out));
  }
}
