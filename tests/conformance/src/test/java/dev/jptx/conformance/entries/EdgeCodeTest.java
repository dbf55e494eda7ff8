package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.blockIdxX;
import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.globalIdY;
import static dev.jptx.Gpu.gridDimX;
import static dev.jptx.Gpu.gridDimY;
import static dev.jptx.Gpu.threadIdxX;

import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.Warp;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Code that only threads at an edge run still sees the grid that was launched. */
class EdgeCodeTest extends AtEveryEntry<EdgeCodeTestLauncher> {
  private interface Shape {
    void launch(
        EdgeCodeTestLauncher kernels, Grid grid, int n, IntArray in, IntArray out, IntArray edge);
  }

  EdgeCodeTest() {
    super(EdgeCodeTestLauncher::new);
  }

  @Kernel
  static void blocks(int n, int[] in, int[] out, int[] edge) {
    int i = globalIdX();
    if (i == 0) {
      edge[0] = gridDimX();
    }
    out[i] = in[i] + 1;
  }

  @Kernel
  static void lastBlock(int n, int[] in, int[] out, int[] edge) {
    int i = globalIdX();
    if (i >= n) {
      return;
    }
    if (i == n - 1) {
      edge[0] = blockIdxX();
    }
    out[i] = in[i] + 1;
  }

  @Kernel
  static void positions(int n, int[] in, int[] out, int[] edge) {
    int i = globalIdX();
    if (i < Warp.SIZE) {
      edge[i] = threadIdxX();
    }
    out[i] = in[i] + 1;
  }

  @Kernel
  static void lanes(int n, int[] in, int[] out, int[] edge) {
    int i = globalIdX();
    if (i < Warp.SIZE) {
      edge[i] = Warp.shuffleXor(in[i], 1);
    }
    out[i] = in[i] + 1;
  }

  @Test
  void alongX() {
    int n = 16 * filling();
    List<Shape> shapes =
        List.of(
            EdgeCodeTestLauncher::blocks,
            EdgeCodeTestLauncher::lastBlock,
            EdgeCodeTestLauncher::positions,
            EdgeCodeTestLauncher::lanes);
    for (Shape shape : shapes) {
      assertAgreesIn(
          ANY,
          (on, k) -> {
            IntArray edge = on.ints(Warp.SIZE);
            shape.launch(k, Grid.covering(n), n, ints(on, n), on.ints(n), edge);
            return edge.toArray();
          });
    }
  }

  @Kernel
  static void rows(int w, int h, int[] in, int[] out) {
    int x = globalIdX();
    int y = globalIdY();
    if (x < w && y < h) {
      out[y * w + x] = in[y * w + x] + (y > 0 ? in[(y - 1) * w + x] : gridDimY());
    }
  }

  @Test
  void alongY() {
    int w = 63;
    int h = filling() / 4;
    assertAgreesIn(
        ANY,
        (on, k) -> {
          IntArray out = ints(on, w * h);
          k.rows(Grid.covering(w, h), w, h, ints(on, w * h), out);
          return out.toArray();
        });
  }
}
