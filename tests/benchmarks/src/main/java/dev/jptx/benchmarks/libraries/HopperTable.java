package dev.jptx.benchmarks.libraries;

import dev.jptx.BFloat16Array;
import dev.jptx.BFloat16Pair;
import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.FloatArray;
import dev.jptx.Gpu;
import dev.jptx.Grid;
import dev.jptx.HalfArray;
import dev.jptx.Int4;
import dev.jptx.Kernel;
import dev.jptx.benchmarks.measure.Inputs;
import dev.jptx.benchmarks.measure.Result;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Steps;
import dev.jptx.examples.hopper.FlashAttention;
import dev.jptx.examples.hopper.HopperChecks;
import dev.jptx.examples.hopper.HopperGemm;
import dev.jptx.hopper.TensorMap;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the Hopper examples against plain Java, and times them beside cuBLAS. */
public final class HopperTable {
  /** cuBLAS's dense layer rounds to bfloat16 twice. */
  private static final double TOLERANCE = 0x1p-5;

  /** The 16-bit floats of one 128-bit access. */
  private static final int RUN = 8;

  private final Device device;
  private final Duration budget;
  private final HopperGemm gemm;
  private final @Nullable Cublas cublas;

  private HopperTable(Device device, Duration budget, @Nullable Cublas cublas) {
    this.device = device;
    this.budget = budget;
    this.gemm = new HopperGemm(device);
    this.cublas = cublas;
  }

  /** Runs every step, even after one has failed, and returns whether all passed. */
  public static boolean passOn(Device device, Size size) {
    boolean isLarge = size == Size.LARGE;
    HopperChecks checks = new HopperChecks(device);
    // More tiles than an H100 has clusters, so that each block comes round.
    int side = isLarge ? 2309 : 21;
    boolean passed =
        Steps.allPass(
            List.of(
                told("float16", () -> checks.halfProduct(side, side + 30, isLarge ? 333 : 70)),
                told("bfloat16", () -> checks.bfloat16Product(side + 30, side, 70)),
                told("dense layer", () -> checks.denseLayer(side, side + 30, 70)),
                told("attention", () -> checks.attention(isLarge ? 75 : 1, isLarge ? 401 : 21))));
    System.out.println();
    try (Cublas cublas = GemmTable.openCublas(device)) {
      HopperTable table = new HopperTable(device, Workload.of(size).budget(), cublas);
      System.out.printf("%-40s%12s%12s%8s%n", "Hopper", "Java TFLOP/s", "cuBLAS", "share");
      for (int n : isLarge ? List.of(4096, 8192) : List.of(16)) {
        passed &=
            Steps.allPass(
                List.of(
                    () -> table.printProducts(n),
                    () -> table.printAttention(isLarge ? 16 * 16384 / n : 1, n)));
      }
    }
    return passed;
  }

  private static Runnable told(String name, Runnable check) {
    return () -> {
      check.run();
      System.out.println(name + ": close to plain Java's");
    };
  }

  /** Not whole numbers, which would let the tensor cores draw less power and run faster. */
  private static float[] operand(int length, long seed) {
    float[] values = Inputs.fractions(length, seed);
    for (int i = 0; i < length; i++) {
      values[i] -= 0.5f;
    }
    return values;
  }

