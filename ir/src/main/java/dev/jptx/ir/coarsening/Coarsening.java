package dev.jptx.ir.coarsening;

import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Remark;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.coarsening.Group.Span;
import dev.jptx.ir.launch.KernelEntry;

/**
 * Thread coarsening: gives each thread of a memory-bound kernel the work of several. Their loads
 * are then in flight together, and may merge or be shared, and the GPU has fewer blocks to start.
 */
public final class Coarsening {
  private Coarsening() {}

  /** Where groups would not pay, and a user could have expected them, it only remarks why. */
  public static void run(KernelEntry entry) {
    if (!entry.aliasing().disjoint()) {
      return;
    }
    Interior interior = Interior.of(entry.kernel(), Axis.X);
    GroupChoice choice = new GroupChoice(interior);
    if (interior.hasEdges() && !choice.mergesAccesses()) {
      interior = Interior.whole(entry.kernel());
      choice = new GroupChoice(interior);
    }
    if (!choice.applies()) {
      return;
    }
    Remark obstacle = choice.obstacle();
    if (obstacle != null) {
      entry.remark(obstacle);
      return;
    }
    IrKernel kernel = interior.kernel();
    boolean hasLoops = ControlFlow.of(kernel).hasLoops();
    boolean merges = choice.mergesAccesses();
    Span x = choice.span();
    Group tile = null;
    if (TileChoice.hasRows(kernel)) {
      TileChoice tiles = new TileChoice(interior);
      if (!hasLoops) {
        tile = tiles.rows(merges ? x : Span.ONE);
        tile = tile != null && tiles.beatsOneRow(tile) ? tile : null;
      } else if (!merges) {
        tile = tiles.product(entry.aliasing());
      }
    }
    if (tile == null && hasLoops && !merges) {
      entry.remark(choice.notGrouped("no loop has accesses that they could merge"));
    } else {
      apply(entry, interior, tile != null ? tile : Group.alongX(x), choice.site());
    }
  }

  static void apply(KernelEntry entry, Interior interior, Group group, Site site) {
    ControlFlow flow = ControlFlow.of(interior.kernel());
    Lockstep lockstep = new Lockstep(flow, group.geometry().groupedAxes());
    entry.reshape(Interleaving.of(interior, lockstep, group), group.geometry());
    String size = group.y().size() == 1 ? "" : " by " + group.y().size();
    entry.remark(site, "each thread does the work of " + group.x().size() + size);
    new GridDemands(entry.preconditions(), group).require(interior, lockstep);
  }
}
