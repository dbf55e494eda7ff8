package dev.jptx.ir.staging;

import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.WhileLoop;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.Formulas;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.loops.Unrolling;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * A launch with a thread for each column of a matrix has too few threads to hide the latency of
 * memory. This spreads them over the multiprocessors, and spends the registers that are then idle
 * on loads in flight.
 */
public final class ColumnSpreading {
  /** Four warps for each multiprocessor of an H100. */
  private static final int MOST_THREADS = 16_384;

  private static final int WORDS_IN_FLIGHT = 128;
  private static final int LONGEST_RUN = 64;
  private static final int SHORTEST_RUN = 16;
  private static final int HIGHEST_COST = 1024;

  /** From this step on, each trip loads from another cache line. */
  private static final int LEAST_STEP = 32;

  /** Up to this step, the indices of a run cannot wrap round to meet. */
  private static final int LARGEST_STEP = 1 << 24;

  private ColumnSpreading() {}

  /** Whether the pass would change the entry. It costs little. */
  public static boolean applies(KernelEntry entry) {
    return WarpBlocks.suit(entry)
        && !ControlFlow.of(entry.kernel())
            .hasInstruction(
                value -> value.aux() instanceof Special id && id.axis() != Special.Axis.X)
        && !columnLoops(entry).isEmpty();
  }

  public static void run(KernelEntry entry) {
    if (!applies(entry)) {
      return;
    }
    Formulas formulas = entry.preconditions().formulas();
    Formula threads = formulas.of(1);
    for (Special.Axis axis : Special.Axis.values()) {
      threads = formulas.apply(Formula.Operator.MUL, threads, formulas.threads(axis));
    }
    entry
        .preconditions()
        .requireAtMost(
            "there are at most " + MOST_THREADS + " threads", threads, formulas.of(MOST_THREADS));
    for (WalkingLoop walking : columnLoops(entry)) {
      walking.requireTrips(entry, LONGEST_RUN);
      Unrolling.unroll(
          entry, walking.loops(), walking.loop(), run(walking.loop()), separate(entry, walking));
    }
    WarpBlocks.adopt(entry);
  }

  private static List<WalkingLoop> columnLoops(KernelEntry entry) {
    return WalkingLoop.findAll(entry).stream()
        .filter(walking -> walking.loop().body().size() == 1)
        .filter(walking -> WalkingLoop.mayReach(walking.trips(), LONGEST_RUN))
        .filter(
            walking ->
                walking.loop().instructions().stream().anyMatch(one -> loadsColumn(walking, one)))
        .filter(walking -> run(walking.loop()) >= SHORTEST_RUN)
        .toList();
  }

  private static boolean loadsColumn(WalkingLoop walking, Value value) {
    Walk walk = value.is(Op.LOAD) ? Walk.of(walking, value) : null;
    return walk != null && WalkingLoop.mayReach(walk.step(), LEAST_STEP);
  }

  /** The trips whose loads are in flight together. */
  private static int run(WhileLoop loop) {
    int words =
        loop.instructions().stream()
            .filter(value -> value.is(Op.LOAD))
            .mapToInt(load -> load.type().width() / Integer.SIZE)
            .sum();
    return Integer.highestOneBit(
        Math.min(LONGEST_RUN, Math.min(WORDS_IN_FLIGHT / words, HIGHEST_COST / loop.cost())));
  }

  /** Asks that trips update different elements, and returns the arrays for which that holds. */
  private static Set<KernelParameter> separate(KernelEntry entry, WalkingLoop walking) {
    List<Value> accesses = new ArrayList<>(walking.loop().instructions());
    accesses.removeIf(value -> value.op().isPure() || value.is(Op.CHECK));
    Set<KernelParameter> arrays = new HashSet<>();
    for (Value store : accesses) {
      Walk walk = store.is(Op.STORE) ? Walk.of(walking, store) : null;
      if (walk != null
          && WalkingLoop.isKnownAtLaunch(walk.step())
          && WalkingLoop.mayReach(walk.step(), 1)
          && accesses.stream()
              .filter(other -> entry.aliasing().mayTouch(other, store))
              .allMatch(other -> Objects.equals(Walk.of(walking, other), walk))) {
        String reason = "each trip updates another element of " + walk.array().name();
        WalkingLoop.require(entry, reason, 1, walk.step(), LARGEST_STEP);
        arrays.add(walk.array());
      }
    }
    return arrays;
  }
}
