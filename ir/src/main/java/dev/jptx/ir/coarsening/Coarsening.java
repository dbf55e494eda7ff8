package dev.jptx.ir.coarsening;

import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Remark;
import dev.jptx.ir.Special;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.launch.EntryGeometry;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.Formulas;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.launch.Preconditions;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Thread coarsening: gives each thread of a memory-bound kernel the work of several. Their loads
 * are then in flight together, and may merge or be shared, and the GPU has fewer blocks to start.
 */
public final class Coarsening {
  private static final int WARP_SIZE = 32;

  private final Lockstep lockstep;
  private final boolean hasLoops;

  private Coarsening(Lockstep lockstep, boolean hasLoops) {
    this.lockstep = lockstep;
    this.hasLoops = hasLoops;
  }

  /** Where groups would not pay, and a user could have expected them, it only remarks why. */
  public static void run(KernelEntry entry) {
    run(entry, GroupChoice::group);
  }

  static void run(KernelEntry entry, Function<GroupChoice, @Nullable Group> chooser) {
    ControlFlow flow = ControlFlow.of(entry.kernel());
    Lockstep lockstep = new Lockstep(flow);
    GroupChoice choice = new GroupChoice(new Loops(flow), lockstep, entry.aliasing());
    if (!choice.applies() || !entry.aliasing().disjoint()) {
      return;
    }
    Remark obstacle = choice.obstacle();
    if (obstacle != null) {
      entry.remark(obstacle);
      return;
    }
    Group group = chooser.apply(choice);
    if (group == null) {
      return;
    }
    entry.reshape(
        Interleaving.of(entry.kernel(), lockstep, group),
        new EntryGeometry(group.size(), 1, List.of()));
    entry.remark(choice.site(), "each thread does the work of " + group.size());
    new Coarsening(lockstep, flow.hasLoops()).require(entry, group);
  }

  private void require(KernelEntry entry, Group group) {
    int size = group.size();
    Preconditions preconditions = entry.preconditions();
    Formulas formulas = preconditions.formulas();
    Formula all = formulas.threads(Special.Axis.X);
    preconditions.requireIntIds(Special.Axis.X);
    if (group.adjacent()) {
      requireFewEdges(preconditions, WARP_SIZE * size);
    } else {
      preconditions.requireAtMost(
          "there are at most 2^30 threads along x",
          all,
          formulas.of(Interleaving.MOST_THREADS_APART));
    }
    preconditions.requireMultiple("the threads along x are a multiple of " + size, all, size);
    preconditions.requireAtMost(
        "there are enough blocks along x to keep half of the threads at work",
        // A padding member repeats loads and an idle thread does not, so padding needs more blocks.
        formulas.of(group.spacing() == Group.Spacing.APART_AND_PADDED ? size : size / 2),
        formulas.extent(Special.Kind.GRID_DIM, Special.Axis.X));
    for (Special.Axis axis : List.of(Special.Axis.Y, Special.Axis.Z)) {
      all = formulas.apply(Formula.Operator.MUL, all, formulas.threads(axis));
    }
    // In a loop the members share loads, which makes up for a device that is only half full.
    int fillings = hasLoops ? size / 2 : size;
    preconditions.requireAtMost(
        "the threads would fill the device " + fillings + " times",
        formulas.apply(
            Formula.Operator.MUL, formulas.of(Formula.Resource.RESIDENT_THREADS), fillings),
        all);
  }

  /**
   * A group whose members take different sides of a branch runs them one by one, while its warp
   * waits. To keep that rare, a row must hold a warp's ids, unless the only test is for its end.
   */
  private void requireFewEdges(Preconditions preconditions, int idsPerWarp) {
    Formulas formulas = preconditions.formulas();
    for (Value value : lockstep.branchInputs()) {
      if (value.is(Op.REM) || value.is(Op.UREM)) {
        KernelParameter.Part period = (KernelParameter.Part) value.operand(1).aux();
        preconditions.requireAtMost(
            period.description() + " is at least " + idsPerWarp,
            formulas.of(idsPerWarp),
            formulas.of(period));
      } else if (value.is(Op.EQ) || (value.is(Op.LT) && !Lockstep.isId(value.operand(0)))) {
        preconditions.requireAtMost(
            "there are at least " + idsPerWarp + " threads along x",
            formulas.of(idsPerWarp),
            formulas.threads(Special.Axis.X));
      }
    }
  }
}
