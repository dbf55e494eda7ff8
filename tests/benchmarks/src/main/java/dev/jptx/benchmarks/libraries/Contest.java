package dev.jptx.benchmarks.libraries;

import dev.jptx.Device;
import dev.jptx.benchmarks.measure.Turns;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The seconds of our work, and of a rival's.
 *
 * @param theirs NaN if there is no rival
 */
record Contest(double ours, double theirs) {
  static Contest of(Device device, Duration budget, Runnable ours, @Nullable Runnable rival) {
    double[] seconds =
        Turns.time(device, budget, rival == null ? List.of(ours) : List.of(ours, rival));
    return new Contest(seconds[0], rival == null ? Double.NaN : seconds[1]);
  }

  /** The columns for our rate, the rival's, and ours as a share of theirs. */
  String rates(double amount) {
    return "%12.1f".formatted(amount / ours)
        + (Double.isNaN(theirs)
            ? "%12s%8s".formatted("-", "-")
            : "%12.1f%7.0f%%".formatted(amount / theirs, 100 * theirs / ours));
  }
}
