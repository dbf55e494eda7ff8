package dev.jptx.ir.staging;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.BlockResources;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.GpuTarget;
import dev.jptx.ir.Inline;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.launch.EntryGeometry;
import dev.jptx.ir.launch.KernelEntry;
import java.util.List;

/**
 * Blocks of one warp along x, and what their lanes do together. Such blocks spread a small launch
 * over all multiprocessors.
 */
final class WarpBlocks {
  static final int LANES = 32;

  /** One more entry of a larger kernel would cost its user too much of javac's time. */
  private static final int LARGEST_KERNEL = 2000;

  private static final Inline SYNC = inline("bar.warp.sync -1;", List.of(), Inline.Access.ANY);
  private static final Inline BALLOT =
      inline("vote.sync.ballot.b32 %0, %1, -1;", List.of(Type.I32), Inline.Access.NONE);
  private static final Inline SHUFFLE =
      inline("shfl.sync.idx.b32 %0, %1, %2, 31, -1;", List.of(Type.I32), Inline.Access.NONE);

  private WarpBlocks() {}

  private static Inline inline(String text, List<Type> results, Inline.Access access) {
    return new Inline(text, results, 0, access, Inline.Lanes.ALL, GpuTarget.from(0), 0, "");
  }

  /** Whether the entry has loops, and could not tell that its blocks are not the user's. */
  static boolean suit(KernelEntry entry) {
    ControlFlow flow = ControlFlow.of(entry.kernel());
    return flow.hasLoops()
        && entry.aliasing().disjoint()
        && entry.kernel().resources().equals(BlockResources.DEFAULT)
        && entry.geometry().equals(EntryGeometry.AS_LAUNCHED)
        && flow.blocks().stream().mapToInt(block -> block.body().size()).sum() <= LARGEST_KERNEL
        && !flow.hasInstruction(EntryGeometry::seesBlock);
  }

  /** Gives the entry such blocks. The lanes beyond the user's threads return at once. */
  static void adopt(KernelEntry entry) {
    IrKernel kernel = entry.kernel();
    entry.reshape(kernel, new EntryGeometry(1, 1, List.of(LANES)));
    BasicBlock start = kernel.entry();
    BasicBlock launched = kernel.newBlock();
    launched.body().addAll(start.body());
    launched.exitBy(start.exit());
    start.body().clear();
    Builder out = new Builder(kernel);
    Value isLaunched =
        out.emit(
            Op.LT,
            out.special(Special.Kind.GLOBAL_ID, Special.Axis.X),
            EntryGeometry.launchedThreads(out, Special.Axis.X));
    start.exitBy(new Exit.Branch(isLaunched, launched, kernel.newBlock(), Site.UNKNOWN));
  }

  static Value lane(Builder out) {
    return out.special(Special.Kind.THREAD_IDX, Special.Axis.X);
  }

  /** Waits for the other lanes, and orders their accesses. */
  static void sync(Builder out) {
    out.emit(Op.PTX, SYNC);
  }

  /** The mask of the lanes whose condition holds. */
  static Value ballot(Builder out, Value condition) {
    return result(out, out.emit(Op.PTX, BALLOT, condition));
  }

  /** The {@code int} that another lane holds. */
  static Value shuffle(Builder out, Value value, Value lane) {
    return result(out, out.emit(Op.PTX, SHUFFLE, value, lane));
  }

  private static Value result(Builder out, Value tuple) {
    return out.emit(Op.RESULT, new Inline.Result(0, Type.I32), tuple);
  }
}
