package dev.jptx.benchmarks.libraries;

import dev.jptx.BFloat16Array;
import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.DeviceException;
import dev.jptx.FloatArray;
import dev.jptx.HalfArray;
import dev.jptx.algorithms.Algorithms;
import dev.jptx.benchmarks.measure.Result;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Times the matrix products beside cuBLAS's. */
final class GemmTable {
  /** The inputs make every sum exact, so this only lets the two zeros be equal. */
  private static final double TOLERANCE = 1e-12;

  private final Device device;
  private final Workload work;
  private final ProductShape product;
  private final @Nullable Cublas cublas;
  private @Nullable Result first;

  private GemmTable(Device device, Workload work, @Nullable Cublas cublas) {
    this.device = device;
    this.work = work;
    this.product = work.timed();
    this.cublas = cublas;
  }

  interface Multiplication<A> {
    void queue(int m, int n, int k, A a, A b, FloatArray c);
  }

  interface OperandUser {
    /** Takes the operands, and what queues their product into an array. */
    void accept(DeviceArray<?> a, DeviceArray<?> b, Consumer<FloatArray> into);
  }

  /** One of the types that {@link Algorithms} multiplies. */
  record Format<A extends DeviceArray<?>>(
      String name, Function<float[], A> upload, Multiplication<A> gemm) {
    void withOperands(ProductShape shape, OperandUser user) {
      try (A a = upload.apply(shape.randomA());
          A b = upload.apply(shape.randomB())) {
        user.accept(a, b, c -> gemm.queue(shape.m(), shape.n(), shape.k(), a, b, c));
      }
    }
  }

  static List<Format<?>> formats(Device device) {
    Algorithms algorithms = new Algorithms(device);
    return List.of(
        new Format<FloatArray>("float", device::floats, algorithms::gemm),
        new Format<HalfArray>("float16", device::halves, algorithms::gemm),
        new Format<BFloat16Array>("bfloat16", device::bfloat16s, algorithms::gemm));
  }

  /** Throws unless all the products are equal. */
  static void print(Device device, Workload work) {
    System.out.println();
    try (Cublas cublas = openCublas(device)) {
      new GemmTable(device, work, cublas).printRows();
    }
  }

  static @Nullable Cublas openCublas(Device device) {
    try {
      return Cublas.on(device);
    } catch (DeviceException e) {
      System.out.println("No comparison with cuBLAS: " + e.getMessage());
      return null;
    }
  }

  private void printRows() {
    System.out.printf("%-32s%12s%12s%8s%n", product, "Java GFLOP/s", "cuBLAS", "share");
    for (Format<?> format : formats(device)) {
      format.withOperands(product, (a, b, into) -> printRow("gemm of " + format.name, a, b, into));
    }
  }

  private void printRow(
      String name, DeviceArray<?> a, DeviceArray<?> b, Consumer<FloatArray> into) {
    try (FloatArray ours = device.floats((long) product.m() * product.n());
        FloatArray theirs = device.floats((long) product.m() * product.n())) {
      // cuBLAS has no bfloat16 below compute capability 8.0.
      boolean lacking =
          a instanceof BFloat16Array
              && device.gpu().filter(gpu -> gpu.capability() < 80).isPresent();
      Runnable rival = cublas == null || lacking ? null : cublas.multiplier(product, a, b, theirs);
      Contest contest = Contest.of(device, work.budget(), () -> into.accept(ours), rival);
      requireLikeTheFirst(new Result(name, ours.toArray()));
      if (rival != null) {
        requireLikeTheFirst(new Result("cuBLAS's " + name, theirs.toArray()));
      }
      System.out.printf(
          "%-32s%s%n", name, contest.rates(2e-9 * product.m() * product.n() * product.k()));
    }
  }

  private void requireLikeTheFirst(Result result) {
    if (first == null) {
      first = result;
    }
    result.requireLike(first, TOLERANCE);
  }
}
