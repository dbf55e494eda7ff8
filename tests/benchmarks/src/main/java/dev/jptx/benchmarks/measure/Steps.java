package dev.jptx.benchmarks.measure;

import java.util.List;
import java.util.stream.Stream;

/** Runs checks that throw if a result is wrong. */
public final class Steps {
  private static final int FRAMES_SHOWN = 6;

  private Steps() {}

  /** Runs every step, even after one has failed, and returns whether all passed. */
  public static boolean allPass(List<Runnable> steps) {
    boolean passed = true;
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (RuntimeException | LinkageError | AssertionError e) {
        System.out.println("FAILED  " + e);
        Stream.of(e.getStackTrace())
            .limit(FRAMES_SHOWN)
            .forEach(frame -> System.out.println("    at " + frame));
        passed = false;
      }
    }
    return passed;
  }
}
