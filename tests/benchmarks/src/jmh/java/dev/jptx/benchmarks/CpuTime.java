package dev.jptx.benchmarks;

import dev.jptx.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.IterationType;

/**
 * {@code Device.cpu()} beside the JDK's parallel code. A program has many loops, which share the
 * JIT's profiles of the library's code. So all {@link CpuWorkloads} run in one JVM, and take turns
 * by iteration. JMH's mean over those says nothing; {@link #rows} tells them apart.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 2 * CpuTime.TURNS, time = 160, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3 * CpuTime.TURNS, time = 160, timeUnit = TimeUnit.MILLISECONDS)
public class CpuTime {
  /** Both sides of each workload, in both sizes. */
  static final int TURNS = 2 * 12 * 2;

  private static final List<Integer> SIZES = List.of(1_000, 4_000_000);

  /** The median times of one workload. */
  record Times(String label, double nanos, double rivalNanos) {}

  private final Device device = Device.cpu();
  private final List<Supplier<Object>> turns = new ArrayList<>();
  private Supplier<Object> current = Object::new;
  private int warmups;
  private int measurements;

  @Setup
  public void create() {
    for (int size : SIZES) {
      CpuWorkloads workloads = new CpuWorkloads(device, size);
      for (CpuWorkloads.Row row : CpuWorkloads.Row.values()) {
        turns.add(() -> row.ours.apply(workloads));
        turns.add(() -> row.theirs.apply(workloads));
      }
    }
    if (turns.size() != TURNS) {
      throw new IllegalStateException("TURNS must be " + turns.size());
    }
  }

  @Setup(Level.Iteration)
  public void takeTurn(IterationParams iteration) {
    int turn = iteration.getType() == IterationType.WARMUP ? warmups++ : measurements++;
    current = turns.get(turn % TURNS);
  }

  @Benchmark
  public Object all() {
    return current.get();
  }

  @TearDown
  public void close() {
    device.close();
  }

  /** Leaves out the workloads that got no turn, if the command line asked for few iterations. */
  static List<Times> rows(RunResult result) {
    List<Times> rows = new ArrayList<>();
    for (int size : SIZES) {
      for (CpuWorkloads.Row row : CpuWorkloads.Row.values()) {
        int turn = 2 * rows.size();
        if (turn + 1 < result.getParams().getMeasurement().getCount()) {
          rows.add(
              new Times(row.label + ", " + size, median(result, turn), median(result, turn + 1)));
        }
      }
    }
    return rows;
  }

  private static double median(RunResult result, int turn) {
    List<Double> times = new ArrayList<>();
    for (var fork : result.getBenchmarkResults()) {
      var iterations = List.copyOf(fork.getIterationResults());
      for (int i = turn; i < iterations.size(); i += TURNS) {
        times.add(iterations.get(i).getPrimaryResult().getScore());
      }
    }
    times.sort(null);
    return times.get(times.size() / 2);
  }
}
