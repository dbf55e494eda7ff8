package dev.jptx.benchmarks;

import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.benchmarks.measure.Inputs;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Multiplies two matrices of 512 by 512. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 3)
@Measurement(iterations = 5)
public class SimulatorTime {
  private static final int N = 512;

  private final float[] a = Inputs.fractions(N * N, 1);
  private final float[] b = Inputs.fractions(N * N, 2);
  private final float[] c = new float[N * N];

  @Benchmark
  public float[] tripleLoop() {
    for (int row = 0; row < N; row++) {
      for (int col = 0; col < N; col++) {
        float sum = 0;
        for (int k = 0; k < N; k++) {
          sum += a[row * N + k] * b[k * N + col];
        }
        c[row * N + col] = sum;
      }
    }
    return c;
  }

  @Benchmark
  public float[] unchecked() {
    return multiplyOn(Device.fastSimulator());
  }

  @Benchmark
  public float[] checked() {
    return multiplyOn(Device.simulator());
  }

  private float[] multiplyOn(Device simulator) {
    try (simulator) {
      new TwinsLauncher(simulator).matmulTiled(Grid.covering(N, N), N, a, b, c);
      return c;
    }
  }
}
