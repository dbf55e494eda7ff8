package dev.jptx.ir.coarsening;

import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.coarsening.Group.Span;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.Formula.Operator;
import dev.jptx.ir.launch.Formulas;
import dev.jptx.ir.launch.Preconditions;

/** What a launch's grid must be like for a {@link Group} to be right, and to pay. */
final class GridDemands {
  static final int WARP_SIZE = 32;

  /** With fewer, too many groups of adjacent rows would lie on an edge. */
  private static final int FEWEST_ROWS = 16;

  /** In a shorter row, most warps meet an edge, and a group of rows does better. */
  private static final int WARPS_IN_A_ROW = 4;

  private final Preconditions preconditions;
  private final Formulas formulas;
  private final Group group;

  GridDemands(Preconditions preconditions, Group group) {
    this.preconditions = preconditions;
    this.formulas = preconditions.formulas();
    this.group = group;
  }

  void require(Interior interior, Lockstep lockstep) {
    boolean hasLoops = ControlFlow.of(interior.kernel()).hasLoops();
    Span x = group.x();
    preconditions.requireIntIds(Axis.X);
    int idsPerWarp = WARP_SIZE * x.size();
    for (EdgeTest test : interior.tests()) {
      test.require(preconditions);
      requireThreads(
          test.axis(), test.axis() == Axis.X ? WARPS_IN_A_ROW * idsPerWarp : FEWEST_ROWS);
    }
    if (x.adjacent()) {
      boolean plane = !hasLoops && TileChoice.hasRows(interior.kernel());
      requireFewEdges(lockstep, idsPerWarp, plane ? WARPS_IN_A_ROW * idsPerWarp : idsPerWarp);
    } else if (x.size() > 1) {
      preconditions.requireAtMost(
          "there are at most " + Members.MOST_THREADS_APART + " threads along x",
          formulas.threads(Axis.X),
          formulas.of(Members.MOST_THREADS_APART));
    }
    if (!group.isProduct()) {
      preconditions.requireMultiple(
          "the threads along x are a multiple of " + x.size(), formulas.threads(Axis.X), x.size());
    }
    if (group.y().adjacent()) {
      requireThreads(Axis.Y, FEWEST_ROWS);
    }
    group.geometry().groupedAxes().forEach(this::requireBusyThreads);
    requireFullDevice(hasLoops);
  }

  private void requireBusyThreads(Axis axis) {
    Span span = group.along(axis);
    if (group.isProduct()) {
      requireThreads(axis, span.size() * axis.extentIn(group.block()) / 2);
      return;
    }
    preconditions.requireAtMost(
        "there are enough blocks along " + axis + " to keep half of the threads at work",
        // A padding member repeats loads and an idle thread does not, so padding needs more blocks.
        formulas.of(span.padded() ? span.size() : span.size() / 2),
        formulas.extent(Special.Kind.GRID_DIM, axis));
  }

  private void requireFullDevice(boolean hasLoops) {
    Formula all = formulas.threads(Axis.X);
    all = formulas.apply(Operator.MUL, all, formulas.threads(Axis.Y));
    all = formulas.apply(Operator.MUL, all, formulas.threads(Axis.Z));
    Formula resident = formulas.of(Formula.Resource.RESIDENT_THREADS);
    if (group.isProduct()) {
      // A tile's sums are independent, so about one warp keeps each of a GPU's schedulers busy.
      preconditions.requireAtMost(
          "the threads would fill three quarters of the device",
          formulas.apply(Operator.DIV, formulas.apply(Operator.MUL, resident, 3), 4),
          all);
      return;
    }
    // In a loop the members share loads, which makes up for a device that is only half full.
    int longest = Math.max(group.x().size(), group.y().size());
    int fillings = hasLoops ? longest / 2 : longest;
    preconditions.requireAtMost(
        "the threads would fill the device " + fillings + " times",
        formulas.apply(Operator.MUL, resident, fillings),
        all);
  }

  /**
   * A group whose members take different sides of a branch runs them one by one, while its warp
   * waits. To keep that rare, a row must be long, unless the only test is for its end.
   */
  private void requireFewEdges(Lockstep lockstep, int shortestPeriod, int shortestRow) {
    for (Value value : lockstep.branchInputs()) {
      if (value.is(Op.REM) || value.is(Op.UREM)) {
        KernelParameter.Part period = (KernelParameter.Part) value.operand(1).aux();
        int least = lockstep.variesAlong(value, Axis.X) ? shortestPeriod : FEWEST_ROWS;
        preconditions.requireAtMost(
            period.description() + " is at least " + least,
            formulas.of(least),
            formulas.of(period));
      } else if (lockstep.isEdgeTest(value)) {
        requireThreads(Axis.X, shortestRow);
      }
    }
  }

  private void requireThreads(Axis axis, int least) {
    preconditions.requireAtMost(
        "there are at least " + least + " threads along " + axis,
        formulas.of(least),
        formulas.threads(axis));
  }
}
