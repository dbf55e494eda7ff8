package dev.jptx.simulator.async;

import dev.jptx.simulator.async.AsyncChecker.Operation;
import dev.jptx.simulator.steps.Lanes;
import java.util.Queue;

/** {@code wgmma.fence}, {@code wgmma.commit_group} and {@code wgmma.wait_group}. */
public final class ProductGroups extends AsyncStep {
  /** Which of them it is. */
  public enum Action {
    FENCE,
    COMMIT,
    WAIT
  }

  private final Action action;
  private final int leftPending;

  public ProductGroups(Action action, int leftPending) {
    this.action = action;
    this.leftPending = leftPending;
  }

  @Override
  void run(AsyncContext context, AsyncState block, Lanes lanes) {
    for (Lanes threads : WholeWarpgroup.split(lanes)) {
      Products.Warpgroup warpgroup = block.products.warpgroupOf(threads.first());
      switch (action) {
        case FENCE -> warpgroup.fences++;
        case COMMIT -> warpgroup.committed++;
        case WAIT -> await(context, warpgroup, threads);
      }
    }
  }

  /** Any one thread may then release the tiles for its whole warpgroup, as CUTLASS does. */
  private void await(AsyncContext context, Products.Warpgroup warpgroup, Lanes threads) {
    Queue<Product> inFlight = warpgroup.inFlight;
    AsyncChecker checker = context.asyncChecker();
    Product last = null;
    while (!inFlight.isEmpty() && inFlight.element().group < warpgroup.committed - leftPending) {
      last = inFlight.remove();
      last.compute(context.registers);
      last.awaited = true;
    }
    if (last == null || checker == null) return;
    for (Operation operation : last.operations) checker.complete(operation, threads);
  }
}
