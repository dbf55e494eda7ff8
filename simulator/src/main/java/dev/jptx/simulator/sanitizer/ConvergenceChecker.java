package dev.jptx.simulator.sanitizer;

import dev.jptx.simulator.SimulationException.Action;
import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.program.DecodedEntry;
import dev.jptx.simulator.program.Flow;
import dev.jptx.simulator.program.LaneGroup;
import dev.jptx.simulator.program.RunOrder;
import dev.jptx.simulator.steps.Barrier;
import dev.jptx.simulator.steps.Collective;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.steps.RegisterFile;
import dev.jptx.simulator.steps.WarpCollective;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that the threads of a block come to collectives together, and orders those that do. */
public final class ConvergenceChecker {
  private static final int NOWHERE = -1;

  private final DecodedEntry program;
  private final RegisterFile registers;
  private final HappensBefore order;

  /** The instruction by which each lane last came to a collective. */
  private final int[] arrivedAt;

  /** For each warp, its last shuffle from a lane that took no part. */
  private final LaneFault.@Nullable Party[] strayShuffles;

  private final Map<Integer, BitSet> codeAfter = new HashMap<>();
  private long block;
  private int lastBarrierRank;

  ConvergenceChecker(
      DecodedEntry program, RegisterFile registers, HappensBefore order, int threads) {
    this.program = program;
    this.registers = registers;
    this.order = order;
    arrivedAt = new int[threads];
    strayShuffles = new LaneFault.Party[(threads + Lanes.WARP - 1) / Lanes.WARP];
  }

  void start(long block) {
    this.block = block;
    lastBarrierRank = NOWHERE;
    Arrays.fill(strayShuffles, null);
  }

  public void arrive(int pc, Lanes lanes) {
    int[] runs = lanes.runs();
    for (int r = 0; r < runs.length; r += 2) Arrays.fill(arrivedAt, runs[r], runs[r + 1], pc);
    Collective collective = program.collectiveAt(pc);
    if (collective instanceof Barrier barrier && barrier.isCounted()) order.offer(lanes);
    if (collective instanceof WarpCollective warp) requireEqualMasks(warp, lanes);
  }

