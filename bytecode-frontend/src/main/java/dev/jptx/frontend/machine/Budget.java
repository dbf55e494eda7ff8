package dev.jptx.frontend.machine;

import dev.jptx.ir.IrKernel;

/** Stops a kernel whose inlining explodes. A step is about one bytecode or IR instruction. */
public final class Budget {
  private static final int MOST_STEPS = 2_000_000;

  /** A kernel that takes more is tried again, with more care for its size. */
  private static final int MOST_STEPS_AT_FIRST = 500_000;

  private static final int DEEPEST_CALLS = 500;

  /** Ends the whole translation, which a {@link Refusal} does not. */
  public static final class Exhausted extends RuntimeException {
    private static final long serialVersionUID = 1;

    Exhausted(String limit) {
      super(limit, null, false, false);
    }
  }

  private final IrKernel kernel;
  private int steps;

  private final int mostSteps;

  Budget(IrKernel kernel, boolean isLastTry) {
    this.kernel = kernel;
    this.mostSteps = isLastTry ? MOST_STEPS : MOST_STEPS_AT_FIRST;
  }

  public void spend(int count) {
    steps += count;
    if (isExhausted()) {
      throw new Exhausted(MOST_STEPS + " instructions");
    }
  }

  public boolean isExhausted() {
    return spent() > mostSteps;
  }

  public int spent() {
    return steps + kernel.valueCount();
  }

  public void checkDepth(int calls) {
    if (calls > DEEPEST_CALLS) {
      throw new Exhausted(DEEPEST_CALLS + " nested calls");
    }
  }
}
