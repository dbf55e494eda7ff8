package dev.jptx.simulator.async;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.steps.Lanes;

/** The instructions that change an mbarrier, lane after lane. An arrival's result is the state. */
public final class MbarrierUpdate extends AsyncStep {
  /** What is done with the count. */
  public enum Change {
    INITIALIZE,
    INVALIDATE,
    EXPECT_BYTES,
    COMPLETE_BYTES,
    ARRIVE,
    /** Arrives, and lowers the count of later phases. */
    DROP,
    /** Orders like an arrival, and counts as none. */
    RELEASE
  }

  private final Change change;
  private final Access.Target target;
  private final int count;

  public MbarrierUpdate(Change change, Access.Target target, int count) {
    super(target.row(), count);
    this.change = change;
    this.target = target;
    this.count = count;
  }

  @Override
  void run(AsyncContext context, AsyncState block, Lanes lanes) {
    context.registers.require(target.row(), lanes, "the address");
    long[] counts = context.registers.require(count, lanes, "the count");
    int least = change == Change.EXPECT_BYTES || change == Change.COMPLETE_BYTES ? 0 : 1;
    context.noteChange();
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
      if (counts[lane] < least || counts[lane] > Mbarrier.MAX_COUNT) {
        throw new LaneFault(
            Kind.BAD_OPERAND,
            lane,
            "an mbarrier takes a count from %s to %s, not %s"
                .formatted(least, Mbarrier.MAX_COUNT, counts[lane]));
      }
      switch (change) {
        case INITIALIZE -> Mbarrier.initialize(context, target, lane, (int) counts[lane]);
        case INVALIDATE -> Mbarrier.invalidate(context, target, lane);
        default -> update(context, lane, (int) counts[lane]);
      }
    }
  }

  private void update(AsyncContext context, int lane, int amount) {
    Mbarrier barrier =
        Mbarrier.at(context, target, target.addressOf(context.registers, lane), lane);
    // Another block's barrier gives no state.
    context.registers.put(
        destination, lane, barrier.state(), barrier.owner.equals(context.block()));
    if (change == Change.DROP) barrier.drop(amount);
    switch (change) {
      case EXPECT_BYTES -> barrier.expectBytes(amount, lane);
      case COMPLETE_BYTES -> barrier.expectBytes(-amount, lane);
      default ->
          barrier.arrive(context, lane, change == Change.RELEASE ? 0 : amount, target.order());
    }
  }
}
