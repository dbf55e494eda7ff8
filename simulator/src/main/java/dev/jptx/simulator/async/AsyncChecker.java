package dev.jptx.simulator.async;

import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.syntax.Space;

/** The sanitizer, as asynchronous work sees it. */
public interface AsyncChecker {
  /**
   * An asynchronous operation. Like a thread, it is ordered after what preceded its start, and only
   * a wait for it is ordered after it.
   */
  record Operation(int channel, long key, long time) {}

  /** The channels of a thread's operations. Those of one channel complete in order. */
  int PRODUCTS = 0;

  int STORE_READS = 1;
  int STORE_WRITES = 2;

  /** Each mbarrier of the cluster has a channel from here up, for the copies that it tracks. */
  int FIRST_MBARRIER = 3;

  Operation start(int channel, int lane);

  /** Checks and records an access, when its operation starts. */
  void access(Operation operation, Page page, int offset, int bytes, boolean writes);

  /** Whether two lanes are ordered after the same things, so that a check of one serves both. */
  boolean areOrderedAlike(int lane, int other);

  void complete(Operation operation, Lanes waiters);

  /** Orders the operation before whoever sees the barrier's current phase complete. */
  void complete(Operation operation, PhasedBarrier barrier);

  void initialize(PhasedBarrier barrier, Page page, int offset, int lane);

  /** Checks that the mbarrier's initialization precedes the lane. */
  void use(PhasedBarrier barrier, Page page, int offset, int lane);

  /** Comes before an arrival at an mbarrier of the block of that rank is counted. */
  void arrive(PhasedBarrier barrier, int rank, int lane, MemoryOrder order);

  /** Comes before arrivals at the barrier of the cluster are counted. */
  void arrive(PhasedBarrier barrier, Lanes lanes, MemoryOrder order);

  /** The lanes have seen that the barrier's last phase is complete. */
  void pass(PhasedBarrier barrier, Lanes lanes, MemoryOrder order);

  /** {@code fence.proxy.async}, for shared or global memory. */
  void proxyFence(Lanes lanes, Space space);
}
