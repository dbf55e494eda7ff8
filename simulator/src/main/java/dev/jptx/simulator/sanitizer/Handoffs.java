package dev.jptx.simulator.sanitizer;

import static dev.jptx.simulator.sanitizer.VectorClock.NOTHING;
import static dev.jptx.simulator.sanitizer.VectorClock.joinInto;
import static dev.jptx.simulator.sanitizer.VectorClock.joinOf;

import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.program.GridShape;
import dev.jptx.simulator.steps.Lanes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The clocks that a block's threads release and acquire through memory, at one scope. */
final class Handoffs {
  /** Beyond so many in a block, a place's order counts for all addresses, which can hide a race. */
  static final int MAX_PLACES = 1 << 16;

  /** Each thread's clock, to which an acquire adds. All scopes share these. */
  private final VectorClock[] known;

  /** What a thread's relaxed reads have seen, which its next fence acquires. */
  private final VectorClock[] observed;

  /** A thread's clock at its last fence, which its relaxed writes release. */
  private final VectorClock[] fenced;

  /** The clocks at the {@code fence.sc} that precede a thread, its own and others'. */
  private final VectorClock[] fencedInBlock;

  /** What the relaxed reads that barriers order before a thread have seen. */
  private final VectorClock[] observedInBlock;

  /** By thread and address: a release carries over to the thread's later writes there. */
  private final Map<Long, VectorClock> releases = new HashMap<>();

  /** By thread and address: an acquire also takes what the thread's earlier reads saw there. */
  private final Map<Long, VectorClock> relaxedReads = new HashMap<>();

  private boolean hasFences;

  Handoffs(VectorClock[] known) {
    this.known = known;
    observed = new VectorClock[known.length];
    fenced = new VectorClock[known.length];
    fencedInBlock = new VectorClock[known.length];
    observedInBlock = new VectorClock[known.length];
  }

  void start() {
    Arrays.fill(observed, NOTHING);
    Arrays.fill(fenced, NOTHING);
    Arrays.fill(fencedInBlock, NOTHING);
    Arrays.fill(observedInBlock, NOTHING);
    releases.clear();
    relaxedReads.clear();
    hasFences = false;
  }

  void observe(Lanes lanes, VectorClock released) {
    joinInto(observed, lanes, released);
  }

  VectorClock observed(Lanes lanes) {
    return joinOf(observed, lanes);
  }

  VectorClock fenced(int lane) {
    return fenced[lane].join(fencedInBlock[lane]);
  }

  /** What the lanes' last fences have released. */
  VectorClock fenced(Lanes lanes) {
    return joinOf(fenced, lanes).join(joinOf(fencedInBlock, lanes));
  }

  /**
   * All {@code fence.sc} have one order, which cannot contradict causality. So such a fence pairs
   * with another thread's relaxed access if a barrier lies between them.
   */
  void share(Lanes members, Lanes waiters) {
    if (hasFences) joinInto(fencedInBlock, waiters, joinOf(fencedInBlock, members));
    if (!relaxedReads.isEmpty())
      joinInto(observedInBlock, waiters, observed(members).join(joinOf(observedInBlock, members)));
  }

  void acquireAtFence(int lane, MemoryOrder order) {
    if (order.acquires()) {
      known[lane] = known[lane].join(observed[lane]);
      observed[lane] = NOTHING;
    }
    if (order.isSequential()) known[lane] = known[lane].join(observedInBlock[lane]);
  }

  void releaseAtFence(int lane, MemoryOrder order, VectorClock past) {
    fenced[lane] = past;
    if (order.isSequential()) {
      fencedInBlock[lane] = fencedInBlock[lane].join(past);
      hasFences = true;
    }
  }

  /** An ordered read of a location at which {@code released} was left. */
  void read(int lane, long address, MemoryOrder order, VectorClock released) {
    if (order.acquires()) {
      known[lane] = known[lane].join(released).join(at(relaxedReads, lane, address));
    } else if (!released.equals(NOTHING)) {
      observed[lane] = observed[lane].join(released);
      if (relaxedReads.size() < MAX_PLACES) {
        relaxedReads.merge(place(lane, address), released, VectorClock::join);
      } else {
        known[lane] = known[lane].join(released);
      }
    }
  }

  /** What an ordered write leaves at its location. Only a release needs the thread's past. */
  VectorClock write(int lane, long address, MemoryOrder order, VectorClock past) {
    if (!order.releases()) return fenced(lane).join(at(releases, lane, address));
    if (releases.size() < MAX_PLACES) {
      releases.put(place(lane, address), past);
    } else {
      fenced[lane] = past;
    }
    return past;
  }

  private static VectorClock at(Map<Long, VectorClock> clocks, int lane, long address) {
    return clocks.isEmpty() ? NOTHING : clocks.getOrDefault(place(lane, address), NOTHING);
  }

  private static long place(int lane, long address) {
    return address * GridShape.MAX_THREADS + lane;
  }
}
