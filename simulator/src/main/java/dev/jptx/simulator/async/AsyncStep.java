package dev.jptx.simulator.async;

import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.steps.Step;
import dev.jptx.simulator.steps.StepContext;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A step that uses its block's {@link AsyncState}. */
public abstract class AsyncStep extends Step {
  AsyncStep(int... inputs) {
    super(inputs);
  }

  abstract void run(AsyncContext context, AsyncState block, Lanes lanes);

  @Override
  public final void run(StepContext context, Lanes lanes) {
    AsyncContext worker = (AsyncContext) context;
    run(worker, worker.block(), lanes);
  }

  static int[] rows(int[] some, int... others) {
    return IntStream.concat(Arrays.stream(some), Arrays.stream(others)).toArray();
  }
}
