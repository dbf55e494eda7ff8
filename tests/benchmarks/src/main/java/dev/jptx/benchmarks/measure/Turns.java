package dev.jptx.benchmarks.measure;

import dev.jptx.Device;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Times rivals on a device's default stream. They take turns, so that a change of clock speed
 * affects all alike, and each turn repeats its work, so that the wait at its end hardly counts.
 */
public final class Turns {
  private static final double SECONDS_PER_TURN = 0.025;
  private static final int MOST_REPEATS = 500;

  private final Device device;
  private final Runnable work;
  private final int repeats;
  private final List<Double> times = new ArrayList<>();

  private Turns(Device device, Runnable work) {
    this.device = device;
    this.work = work;
    secondsEach(1); // The driver compiles the PTX.
    repeats = (int) Math.min(1 + SECONDS_PER_TURN / secondsEach(1), MOST_REPEATS);
  }

  /** The median seconds of each, over the turns after a fifth of them as a warm-up. */
  public static double[] time(Device device, Duration budget, List<Runnable> rivals) {
    List<Turns> all = rivals.stream().map(work -> new Turns(device, work)).toList();
    List<Turns> order = new ArrayList<>(all);
    long start = System.nanoTime();
    do {
      order.forEach(one -> one.times.add(one.secondsEach(one.repeats)));
      Collections.rotate(order, 1);
    } while (System.nanoTime() - start < budget.toNanos());
    return all.stream().mapToDouble(Turns::median).toArray();
  }

  private double median() {
    List<Double> warm = times.stream().skip(times.size() / 5).sorted().toList();
    return warm.get(warm.size() / 2);
  }

  private double secondsEach(int count) {
    long start = System.nanoTime();
    for (int i = 0; i < count; i++) {
      work.run();
    }
    device.defaultStream().synchronize();
    return (System.nanoTime() - start) / 1e9 / count;
  }
}
