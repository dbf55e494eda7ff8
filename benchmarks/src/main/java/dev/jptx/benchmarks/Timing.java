package dev.jptx.benchmarks;

import dev.jptx.Device;
import dev.jptx.benchmarks.Benchmark.Launch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Times a benchmark's variants on the same arrays. They take turns, so that a change of clock speed
 * meets all alike, and each turn queues many launches, so that the wait at its end hardly counts.
 */
final class Timing {
  private static final double NANOS_PER_TURN = 25e6;
  private static final int MOST_LAUNCHES_PER_TURN = 500;
  private static final int FEWEST_TURNS = 3;

  private final Variant variant;
  private final Device device;
  private final Runnable launcher;
  private final int launchesPerTurn;
  private final List<Double> turns = new ArrayList<>();

  private Timing(Variant variant, Device device, Runnable launcher) {
    this.variant = variant;
    this.device = device;
    this.launcher = launcher;
    nanosPerLaunch(1); // The driver compiles the PTX.
    launchesPerTurn =
        (int) Math.min(1 + NANOS_PER_TURN / nanosPerLaunch(1), MOST_LAUNCHES_PER_TURN);
  }

  /** The median microseconds of a launch, over the turns after a fifth of them as a warm-up. */
  static Map<Variant, Double> of(Benchmark benchmark, Bench bench, Size size, Duration budget) {
    try (Inputs inputs = new Inputs(bench.device)) {
      Launch launch = benchmark.prepare(size, inputs);
      List<Timing> timings = new ArrayList<>();
      for (Variant variant : Variant.values()) {
        timings.add(new Timing(variant, bench.device, bench.launcher(benchmark, variant, launch)));
      }
      long start = System.nanoTime();
      for (int turn = 0;
          turn < FEWEST_TURNS || System.nanoTime() - start < budget.toNanos();
          turn++) {
        timings.forEach(Timing::takeTurn);
        Collections.rotate(timings, 1);
      }
      return timings.stream().collect(Collectors.toMap(t -> t.variant, Timing::medianMicros));
    }
  }

  private void takeTurn() {
    turns.add(nanosPerLaunch(launchesPerTurn));
  }

  private double medianMicros() {
    List<Double> warm = turns.stream().skip(turns.size() / 5).sorted().toList();
    return warm.get(warm.size() / 2) / 1000;
  }

  private double nanosPerLaunch(int launches) {
    long start = System.nanoTime();
    for (int i = 0; i < launches; i++) {
      launcher.run();
    }
    device.synchronize();
    return (double) (System.nanoTime() - start) / launches;
  }
}
