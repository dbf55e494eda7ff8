package dev.jptx.benchmarks;

import static dev.jptx.benchmarks.measure.CountedWork.eachThread;
import static dev.jptx.benchmarks.measure.CountedWork.eachTrip;

import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.benchmarks.measure.CountedWork;
import dev.jptx.benchmarks.measure.CountedWork.Unit;
import dev.jptx.benchmarks.measure.Inputs;
import dev.jptx.benchmarks.measure.Size;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Each CUDA C kernel that has a twin, with its element of work and its arguments. */
enum Benchmark {
  SAXPY("saxpy", eachThread(Unit.stored(4))),
  BRIGHTEN("brighten", eachThread(Unit.stored(1))),
  RESHAPE_HALF("reshapeHalf", eachThread(Unit.stored(2))),
  TRIAD("triad", eachTrip(Unit.stored(8))),
  REDUCE_SUM("reduceSum", eachTrip(Unit.loaded(4))),
  HISTOGRAM("histogram", eachTrip(Unit.loaded(1))),
  STENCIL5("stencil5", eachThread(Unit.stored(4))),
  TRANSPOSE("transpose", eachThread(Unit.stored(4))),
  MATMUL_NAIVE("matmulNaive", eachTrip(Unit.one("FFMA"))),
  MATMUL_TILED("matmulTiled", eachTrip(Unit.one("FFMA"))),
  MANDELBROT("mandelbrot", eachTrip(Unit.one("FFMA"))),
  NBODY("nbody", eachTrip(Unit.one("MUFU.RSQ"))),
  BLACK_SCHOLES("blackScholes", eachThread(Unit.stored(8))),
  SPMV_CSR("spmvCsr", eachTrip(Unit.one("FFMA"))),
  SOFTMAX("softmax", eachTrip(Unit.one("FMNMX"), Unit.one("MUFU.EX2"), Unit.stored(4))),
  HASH_PARTITION("hashPartition", eachThread(Unit.stored(4))),

  FIR("fir", eachTrip(Unit.one("FFMA"))),
  GRAYSCALE("grayscale", eachThread(Unit.stored(1))),
  EMBEDDING("embedding", eachThread(Unit.stored(4))),
  ADAM("adam", eachThread(Unit.stored(12))),
  RMS_NORM("rmsNorm", eachTrip(Unit.one("FFMA"), Unit.stored(4))),
  LOWER_BOUND("lowerBound", eachTrip(Unit.loaded(4))),
  NEAREST_CENTRE("nearestCentre", eachTrip(Unit.one("FFMA"))),
  BLOCK_SCAN("blockScan", eachTrip(Unit.one("STS")));

  /** The kernels of {@code kernels.cu}, to which the targets apply. */
  static final Set<Benchmark> YARDSTICK = EnumSet.range(SAXPY, HASH_PARTITION);

  /** The last argument is the array that the kernel writes. */
  record Launch(Grid grid, List<Object> arguments) {}

  /** The name of the CUDA C function and of the Java methods. */
  final String kernel;

  @SuppressWarnings("ImmutableEnumChecker") // Its list cannot change.
  final CountedWork work;

  Benchmark(String kernel, CountedWork work) {
    this.kernel = kernel;
    this.work = work;
  }

  /** The class of the twin with default settings. */
  Class<?> owner() {
    return YARDSTICK.contains(this) ? Twins.class : ExtraTwins.class;
  }

  /** Whether an index comes from data, so that a check must stay. */
  boolean indexesByData() {
    return EnumSet.of(HISTOGRAM, SPMV_CSR, EMBEDDING, LOWER_BOUND).contains(this);
  }

  /** What a launch reads and writes, if the kernel does little but pass over its arrays; else 0. */
  long streamedBytes(Inputs inputs) {
    return switch (this) {
      case SAXPY -> inputs.totalBytes() * 3 / 2; // It reads y too.
      case BRIGHTEN, RESHAPE_HALF, TRIAD, REDUCE_SUM, STENCIL5, TRANSPOSE, HASH_PARTITION ->
          inputs.totalBytes();
      default -> 0;
    };
  }

  /**
   * The error that two right results may differ by; zero unless a function or an order is loose.
   */
  double tolerance() {
    return switch (this) {
      case NBODY -> 1e-4;
      case REDUCE_SUM, SOFTMAX, ADAM, RMS_NORM -> 1e-5;
      case BLACK_SCHOLES -> 1e-12;
      default -> 0;
    };
  }