  private void printProducts(int n) {
    ProductShape shape = new ProductShape(n, n, n);
    float[] left = operand(n * n, 1);
    float[] right = operand(n * n, 2);
    try (HalfArray a = device.halves(left);
        HalfArray b = device.halves(right);
        HalfArray ours = device.halves(left.length);
        HalfArray theirs = device.halves(left.length)) {
      var maps = List.of(TensorMap.of(a, n, n), TensorMap.of(b, n, n), TensorMap.of(ours, n, n));
      Runnable work = () -> gemm.multiply(maps.get(0), maps.get(1), maps.get(2));
      Runnable rival = cublas == null ? null : cublas.multiplier(shape, a, b, theirs);
      printProduct("float16", n, work, ours, rival, theirs);
    }
    try (BFloat16Array a = device.bfloat16s(left);
        BFloat16Array b = device.bfloat16s(right);
        FloatArray bias = device.floats(operand(n, 3));
        BFloat16Array ours = device.bfloat16s(left.length);
        BFloat16Array theirs = device.bfloat16s(left.length)) {
      var maps = List.of(TensorMap.of(a, n, n), TensorMap.of(b, n, n), TensorMap.of(ours, n, n));
      Runnable work = () -> gemm.multiply(maps.get(0), maps.get(1), maps.get(2));
      Runnable rival = cublas == null ? null : cublas.multiplier(shape, a, b, theirs);
      printProduct("bfloat16", n, work, ours, rival, theirs);
      Runnable fused = () -> gemm.denseLayer(maps.get(0), maps.get(1), bias, maps.get(2));
      Runnable twoSteps =
          cublas == null
              ? null
              : thenGelu(cublas.multiplier(shape, a, b, true, theirs), bias, theirs);
      printProduct("bfloat16 with bias and GELU", n, fused, ours, twoSteps, theirs);
    }
  }

  private Runnable thenGelu(Runnable product, FloatArray bias, BFloat16Array y) {
    HopperTableLauncher launcher = new HopperTableLauncher(device);
    Grid grid = Grid.covering(bias.length() / RUN, y.length() / bias.length()).blockSize(256, 1);
    return () -> {
      product.run();
      launcher.biasAndGelu(grid, bias, y);
    };
  }

  /** The pass that follows cuBLAS's product, with 128-bit accesses. */
  @Kernel
  static void biasAndGelu(float[] bias, BFloat16Array y) {
    int column = RUN * Gpu.globalIdX();
    if (column < bias.length) {
      long at = (long) Gpu.globalIdY() * bias.length + column;
      Int4 run = Int4.load(y, at);
      new Int4(
              gelu(run.x(), bias, column),
              gelu(run.y(), bias, column + 2),
              gelu(run.z(), bias, column + 4),
              gelu(run.w(), bias, column + 6))
          .store(y, at);
    }
  }

  private static int gelu(int bits, float[] bias, int column) {
    BFloat16Pair pair = new BFloat16Pair(bits);
    return BFloat16Pair.of(
            HopperGemm.gelu(pair.low() + bias[column]),
            HopperGemm.gelu(pair.high() + bias[column + 1]))
        .bits();
  }

  private void printProduct(
      String name,
      int n,
      Runnable work,
      DeviceArray<?> ours,
      @Nullable Runnable rival,
      DeviceArray<?> theirs) {
    Contest contest = Contest.of(device, budget, work, rival);
    if (rival != null) {
      new Result(name, ours.toArray())
          .requireLike(new Result("cuBLAS's " + name, theirs.toArray()), TOLERANCE);
    }
    System.out.printf("%-40s%s%n", name + ", " + n + "³", contest.rates(2e-12 * n * n * n));
  }

  /** As FlashAttention's papers count it: half of the two full products. */
  private void printAttention(int heads, int tokens) {
    int size = FlashAttention.HEAD_SIZE;
    int length = heads * tokens * size;
    FlashAttention attention = new FlashAttention(device);
    try (HalfArray q = device.halves(operand(length, 1));
        HalfArray k = device.halves(operand(length, 2));
        HalfArray v = device.halves(operand(length, 3));
        HalfArray out = device.halves(length)) {
      var maps =
          Stream.of(q, k, v, out).map(array -> TensorMap.of(array, heads, tokens, size)).toList();
      Runnable work = () -> attention.attend(maps.get(0), maps.get(1), maps.get(2), maps.get(3));
      System.out.printf(
          "%-40s%s%n",
          "causal attention, %s x %s tokens".formatted(heads, tokens),
          Contest.of(device, budget, work, null).rates(2e-12 * length * tokens));
    }
  }
}
