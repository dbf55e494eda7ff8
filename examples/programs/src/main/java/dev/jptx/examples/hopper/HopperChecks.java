package dev.jptx.examples.hopper;

import dev.jptx.Device;
import dev.jptx.FloatArray;
import dev.jptx.hopper.TensorMap;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Runs the Hopper kernels on random inputs, and throws unless they agree with plain Java. */
public final class HopperChecks {
  // Twice what rounding a result to each format can cost.
  private static final double HALF_ERROR = 0x1p-10;
  private static final double BFLOAT16_ERROR = 0x1p-7;

  private final Device device;
  private final HopperGemm gemm;
  private final FlashAttention attention;
  private final Random random = new Random(1);

  public HopperChecks(Device device) {
    this.device = device;
    gemm = new HopperGemm(device);
    attention = new FlashAttention(device);
  }

  /** Why the device cannot run the kernels, if it cannot. Those without a GPU simulate them. */
  public static Optional<String> obstacleOn(Device device) {
    return device
        .gpu()
        .filter(gpu -> gpu.capability() != 90)
        .map(gpu -> "the kernels are for sm_90, and the GPU is " + gpu);
  }

  /** The example: each kernel once, at sizes that fill no tile. */
  public static void run(Device device) {
    Optional<String> obstacle = obstacleOn(device);
    if (obstacle.isPresent()) {
      System.out.println("Hopper: skipped, since " + obstacle.get());
      return;
    }
    HopperChecks checks = new HopperChecks(device);
    checks.halfProduct(150, 270, 100);
    checks.denseLayer(150, 270, 100);
    checks.attention(1, 200);
    System.out.println("Hopper: a product, a dense layer and attention agree with plain Java");
  }

  /** An m × k matrix times a k × n one. */
  public void halfProduct(int m, int n, int k) {
    Matrix a = Matrix.random(1, m, k, random);
    Matrix b = Matrix.random(1, k, n, random);
    TensorMap.Halves c = Matrix.zeros(1, m, n).toHalves(device);
    gemm.multiply(a.toHalves(device), b.toHalves(device), c);
    compare("the float16 product", c, HALF_ERROR, (layer, row) -> rowOfProduct(a, row, b));
  }

  /** An m × k matrix times a k × n one. */
  public void bfloat16Product(int m, int n, int k) {
    Matrix a = Matrix.random(1, m, k, random);
    Matrix b = Matrix.random(1, k, n, random);
    TensorMap.BFloat16s c = Matrix.zeros(1, m, n).toBFloat16s(device);
    gemm.multiply(a.toBFloat16s(device), b.toBFloat16s(device), c);
    compare("the bfloat16 product", c, BFLOAT16_ERROR, (layer, row) -> rowOfProduct(a, row, b));
  }

  private static IntToDoubleFunction rowOfProduct(Matrix a, int row, Matrix b) {
    return column -> sum(a.columns, i -> a.get(0, row, i) * b.get(0, i, column));
  }

  /** For m inputs of k numbers, and n outputs. */
  public void denseLayer(int m, int n, int k) {
    Matrix x = Matrix.random(1, m, k, random);
    Matrix weights = Matrix.random(1, n, k, random);
    float[] bias = new float[n];
    IntStream.range(0, n).forEach(i -> bias[i] = random.nextFloat(-2, 2));
    TensorMap.BFloat16s y = Matrix.zeros(1, m, n).toBFloat16s(device);
    try (FloatArray biases = device.floats(bias)) {
      gemm.denseLayer(x.toBFloat16s(device), weights.toBFloat16s(device), biases, y);
    }
    compare(
        "the dense layer",
        y,
        BFLOAT16_ERROR,
        (layer, row) ->
            column ->
                gelu(bias[column] + sum(k, i -> x.get(0, row, i) * weights.get(0, column, i))));
  }

  private static double gelu(double x) {
    return 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x * x * x)));
  }

  public void attention(int heads, int tokens) {
    int size = FlashAttention.HEAD_SIZE;
    // Larger queries give a softmax that favours some keys clearly.
    Matrix q = Matrix.random(heads, tokens, size, random).times(8);
    Matrix k = Matrix.random(heads, tokens, size, random);
    Matrix v = Matrix.random(heads, tokens, size, random);
    TensorMap.Halves out = Matrix.zeros(heads, tokens, size).toHalves(device);
    attention.attend(q.toHalves(device), k.toHalves(device), v.toHalves(device), out);
    compare(
        "the attention",
        out,
        HALF_ERROR,
        (head, token) -> {
          double[] weights =
              IntStream.rangeClosed(0, token)
                  .mapToDouble(key -> sum(size, i -> q.get(head, token, i) * k.get(head, key, i)))
                  .map(score -> Math.exp(score / Math.sqrt(size)))
                  .toArray();
          double total = sum(weights.length, key -> weights[key]);
          return column ->
              sum(weights.length, key -> weights[key] * v.get(head, key, column)) / total;
        });
  }

  private static double sum(int count, IntToDoubleFunction term) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += term.applyAsDouble(i);
    }
    return sum;
  }

  private interface Expected {
    IntToDoubleFunction row(int layer, int row);
  }

  /** The error is relative, but for results below 1. */
  private static void compare(String what, TensorMap<?> result, double error, Expected expected) {
    Matrix actual = Matrix.of(result);
    IntConsumer compareRow =
        number -> {
          int layer = number / actual.rows;
          int row = number % actual.rows;
          IntToDoubleFunction expectedRow = expected.row(layer, row);
          for (int column = 0; column < actual.columns; column++) {
            double wanted = expectedRow.applyAsDouble(column);
            float got = actual.get(layer, row, column);
            if (!(Math.abs(got - wanted) <= error * Math.max(1, Math.abs(wanted)))) {
              throw new IllegalStateException(
                  "%s has %s in layer %s at (%s, %s), but plain Java has %s"
                      .formatted(what, got, layer, row, column, wanted));
            }
          }
        };
    IntStream.range(0, actual.layers * actual.rows).parallel().forEach(compareRow);
  }
}
