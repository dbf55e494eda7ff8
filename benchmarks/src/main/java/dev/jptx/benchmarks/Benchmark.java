package dev.jptx.benchmarks;

import dev.jptx.Grid;
import java.util.List;

/** Each kernel of the baseline that has a twin, with its arguments. */
enum Benchmark {
  SAXPY("saxpy"),
  BRIGHTEN("brighten"),
  RESHAPE_HALF("reshapeHalf"),
  TRIAD("triad"),
  STENCIL5("stencil5"),
  MATMUL_NAIVE("matmulNaive"),
  MANDELBROT("mandelbrot"),
  NBODY("nbody"),
  BLACK_SCHOLES("blackScholes"),
  SPMV_CSR("spmvCsr"),
  HASH_PARTITION("hashPartition");

  /** The last argument is the array that the kernel writes. */
  record Launch(Grid grid, List<Object> arguments) {}

  /** The name of the CUDA C function and of the Java methods. */
  final String kernel;

  Benchmark(String kernel) {
    this.kernel = kernel;
  }

  /** The error that two right results may differ by; zero unless a function is approximate. */
  double tolerance() {
    return switch (this) {
      case NBODY -> 1e-4;
      case BLACK_SCHOLES -> 1e-12;
      default -> 0;
    };
  }

  Launch prepare(Size size, Inputs in) {
    return switch (this) {
      case SAXPY -> {
        int n = size.pick(5003, 1 << 26);
        yield launch(Grid.covering(n), n, 1.7f, in.floats(n), in.floats(n));
      }
      case BRIGHTEN -> {
        int n = size.pick(5003, 1 << 27);
        yield launch(Grid.covering(n), n, 333, true, in.bytes(n), in.bytes(n));
      }
      case RESHAPE_HALF -> {
        long rows = size.pick(67, 8192);
        long cols = size.pick(75, 8190);
        int n = (int) (rows * cols);
        yield launch(Grid.covering(n), rows, cols, in.halves(n), in.halves(n));
      }
      case TRIAD -> {
        int n = size.pick(5003, 1 << 25);
        Grid grid = Grid.blocks(size.pick(3, 4096));
        yield launch(grid, (long) n, 1.7, in.doubles(n), in.doubles(n), in.doubles(n));
      }
      case STENCIL5 -> {
        int w = size.pick(75, 8192);
        int h = size.pick(67, 8192);
        yield launch(Grid.covering(w, h), w, h, in.floats(w * h), in.floats(w * h));
      }
      case MATMUL_NAIVE -> {
        int n = size.pick(45, 2048);
        yield launch(Grid.covering(n, n), n, in.floats(n * n), in.floats(n * n), in.floats(n * n));
      }
      case MANDELBROT -> {
        int w = size.pick(75, 6144);
        int h = size.pick(50, 4096);
        yield launch(Grid.covering(w, h), w, h, 256, in.ints(w * h, 256));
      }
      case NBODY -> {
        int n = size.pick(301, 1 << 18);
        yield launch(Grid.covering(n), n, in.floats(4 * n), in.floats(3 * n));
      }
      case BLACK_SCHOLES -> {
        int n = size.pick(5003, 1 << 24);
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
      case SPMV_CSR -> sparseProduct(size.pick(1003, 1 << 21), in);
      case HASH_PARTITION -> {
        int n = size.pick(5003, 1 << 25);
        yield launch(Grid.covering(n), n, 1000, in.longs(n), in.ints(n, 1000));
      }
    };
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
