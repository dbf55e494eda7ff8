package dev.jptx.ptx;

import static dev.jptx.ir.BlockResources.DEPARTURE_BYTES;

import dev.jptx.ir.Inline;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Type;
import dev.jptx.ir.analysis.Usage;

/**
 * How a thread ends, by returning or failing. Most can simply stop. But Hopper's barriers for part
 * of a block wait for threads that have exited, and copies and other blocks may still use a block's
 * shared memory. In such kernels threads count themselves out, and the last ones see to that.
 */
final class ThreadExit {
  private static final String LABEL = "$leave";
  private static final String LAST = "$last";
  private static final int WARPGROUP_THREADS = 128;
  private static final int LANES = 32;

  /** Where a block counts its threads that have left. A word for each warp comes before. */
  private static final int BLOCK_COUNTER = DEPARTURE_BYTES - Integer.BYTES;

  private final Assembly out;
  private final LoadStages stages;
  private final boolean copies;
  private final boolean clusters;

  /** Whether a warp that leaves must still answer its warpgroup's count. */
  private final boolean warpsWait;

  /** Whether the block's last thread must keep its shared memory for a while. */
  private final boolean blockWaits;

  /** Whether a fault may leave loads that no thread waits for. */
  private final boolean awaitsLoads;

  /** How many places a thread can leave from. */
  private int places;

  ThreadExit(IrKernel kernel, Usage usage, Assembly out) {
    this.out = out;
    stages = new LoadStages(usage.loadStages(), out);
    // If no copy is left in the code, the target may be too old to wait for one.
    copies =
        kernel.hasTensorMaps()
            && PtxTarget.of(usage.inlinePtx(), 0).capability() >= PtxTarget.HOPPER;
    warpsWait = usage.faults() && usage.has(Inline.Lanes.WARPGROUP);
    clusters = kernel.resources().hasClusters();
    awaitsLoads = usage.faults() && !stages.isEmpty();
    blockWaits = clusters || awaitsLoads;
  }

  LoadStages stages() {
    return stages;
  }

  private boolean isImmediate() {
    return !copies && !warpsWait && !blockWaits;
  }

  /** Ends the thread, if the guard holds. The mnemonic is {@code ret} or {@code exit}. */
  void leave(String guard, String mnemonic) {
    if (isImmediate()) {
      out.emit(guard + mnemonic);
    } else {
      out.emit(guard + "bra", LABEL + places++);
    }
  }

  /** Barrier 0 is the block's, and the next ones are the warpgroups'. */
  void countWarpgroup(Object count, boolean counted) {
    String barrier = out.compute(Type.I32, "add.s32", threadShiftedBy(7), 1);
    String condition = out.compute(Type.BOOL, "mov.pred", counted ? 1 : 0);
    out.emit("barrier.red.popc.u32", count, barrier, WARPGROUP_THREADS, condition);
  }

  /** Comes before all other code. */
  void prepare() {
    if (warpsWait) {
      String lane = out.compute(Type.I32, "and.b32", special("%tid.x"), LANES - 1);
      clear(ifZero(lane), InstructionSelection.at(warpCounter(), 0));
    }
    if (blockWaits) {
      String plane = out.compute(Type.I32, "or.b32", special("%tid.x"), special("%tid.y"));
      String inFirstThread = ifZero(out.compute(Type.I32, "or.b32", plane, special("%tid.z")));
      clear(inFirstThread, InstructionSelection.at(counters(), BLOCK_COUNTER));
      if (awaitsLoads) {
        stages.clear(inFirstThread);
      }
    }
    if (warpsWait || blockWaits) {
      out.emit("bar.sync", 0);
    }
  }

  private String ifZero(String register) {
    return "@" + out.compute(Type.BOOL, "setp.eq.s32", register, 0) + " ";
  }

  private void clear(String guard, String counter) {
    out.emit(guard + "st.shared.u32", counter, out.compute(Type.I32, "mov.b32", 0));
  }

  /** Comes after all other code. */
  void finish() {
    if (isImmediate()) {
      return;
    }
    // Most threads stop in code of their own. In common code, ptxas would have them wait for the
    // rest of their warp, which may be waiting for them to exit.
    for (int place = 0; place < places; place++) {
      out.label(LABEL + place);
      if (copies) {
        out.emit("cp.async.bulk.wait_group", 0);
      }
      if (warpsWait || blockWaits) {
        out.emit((warpsWait ? unlessLast(warpCounter(), 0, LANES) : unlessLastOfBlock()) + "ret");
        out.emit("bra", LAST);
      } else {
        out.emit("ret");
      }
    }
    if (warpsWait || blockWaits) {
      out.label(LAST);
      if (warpsWait) {
        answerWarpgroup();
      }
      if (blockWaits) {
        keepBlock();
      }
      out.emit("ret");
    }
  }

  private void answerWarpgroup() {
    out.comment("A warp's last lane answers counts until its whole warpgroup is leaving.");
    String staying = out.registers().fresh(Type.I32);
    countWarpgroup(staying, false);
    out.emit("@!" + out.compute(Type.BOOL, "setp.eq.s32", staying, 0) + " bra", LAST);
  }

  private void keepBlock() {
    out.comment("A block's last thread stays until nothing can use its shared memory.");
    if (warpsWait) {
      out.emit(unlessLastOfBlock() + "ret");
    }
    if (clusters) {
      out.emit("barrier.cluster.arrive");
      out.emit("barrier.cluster.wait");
    }
    if (awaitsLoads) {
      stages.awaitAll();
    }
  }

  /** Where warps wait, only one lane of each is counted. */
  private String unlessLastOfBlock() {
    String plane = out.compute(Type.I32, "mul.lo.s32", special("%ntid.x"), special("%ntid.y"));
    String threads = out.compute(Type.I32, "mul.lo.s32", plane, special("%ntid.z"));
    return unlessLast(
        counters(),
        BLOCK_COUNTER,
        warpsWait ? out.compute(Type.I32, "shr.u32", threads, 5) : threads);
  }

  /** Counts the thread, and gives the guard that holds unless it is the last of so many. */
  private String unlessLast(String address, int offset, Object threads) {
    String counter = InstructionSelection.at(address, offset);
    String before = out.compute(Type.I32, "atom.acq_rel.cta.shared.add.u32", counter, 1);
    String after = out.compute(Type.I32, "add.s32", before, 1);
    return "@!" + out.compute(Type.BOOL, "setp.eq.s32", after, threads) + " ";
  }

  private String counters() {
    return out.compute(
        Type.I32, "mov.u32", out.declare(Type.SHARED, "departures", DEPARTURE_BYTES));
  }

  private String warpCounter() {
    return out.compute(Type.I32, "mad.lo.s32", threadShiftedBy(5), Integer.BYTES, counters());
  }

  private String threadShiftedBy(int bits) {
    return out.compute(Type.I32, "shr.u32", special("%tid.x"), bits);
  }

  private String special(String register) {
    return out.compute(Type.I32, "mov.u32", register);
  }
}
