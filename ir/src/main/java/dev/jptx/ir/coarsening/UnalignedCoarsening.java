package dev.jptx.ir.coarsening;

import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.coarsening.Group.Span;
import dev.jptx.ir.launch.KernelEntry;

/**
 * Groups threads for launches that wide accesses do not suit: those whose loops load something in
 * common, or without loops, those of neighbouring rows.
 */
public final class UnalignedCoarsening {
  private UnalignedCoarsening() {}

  /** Whether it may group along y. This quick test spares most kernels a copy. */
  public static boolean mayTile(IrKernel kernel) {
    return TileChoice.hasRows(kernel);
  }

  public static void run(KernelEntry entry) {
    IrKernel kernel = entry.kernel();
    GroupChoice choice = new GroupChoice(Interior.whole(kernel));
    boolean hasLoops = ControlFlow.of(kernel).hasLoops();
    if (!entry.aliasing().disjoint()
        || !choice.applies()
        || (hasLoops ? choice.obstacle() : choice.obstacleAlongAnyAxis()) != null) {
      return;
    }
    Interior interior = Interior.of(kernel, Axis.Y);
    Group group = null;
    if (TileChoice.hasRows(kernel)) {
      TileChoice tiles = new TileChoice(interior);
      group = hasLoops ? tiles.product(entry.aliasing()) : tiles.rows(Span.ONE);
    }
    if (group == null && choice.sharesALoad(entry.aliasing())) {
      group = Group.alongX(GroupChoice.PADDED);
    }
    if (group != null) {
      Coarsening.apply(entry, interior, group, choice.site());
    }
  }
}
