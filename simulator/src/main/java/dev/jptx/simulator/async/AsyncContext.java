package dev.jptx.simulator.async;

import dev.jptx.simulator.memory.VariableLayout;
import dev.jptx.simulator.steps.RegisterFile;
import dev.jptx.simulator.steps.StepContext;
import org.jspecify.annotations.Nullable;

/** What an {@link AsyncStep} needs from the worker that runs it. */
public abstract class AsyncContext extends StepContext {
  protected AsyncContext(RegisterFile registers) {
    super(registers);
  }

  public abstract AsyncState block();

  public abstract VariableLayout layout();

  /** Null unless the launch is sanitized. */
  public abstract @Nullable AsyncChecker asyncChecker();

  /** Whether the cluster has stopped making progress, so that a {@code try_wait} should give up. */
  public abstract boolean isIdle();

  /** Counts a bulk copy's global sectors, if the launch is profiled. */
  public abstract void profileBulk(boolean writes, long sectors);
}
