package dev.jptx.benchmarks;

import dev.jptx.Device;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The median seconds of our work on the default stream, and of a rival's. They take turns.
 *
 * @param theirs NaN if there is no rival
 */
record Contest(double ours, double theirs) {
  private static final int FEWEST_TURNS = 3;

  /** A turn does the work {@code repeats} times before it waits. */
  static Contest of(
      Device device, Duration budget, int repeats, Runnable ours, @Nullable Runnable rival) {
    List<Double> ourTurns = new ArrayList<>();
    List<Double> theirTurns = new ArrayList<>();
    long end = System.nanoTime() + budget.toNanos();
    while (ourTurns.size() < FEWEST_TURNS || System.nanoTime() - end < 0) {
      ourTurns.add(seconds(device, repeats, ours));
      theirTurns.add(rival == null ? Double.NaN : seconds(device, repeats, rival));
    }
    return new Contest(median(ourTurns), median(theirTurns));
  }

  /** The columns for our rate, the rival's, and ours as a share of theirs. */
  String rates(double amount) {
    return "%12.1f".formatted(amount / ours)
        + (Double.isNaN(theirs)
            ? "%12s%8s".formatted("-", "-")
            : "%12.1f%7.0f%%".formatted(amount / theirs, 100 * theirs / ours));
  }

  private static double seconds(Device device, int repeats, Runnable work) {
    long start = System.nanoTime();
    for (int i = 0; i < repeats; i++) {
      work.run();
    }
    device.defaultStream().synchronize();
    return (System.nanoTime() - start) / 1e9 / repeats;
  }

  private static double median(List<Double> turns) {
    return turns.stream().sorted().toList().get(turns.size() / 2);
  }
}