  private void requireEqualMasks(WarpCollective collective, Lanes lanes) {
    long[] masks = registers.row(collective.rows().mask());
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
      int base = lane & -Lanes.WARP;
      if (lane > base && masks[lane] == masks[lane - 1] && lanes.has(lane - 1)) continue;
      for (int named = (int) masks[lane] & lanes.warp(lane / Lanes.WARP);
          named != 0;
          named &= named - 1) {
        int other = base + Integer.numberOfTrailingZeros(named);
        if (masks[other] != masks[lane]) {
          throw between(
              Kind.WARP_MISUSE,
              lane,
              other,
              String.format(
                  "the member mask 0x%x names a lane whose mask is 0x%x",
                  masks[lane], masks[other]));
        }
      }
    }
  }

  /** The lanes that a collective is about to let go. */
  public void complete(Collective collective, Lanes members) {
    if (collective instanceof Barrier barrier) {
      completeBarrier(barrier, members);
    } else if (collective instanceof WarpCollective warp) {
      long[] masks = registers.row(warp.rows().mask());
      for (int index = 0; index < members.warpCount(); index++) {
        for (int rest = members.warp(index); rest != 0; ) {
          int mask = (int) masks[index * Lanes.WARP + Integer.numberOfTrailingZeros(rest)];
          completeWarp(warp, index * Lanes.WARP, mask, rest & mask);
          rest &= ~mask;
        }
      }
    }
  }

  private void completeBarrier(Barrier barrier, Lanes members) {
    // The warps at a barrier with a thread count have different jobs, and so different code.
    boolean whole = !barrier.isCounted();
    long[] waiters = new long[members.wordCount()];
    int leader = members.first();
    for (int lane = leader; lane >= 0; lane = members.after(lane)) {
      if (!whole && lane / Lanes.WARP != leader / Lanes.WARP) leader = lane;
      if (arrivedAt[lane] != arrivedAt[leader]) {
        throw between(
            Kind.BARRIER_MISUSE,
            lane,
            leader,
            "threads come to a barrier by different instructions");
      }
      if (!whole && program.code()[arrivedAt[lane]].flow() == Flow.WAIT)
        waiters[lane / 64] |= 1L << lane;
    }
    lastBarrierRank = program.ranks()[arrivedAt[leader]];
    if (whole) {
      order.blockBarrier();
    } else {
      order.countedBarrier(members, new Lanes(waiters));
    }
  }

  private void completeWarp(WarpCollective collective, int base, int mask, int members) {
    if (collective.kind() == WarpCollective.Kind.SYNC) {
      order.warpBarrier(base, mask);
      return;
    }
    int leader = base + Integer.numberOfTrailingZeros(members);
    long[] sources = registers.row(collective.rows().source());
    for (int rest = members; rest != 0; rest &= rest - 1) {
      int lane = base + Integer.numberOfTrailingZeros(rest);
      if (arrivedAt[lane] != arrivedAt[leader]) {
        throw between(
            Kind.WARP_MISUSE,
            lane,
            leader,
            "lanes come to a warp operation by different instructions");
      }
      if (collective.kind() == WarpCollective.Kind.SHUFFLE
          && (members >>> (int) sources[lane] & 1) == 0)
        strayShuffles[base / Lanes.WARP] = party(lane);
    }
  }

  /**
   * Refuses a store that lies beyond an aligned barrier at which others of the warp wait. Lanes
   * that merely leave early do not come here.
   */
  public void store(int pc, Lanes lanes, List<LaneGroup> waiting) {
    for (LaneGroup group : waiting) {
      // A lane that is a trip behind in a loop has passed this barrier already.
      if (!program.code()[group.pc()].aligned() || lastBarrierRank >= program.ranks()[group.pc()])
        continue;
      for (int warp = 0; warp < lanes.warpCount(); warp++) {
        if (lanes.warp(warp) != 0 && group.lanes().warp(warp) != 0 && follows(pc, group.pc())) {
          int before = warp * Lanes.WARP - 1;
          throw new LaneFault(
                  Kind.BARRIER_MISUSE,
                  lanes.after(before),
                  "the thread skipped an aligned barrier at which part of its warp waits")
              .against(party(group.lanes().after(before)));
        }
      }
    }
  }

  private boolean follows(int pc, int barrier) {
    return codeAfter.computeIfAbsent(barrier, from -> RunOrder.after(program.code(), from)).get(pc);
  }

  /** Says why no lane can run, if a warp operation is to blame. */
  public @Nullable LaneFault explainDeadlock(List<LaneGroup> waiting, Lanes live) {
    for (LaneGroup group : waiting) {
      Collective collective = program.collectiveAt(group.pc());
      if (collective instanceof Barrier) continue;
      Collective.Rows rows = collective.rows();
      int lane = group.lanes().first();
      long mask = rows == null ? -1 : registers.row(rows.mask())[lane];
      for (int named = (int) mask & live.warp(lane / Lanes.WARP); named != 0; named &= named - 1) {
        int other = (lane & -Lanes.WARP) + Integer.numberOfTrailingZeros(named);
        if (arrivedAt[other] != group.pc()
            || (rows != null && registers.row(rows.mask())[other] != mask)) {
          return between(
              Kind.WARP_MISUSE,
              lane,
              other,
              "a lane that this warp operation needs waits at another, or with another mask");
        }
      }
    }
    return null;
  }

  /** Blames an unset value on the warp's shuffle from an absent lane, if there was one. */
  public LaneFault explain(LaneFault fault) {
    LaneFault.Party shuffle = strayShuffles[fault.lane / Lanes.WARP];
    if (fault.kind != Kind.UNSET_VALUE || shuffle == null) return fault;
    return new LaneFault(
            Kind.WARP_MISUSE,
            fault.lane,
            "an unset value is used after a shuffle from a lane that had exited or was not in the mask")
        .against(shuffle);
  }

  private LaneFault between(Kind kind, int lane, int other, String problem) {
    return new LaneFault(kind, lane, problem).at(arrivedAt[lane]).against(party(other));
  }

  private LaneFault.Party party(int lane) {
    return new LaneFault.Party(block, lane, arrivedAt[lane], Action.NONE);
  }
}
