package dev.jptx.benchmarks.libraries;

import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.FloatArray;
import dev.jptx.Gpu;
import dev.jptx.GpuStream;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import dev.jptx.PinnedBuffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Times the runtime's copies beside the driver's, and a small launch with its copies. */
final class CopyTable {
  private static final int SMALL_LAUNCH = 256;

  private final Device device;
  private final Workload work;
  private final int bytes;
  private final @Nullable CudaCopies driver;
  private final CopyTableLauncher kernels;

  private CopyTable(Device device, Workload work, int bytes, @Nullable CudaCopies driver) {
    this.device = device;
    this.work = work;
    this.bytes = bytes;
    this.driver = driver;
    this.kernels = new CopyTableLauncher(device);
  }

  @Kernel
  static void addScaled(int n, float a, float[] x, float[] y) {
    int i = Gpu.globalIdX();
    if (i < n) {
      y[i] += a * x[i];
    }
  }

  /** Throws if a copy changes the data. */
  static void print(Device device, Workload work) {
    int bytes = work.mebibytes() << 20;
    System.out.printf(
        "%n%-32s%12s%12s%8s%8s%n",
        work.mebibytes() + " MiB", "Java GB/s", "cuMemcpy", "share", "target");
    try (CudaCopies driver = device.gpu().isPresent() ? new CudaCopies(device, bytes) : null) {
      CopyTable table = new CopyTable(device, work, bytes, driver);
      table.printTransfers();
      table.printSmallLaunch();
    }
  }

  /** The data goes round through all four copies. */
  private void printTransfers() {
    byte[] sent = new byte[bytes];
    byte[] received = new byte[bytes];
    new SplittableRandom(1).nextBytes(sent);
    GpuStream stream = device.defaultStream();
    try (ByteArray first = device.bytes(bytes);
        ByteArray second = device.bytes(bytes);
        PinnedBuffer pinned = device.pinned(bytes)) {
      printRow(
          "Java array to device", "150%", () -> first.copyFrom(sent), d -> d.upload(d.pageable));
      printRow(
          "device to pinned", "90%", () -> stream.copy(first, pinned), d -> d.download(d.pinned));
      require(pinned.buffer().equals(ByteBuffer.wrap(sent)), "the bytes in pinned memory differ");
      printRow(
          "pinned to device", "90%", () -> stream.copy(pinned, second), d -> d.upload(d.pinned));
      printRow(
          "device to Java array",
          "150%",
          () -> second.copyTo(received),
          d -> d.download(d.pageable));
      require(Arrays.equals(received, sent), "the bytes that came back differ");
    }
  }

  private void printRow(
      String name, String target, Runnable ours, Function<CudaCopies, Runnable> theirs) {
    Contest contest =
        Contest.of(device, work.budget(), ours, driver == null ? null : theirs.apply(driver));
    System.out.printf("%-32s%s%8s%n", name, contest.rates(bytes / 1e9), target);
  }

  private void printSmallLaunch() {
    Grid grid = Grid.covering(SMALL_LAUNCH);
    float[] x = new float[SMALL_LAUNCH];
    float[] y = new float[SMALL_LAUNCH];
    Arrays.fill(x, 1);
    Runnable launch =
        () -> {
          Arrays.fill(y, 3);
          kernels.addScaled(grid, SMALL_LAUNCH, 2, x, y);
          require(y[SMALL_LAUNCH - 1] == 5, "a small launch gave a wrong result");
        };
    try (CudaCopies small =
            driver == null ? null : new CudaCopies(device, SMALL_LAUNCH * Float.BYTES);
        FloatArray onDevice = device.floats(2 * SMALL_LAUNCH)) {
      FloatArray first = onDevice.slice(0, SMALL_LAUNCH);
      FloatArray second = onDevice.slice(SMALL_LAUNCH, SMALL_LAUNCH);
      Runnable byHand =
          small == null
              ? null
              : () -> {
                small.upload(small.pageable).run();
                small.upload(small.pageable).run();
                kernels.addScaled(grid, SMALL_LAUNCH, 2, first, second);
                small.download(small.pageable).run();
              };
      Contest contest = Contest.of(device, work.budget(), launch, byHand);
      System.out.printf("%-32s%s%n", "1 KiB launches in a millisecond", contest.rates(1e-3));
    }
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }
}
