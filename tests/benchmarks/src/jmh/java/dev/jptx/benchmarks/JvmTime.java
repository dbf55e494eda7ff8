package dev.jptx.benchmarks;

import dev.jptx.Device;
import dev.jptx.FloatArray;
import dev.jptx.Grid;
import dev.jptx.benchmarks.measure.Inputs;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** {@code Device.jvm()} beside parallel streams, for a short kernel and a long one. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class JvmTime {
  private int side = 256;
  private int n = 1 << 22;

  private final float[] a = Inputs.fractions(n, 1);
  private final float[] b = Inputs.fractions(n, 2);
  private final float[] c = new float[n];

  private final Device device = Device.jvm();
  private final TwinsLauncher twins = new TwinsLauncher(device);
  private final FloatArray deviceA = device.floats(a);
  private final FloatArray deviceB = device.floats(b);
  private final FloatArray deviceC = device.floats(c);

  @Benchmark
  public void saxpy() {
    twins.saxpy(Grid.covering(n), n, 1.7f, deviceA, deviceC);
    device.synchronize();
  }

  @Benchmark
  public void saxpyStream() {
    float[] x = a;
    float[] y = c;
    IntStream.range(0, n).parallel().forEach(i -> y[i] = Math.fma(1.7f, x[i], y[i]));
  }

  @Benchmark
  public void matmulNaive() {
    twins.matmulNaive(Grid.covering(side, side), side, deviceA, deviceB, deviceC);
    device.synchronize();
  }

  @Benchmark
  public void matmulNaiveStream() {
    int size = side;
    IntStream.range(0, size * size).parallel().forEach(i -> accumulate(size, i / size, i % size));
  }

  private void accumulate(int size, int row, int col) {
    for (int k = 0; k < size; k++) {
      c[row * size + col] = Math.fma(a[row * size + k], b[k * size + col], c[row * size + col]);
    }
  }

  @TearDown
  public void close() {
    device.close();
  }
}
