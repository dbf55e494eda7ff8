package dev.jptx.simulator.async;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.steps.RegisterFile;

/**
 * {@code test_wait}, and {@code try_wait}, which gives up only when the cluster is idle. So a
 * profile counts a wait once, however long it takes.
 */
public final class MbarrierWait extends Wait {
  private final Access.Target target;
  private final int parity;
  private final int completed;
  private final boolean suspends;

  /** The lowest bit of {@code parity} names the phase, and {@code completed} gets the answer. */
  public MbarrierWait(Access.Target target, int parity, int completed, boolean suspends) {
    super(target.row(), parity);
    this.target = target;
    this.parity = parity;
    this.completed = completed;
    this.suspends = suspends;
  }

  @Override
  void run(AsyncContext context, AsyncState block, Lanes lanes) {
    RegisterFile registers = context.registers;
    long[] addresses = registers.require(target.row(), lanes, "the address");
    long[] parities = registers.require(parity, lanes, "the phase");
    for (Lanes rest = lanes; !rest.isEmpty(); ) {
      int first = rest.first();
      Lanes alike =
          registers.holding(
              parity, parities[first], registers.holding(target.row(), addresses[first], rest));
      attempt(context, alike, parities[first] & 1);
      rest = rest.minus(alike);
    }
  }

  private void attempt(AsyncContext context, Lanes lanes, long phaseParity) {
    int first = lanes.first();
    Mbarrier barrier =
        Mbarrier.at(context, target, target.addressOf(context.registers, first), first);
    if (!barrier.owner.equals(context.block()))
      throw new LaneFault(
          Kind.BAD_ADDRESS, first, "a thread cannot wait on another block's mbarrier");
    boolean over = barrier.hasCompleted(context, first, phaseParity);
    context.registers.fill(completed, lanes, over ? 1 : 0);
    context.registers.fill(destination, lanes, !over && suspends && !context.isIdle() ? 1 : 0);
    AsyncChecker checker = context.asyncChecker();
    if (!over) {
      stall(context, first, barrier);
    } else if (checker != null) {
      checker.pass(barrier, lanes, target.order());
    }
  }
}
