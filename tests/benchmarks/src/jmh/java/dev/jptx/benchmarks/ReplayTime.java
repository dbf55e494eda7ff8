package dev.jptx.benchmarks;

import dev.jptx.Device;
import dev.jptx.FloatArray;
import dev.jptx.GpuGraph;
import dev.jptx.Grid;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Queues 500 launches, each on weights of its own, and a graph of them. The driver is {@link
 * LaunchTime}'s, so this leaves out what a graph saves inside a real one.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class ReplayTime {
  private static final int N = 4096;

  private final Device device = Device.cuda();
  private final TwinsLauncher twins = new TwinsLauncher(device);
  private final Grid grid = Grid.covering(N);
  private final List<FloatArray> weights =
      Stream.generate(() -> device.floats(N)).limit(500).toList();
  private final FloatArray y = device.floats(N);
  private final GpuGraph graph = device.defaultStream().capture(this::launches);

  @Benchmark
  public void launches() {
    for (FloatArray x : weights) {
      twins.saxpy(grid, N, 1.7f, x, y);
    }
  }

  @Benchmark
  public void replay() {
    graph.launch();
  }

  @TearDown
  public void close() {
    device.close();
  }
}
