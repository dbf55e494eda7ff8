package dev.jptx.simulator.async;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.steps.Lanes;
import java.util.Arrays;

/** {@code barrier.cluster}, which waits for all the cluster's threads that have not exited. */
public final class ClusterBarrier extends PhasedBarrier {
  /** By rank. */
  private final Lanes[] live;

  /** The live lanes that have not arrived in this phase. */
  private final Lanes[] missing;

  /** The lanes that have arrived and not yet waited. */
  private final Lanes[] arrived;

  ClusterBarrier(int blocks, Lanes threads) {
    live = new Lanes[blocks];
    Arrays.fill(live, threads);
    missing = live.clone();
    arrived = new Lanes[blocks];
    Arrays.fill(arrived, threads.minus(threads));
  }

  void exit(AsyncContext context, int rank, Lanes lanes) {
    live[rank] = live[rank].minus(lanes);
    count(context, rank, lanes, MemoryOrder.RELEASE);
  }

  private void count(AsyncContext context, int rank, Lanes lanes, MemoryOrder order) {
    AsyncChecker checker = context.asyncChecker();
    if (checker != null) checker.arrive(this, lanes, order);
    context.noteChange();
    missing[rank] = missing[rank].minus(lanes);
    if (missingThreads() > 0) return;
    phase++;
    System.arraycopy(live, 0, missing, 0, live.length);
  }

  private int missingThreads() {
    return Arrays.stream(missing).mapToInt(Lanes::count).sum();
  }

  @Override
  public String describe() {
    return "the cluster's barrier, which lacks " + missingThreads() + " threads";
  }

  private static void refuse(Lanes lanes, String problem) {
    if (!lanes.isEmpty()) throw new LaneFault(Kind.BARRIER_MISUSE, lanes.first(), problem);
  }

  /** {@code barrier.cluster.arrive}. */
  public static final class Arrive extends AsyncStep {
    private final MemoryOrder order;

    public Arrive(MemoryOrder order) {
      this.order = order;
    }

    @Override
    void run(AsyncContext context, AsyncState block, Lanes lanes) {
      ClusterBarrier barrier = block.clusterBarrier;
      refuse(
          lanes.minus(barrier.missing[block.rank]),
          "the thread arrives twice in one phase of the cluster's barrier");
      barrier.arrived[block.rank] = barrier.arrived[block.rank].plus(lanes);
      barrier.count(context, block.rank, lanes, order);
    }
  }

  /** {@code barrier.cluster.wait}. */
  public static final class Await extends Wait {
    @Override
    void run(AsyncContext context, AsyncState block, Lanes lanes) {
      ClusterBarrier barrier = block.clusterBarrier;
      refuse(
          lanes.minus(barrier.arrived[block.rank]),
          "the thread waits at the cluster's barrier without having arrived");
      Lanes early = lanes.minus(barrier.missing[block.rank]);
      Lanes passing = lanes.minus(early);
      context.registers.fill(destination, early, 1);
      context.registers.fill(destination, passing, 0);
      barrier.arrived[block.rank] = barrier.arrived[block.rank].minus(passing);
      if (!early.isEmpty()) stall(context, early.first(), barrier);
      AsyncChecker checker = context.asyncChecker();
      if (checker != null) checker.pass(barrier, passing, MemoryOrder.ACQUIRE);
    }
  }
}
