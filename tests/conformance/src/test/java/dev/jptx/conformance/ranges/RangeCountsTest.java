package dev.jptx.conformance.ranges;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Device;
import dev.jptx.Gpu;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.Profile;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The skeletons of ranges keep the entries and the 128-bit accesses that they are written for. */
class RangeCountsTest {
  private static final int N = 1 << 20;

  /** The loads of a warp that reads all N ints, four in each lane. */
  private static final int WIDE_LOADS = N / 128;

  @AutoClose final Device device = Device.fastSimulator();
  private final IntArray values = device.ints(new Random(1).ints(N).toArray());
  private final IntArray out = device.ints(N);

  @Kernel
  static void scale(int n, int factor, IntArray x, IntArray y) {
    int i = Gpu.globalIdX();
    if (i < n) {
      y.set(i, factor * x.get(i));
    }
  }

  private void scaleByRange(int n, int factor, IntArray x, IntArray y) {
    device.range(0, n).forEach(i -> y.set(i, factor * x.get(i)));
  }

  @Test
  void forEachCostsWhatItsKernelDoes() {
    RangeCountsTestLauncher kernels = new RangeCountsTestLauncher(device);
    Profile range = device.profile(() -> scaleByRange(N, 3, values, out));
    Profile kernel = device.profile(() -> kernels.scale(Grid.covering(N), N, 3, values, out));
    assertThat(range.total()).isEqualTo(kernel.total());
  }

  @Test
  void aSumOfAWholeArrayIsWideWhateverItsLength() {
    for (int n : new int[] {N - 777, 100_000}) {
      IntArray x = values.slice(0, n);
      Profile sum = device.profile(() -> device.range(0, n).map(x::get).sum());
      assertThat(sum.entries()).singleElement().asString().endsWith("_wide");
      assertThat(sum.total().globalLoads()).isLessThan(n / 128 + 100);
    }
  }

  @Test
  void sumsScansAndFiltersTakeTheirWideEntries() {
    IntArray x = values;
    IntArray y = out;
    List<Runnable> chains =
        List.of(
            () -> device.range(0, N).filter(i -> x.get(i) > 0).map(i -> x.get(i) >> 2).sum(),
            () -> device.range(0, N).map(x::get).scan(0, Integer::sum).into(y),
            () -> device.range(0, N).map(x::get).filter(v -> v > 0).into(y));
    for (Runnable chain : chains) {
      assertThat(device.profile(chain).entries()).singleElement().asString().endsWith("_wide");
    }
    assertThat(device.profile(chains.get(0)).total().globalLoads()).isLessThan(WIDE_LOADS + 100);
  }
}
