package dev.jptx.simulator.async;

import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.syntax.Space;

/** {@code fence.proxy.async}, which only the sanitizer heeds. */
public final class ProxyFence extends AsyncStep {
  private final Space space;

  public ProxyFence(Space space) {
    this.space = space;
  }

  @Override
  void run(AsyncContext context, AsyncState block, Lanes lanes) {
    AsyncChecker checker = context.asyncChecker();
    if (checker != null) checker.proxyFence(lanes, space);
  }
}
