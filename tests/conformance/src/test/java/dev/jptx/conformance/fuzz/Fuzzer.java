package dev.jptx.conformance.fuzz;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tries one damaged input for each seed. {@code -Djptx.test.fuzz=N} makes N times as many, and
 * {@code -Djptx.test.seed} gives the first.
 */
final class Fuzzer {
  /** The outcome for an input that an earlier seed gave, which does not count. */
  static final String REPEATED = "repeated";

  private static final int FACTOR = Integer.getInteger("jptx.test.fuzz", 1);
  private static final long FIRST_SEED = Long.getLong("jptx.test.seed", 0);

  /** Damage can make a kernel loop for ever. Then an interrupt must stop it. */
  private static final int MILLIS_TO_INTERRUPT = 200;

  private static final int MINUTES_TO_HANG = 1;

  /** Gives a word for how it went. Anything that it throws is a fault. */
  interface Attempt {
    String run(SplittableRandom random) throws Exception;
  }

  private final Map<String, Integer> outcomes = new TreeMap<>();

  /** One example for each place where something was thrown. */
  private final Map<String, String> faults = new TreeMap<>();

  private volatile Thread worker;

  private Fuzzer() {}

  /** Asserts that no attempt fails, and that each of those outcomes occurs. */
  static void run(String what, int count, List<String> expected, Attempt attempt)
      throws InterruptedException {
    Fuzzer fuzzer = new Fuzzer();
    ExecutorService executor = Executors.newSingleThreadExecutor(fuzzer::newWorker);
    long seed = FIRST_SEED;
    try {
      for (; fuzzer.inputs() < (long) count * FACTOR; seed++) {
        SplittableRandom random = new SplittableRandom(seed);
        fuzzer.await(seed, executor.submit(() -> attempt.run(random)));
      }
    } finally {
      executor.shutdownNow();
    }
    System.err.printf(
        "%s inputs of damaged %s, from seeds %s to %s: %s%n",
        fuzzer.inputs(), what, FIRST_SEED, seed - 1, fuzzer.outcomes);
    assertThat(String.join("\n", fuzzer.faults.values())).isEmpty();
    assertThat(fuzzer.outcomes.keySet()).containsAll(expected);
  }

  private long inputs() {
    return outcomes.values().stream().mapToLong(count -> count).sum();
  }

  private Thread newWorker(Runnable task) {
    worker = new Thread(task, "fuzzer");
    worker.setDaemon(true);
    return worker;
  }

  private void await(long seed, Future<String> attempt) throws InterruptedException {
    long patience = MINUTES.toMillis(MINUTES_TO_HANG);
    for (long waited = 0; waited < patience; waited += MILLIS_TO_INTERRUPT) {
      try {
        String outcome = attempt.get(MILLIS_TO_INTERRUPT, MILLISECONDS);
        if (!outcome.equals(REPEATED)) {
          outcomes.merge(outcome, 1, Integer::sum);
        }
        return;
      } catch (ExecutionException failed) {
        Throwable root = failed;
        while (root.getCause() != null) {
          root = root.getCause();
        }
        String place = top(root.getStackTrace());
        String fault = "seed %s: %.300s%s".formatted(seed, root, place);
        if (faults.putIfAbsent(place, fault) == null) {
          System.err.println(fault); // A long run shows it at once.
        }
        outcomes.merge("fault", 1, Integer::sum);
        return;
      } catch (TimeoutException stillRunning) {
        if (Arrays.stream(worker.getStackTrace()).anyMatch(Fuzzer::runsKernel)) {
          worker.interrupt();
        }
      }
    }
    throw new AssertionError("seed " + seed + " hangs" + top(worker.getStackTrace()));
  }

  private static boolean runsKernel(StackTraceElement frame) {
    return frame.getClassName().equals("dev.jptx.simulator.execution.GridRun")
        && frame.getMethodName().equals("complete");
  }

  private static String top(StackTraceElement[] frames) {
    return Stream.concat(
            Arrays.stream(frames).limit(1),
            Arrays.stream(frames)
                .skip(1)
                .filter(frame -> frame.getClassName().startsWith("dev.jptx."))
                .limit(2))
        .map(frame -> "\n    at " + frame)
        .collect(Collectors.joining());
  }

  /** Asserts that jptx threw it on purpose, with words of its own. */
  static void requireClear(RuntimeException thrown) {
    boolean deliberate =
        thrown.getStackTrace().length > 0
            && thrown.getStackTrace()[0].getClassName().startsWith("dev.jptx.");
    boolean accident =
        thrown instanceof NullPointerException
            || thrown instanceof IndexOutOfBoundsException
            || thrown instanceof ClassCastException
            || thrown instanceof ArithmeticException
            || thrown instanceof NegativeArraySizeException;
    if (!deliberate || accident || thrown.getMessage() == null) {
      throw thrown;
    }
  }
}
