package dev.jptx.ir.staging;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.passes.Rewriter;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where each lane walks a row of its own, a load touches 32 cache lines. This has the warp load the
 * rows together, in vectors, and hand them to their lanes through shared memory. Each lane makes
 * its trips in their order.
 */
public final class RowStaging {
  private static final int MOST_LOOPS = 3;

  private RowStaging() {}

  /** Whether {@link UnalignedRowStaging} would change the entry. It costs little. */
  public static boolean applies(KernelEntry entry) {
    return WarpBlocks.suit(entry)
        && !ControlFlow.of(entry.kernel())
            .hasInstruction(value -> value.type() == Type.TUPLE && !value.is(Op.OUTLINED))
        && next(entry, null, false) != null;
  }

  public static void run(KernelEntry entry) {
    run(entry, true);
  }

  static void run(KernelEntry entry, boolean wide) {
    if (!applies(entry) || next(entry, null, wide) == null) {
      return;
    }
    WarpBlocks.adopt(entry);
    Value counter = null;
    for (int i = 0; i < MOST_LOOPS; i++) {
      RowWalks rows = next(entry, counter, wide);
      if (rows == null) {
        break;
      }
      boolean aligned = wide && rows.mayBeAligned(entry);
      rows.require(entry, aligned);
      rows.loads()
          .forEach(
              (load, walk) ->
                  entry.remark(
                      load.site(),
                      "staged through shared memory, " + rows.columns() + " trips at a time"));
      BasicBlock start = TiledLoop.insert(entry.kernel(), rows, aligned);
      counter = Rendezvous.at(entry.kernel(), start).get(rows.walking().counter().variable());
    }
    shareTiles(entry.kernel());
  }

  /**
   * Gives all loops the memory of the largest, since three could exceed what a block may have. The
   * warp waits for all its lanes before it fills a tile.
   */
  private static void shareTiles(IrKernel kernel) {
    Aux.Bytes largest =
        ControlFlow.of(kernel).blocks().stream()
            .flatMap(block -> block.body().stream())
            .filter(value -> value.is(Op.SCRATCH))
            .map(value -> (Aux.Bytes) value.aux())
            .max(Comparator.comparingInt(Aux.Bytes::count))
            .orElseThrow();
    Rewriter.everywhere(
        kernel, (out, value) -> value.is(Op.SCRATCH) ? out.emit(Op.SCRATCH, largest) : null);
  }

  /**
   * The first loop to stage or, given the counter of the last, the next. That must lie behind the
   * last on every path, so that all lanes meet at the loops in one order.
   */
  private static @Nullable RowWalks next(KernelEntry entry, @Nullable Value last, boolean wide) {
    for (WalkingLoop loop : WalkingLoop.findAll(entry)) {
      RowWalks rows = last == null || follows(loop, last) ? RowWalks.of(entry, loop) : null;
      if (rows != null) {
        return last != null || !wide || rows.mayBeAligned(entry) ? rows : null;
      }
    }
    return null;
  }

  private static boolean follows(WalkingLoop loop, Value counter) {
    Loops loops = loop.loops();
    BasicBlock earlier = Objects.requireNonNull(loops.homeOf(counter));
    return loops.flow().dominators().dominates(earlier, loop.loop().loop().preheader());
  }
}