  Launch prepare(Size size, Inputs in) {
    return switch (this) {
      case SAXPY -> {
        int n = size.pick(5003, 1 << 14, 1 << 26);
        yield launch(Grid.covering(n), n, 1.7f, in.floats(n), in.floats(n));
      }
      case BRIGHTEN -> {
        int n = size.pick(5003, 1 << 14, 1 << 27);
        yield launch(Grid.covering(n), n, 333, true, in.bytes(n), in.bytes(n));
      }
      case RESHAPE_HALF -> {
        long rows = size.pick(67, 128, 8192);
        long cols = size.pick(75, 126, 8190);
        int n = (int) (rows * cols);
        yield launch(Grid.covering(n), rows, cols, in.halves(n), in.halves(n));
      }
      case TRIAD -> {
        int n = size.pick(5003, 1 << 15, 1 << 25);
        yield launch(striding(size), (long) n, 1.7, in.doubles(n), in.doubles(n), in.doubles(n));
      }
      case REDUCE_SUM -> {
        int n = size.pick(5003, 1 << 16, 1 << 26);
        yield launch(striding(size), n, in.floats(n), in.floats(1));
      }
      case HISTOGRAM -> {
        int n = size.pick(5003, 1 << 17, 1 << 27);
        yield launch(striding(size), n, in.bytes(n), in.ints(256, 10));
      }
      case STENCIL5 -> {
        int w = size.pick(75, 8192, 8192);
        int h = size.pick(67, 16, 8192);
        yield launch(Grid.covering(w, h), w, h, in.floats(w * h), in.floats(w * h));
      }
      case TRANSPOSE -> {
        int w = size.pick(45, 128, 8192);
        int h = size.pick(37, 128, 8192);
        Grid tiles = Grid.blocks((w + 31) / 32, (h + 31) / 32).blockSize(32, 8);
        yield launch(tiles, w, h, in.floats(w * h), in.floats(w * h));
      }
      case MATMUL_NAIVE -> product(size.pick(45, 64, 2048), in);
      case MATMUL_TILED -> product(size.pick(32, 64, 2048), in);
      case MANDELBROT -> {
        int w = size.pick(75, 96, 6144);
        int h = size.pick(50, 64, 4096);
        yield launch(Grid.covering(w, h), w, h, 256, in.ints(w * h, 256));
      }
      case NBODY -> {
        int n = size.pick(301, 512, 1 << 18);
        yield launch(Grid.covering(n), n, in.floats(4 * n), in.floats(3 * n));
      }
      case BLACK_SCHOLES -> {
        int n = size.pick(5003, 1 << 12, 1 << 24);
        yield launch(
            Grid.covering(n),
            n,
            0.02,
            0.3,
            in.doubles(n),
            in.doubles(n),
            in.doubles(n),
            in.doubles(n));
      }
      case SPMV_CSR -> sparseProduct(size.pick(1003, 1 << 10, 1 << 21), in);
      case SOFTMAX -> {
        int rows = size.pick(11, 32, 1 << 16);
        int cols = size.pick(301, 1024, 1024);
        int n = rows * cols;
        yield launch(Grid.covering(32L * rows), rows, cols, in.floats(n), in.floats(n));
      }
      case HASH_PARTITION -> {
        int n = size.pick(5003, 1 << 14, 1 << 25);
        yield launch(Grid.covering(n), n, 1000, in.longs(n), in.ints(n, 1000));
      }
      case FIR -> {
        int n = size.pick(1003, 1 << 11, 1 << 24);
        int taps = size.pick(21, 64, 64);
        yield launch(
            Grid.covering(n), n, taps, in.floats(taps), in.floats(n + taps - 1), in.floats(n));
      }
      case GRAYSCALE -> {
        int n = size.pick(5003, 1 << 14, 1 << 26);
        yield launch(Grid.covering(n), n, in.bytes(3 * n), in.bytes(n));
      }
      case EMBEDDING -> {
        int tokens = size.pick(67, 16, 1 << 16);
        int width = size.pick(75, 768, 768);
        int words = size.pick(20, 20, 50_000);
        int n = tokens * width;
        yield launch(
            Grid.covering(n),
            tokens,
            width,
            in.ints(tokens, words),
            in.floats(words * width),
            in.floats(n));
      }
      case ADAM -> {
        int n = size.pick(5003, 1 << 14, 1 << 25);
        yield launch(
            Grid.covering(n), n, 0.01f, in.floats(n), in.floats(n), in.floats(n), in.floats(n));
      }
      case RMS_NORM -> {
        int rows = size.pick(2, 8, 1 << 14);
        int cols = size.pick(1003, 4096, 4096);
        int n = rows * cols;
        yield launch(Grid.blocks(rows), cols, in.floats(cols), in.floats(n), in.floats(n));
      }
      case LOWER_BOUND -> {
        int n = size.pick(1003, 1 << 12, 1 << 24);
        IntArray sorted = in.ints(IntStream.range(0, n).map(i -> 3 * i).toArray());
        yield launch(Grid.covering(n), n, n, sorted, in.ints(n, 3 * n), in.ints(n, n));
      }
      case NEAREST_CENTRE -> {
        int n = size.pick(301, 512, 1 << 20);
        int centres = size.pick(5, 8, 64);
        int dims = size.pick(19, 32, 32);
        yield launch(
            Grid.covering(n),
            n,
            centres,
            dims,
            in.floats(n * dims),
            in.floats(centres * dims),
            in.ints(n, centres));
      }
      case BLOCK_SCAN -> {
        int n = size.pick(301, 1 << 12, 1 << 26);
        yield launch(Grid.covering(n), n, in.ints(n, 1000), in.ints(n, 1000));
      }
    };
  }

  private static Grid striding(Size size) {
    return Grid.blocks(size.pick(3, 4, 4096));
  }

  private static Launch product(int n, Inputs in) {
    return launch(Grid.covering(n, n), n, in.floats(n * n), in.floats(n * n), in.floats(n * n));
  }

  /** Rows have from 0 to 32 entries, in random columns. */
  private static Launch sparseProduct(int rows, Inputs in) {
    int[] start = new int[rows + 1];
    for (int r = 0; r < rows; r++) {
      start[r + 1] = start[r] + r * 7 % 33;
    }
    int entries = start[rows];
    return launch(
        Grid.covering(rows),
        rows,
        in.ints(start),
        in.ints(entries, rows),
        in.floats(entries),
        in.floats(rows),
        in.floats(rows));
  }

  private static Launch launch(Grid grid, Object... arguments) {
    return new Launch(grid, List.of(arguments));
  }
}
