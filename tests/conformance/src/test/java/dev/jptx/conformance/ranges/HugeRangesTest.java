package dev.jptx.conformance.ranges;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.IntRange;
import dev.jptx.Kernel;
import dev.jptx.runtime.device.ApiAccess;
import dev.jptx.runtime.range.RangeTarget;
import dev.jptx.runtime.range.Storing;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.IndexSpace;
import dev.jptx.runtime.range.chain.IntValues;
import dev.jptx.runtime.range.chain.Tallied;
import dev.jptx.runtime.range.chain.Tallies;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The code that only ranges too long for the simulator reach, tried on its own. */
class HugeRangesTest {
  private static final int MOST = Integer.MAX_VALUE;

  @AutoClose final Device device = Device.simulator();

  @Test
  void aFilterGoesOnFromWindowToWindow() {
    RangeTarget target = new RangeTarget(device.defaultStream(), ApiAccess.api().queue(device));
    for (int n : new int[] {2 * 8192, 2 * 8192 + 300}) {
      IntRange.Test test = i -> i % 5 != 1;
      int[] expected = IntStream.range(7, n + 7).filter(test).toArray();
      assertThat(device.range(7, n + 7).filter(test).toArray()).isEqualTo(expected);

      // The same lambda, and so the same kernel.
      Chain<IntConsumer> chain = Chain.of(IndexSpace.of(7, n + 7)).filter(test, true);
      Storing<Integer, IntConsumer> windows = new Storing<>(chain, new IntValues(), 8192);
      assertThat(windows.toArray(target)).isEqualTo(expected);
      IntArray out = device.ints(expected.length);
      assertThat(windows.into(target, out)).isEqualTo(expected.length);
      assertThat(out.toArray()).isEqualTo(expected);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> windows.into(target, out.slice(0, 5)))
          .withMessageContaining("has " + expected.length + " elements");
    }
  }

  @Test
  void theCpuCountsElementsFarBeyondAShortTarget() {
    long n = (1L << 31) + (1 << 20);
    try (Device cpu = Device.cpu()) {
      IntArray out = cpu.ints(10);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> cpu.range(0L, n).filter(i -> i >= 0).mapToInt(i -> (int) i).into(out))
          .withMessageContaining("has " + n + " elements");
    }
  }

  @Test
  void aCountKeepsAllItsBitsBetweenLanesAndBlocks() {
    long[][] wordsAndCount = {{1, 1L << 31}, {1, (1L << 32) - 1}, {2, 3L << 31}, {2, 1L << 62}};
    for (long[] one : wordsAndCount) {
      Tallies<Integer> tallies = Tallies.ofPresent(new IntValues(), (int) one[0], "no operator");
      Tallied<Integer> sent = new Tallied<>(one[1], -5);
      assertThat(tallies.through(word -> word, sent)).isEqualTo(sent);
      assertThat(tallies.fromWords(word -> tallies.toWords(sent)[word])).isEqualTo(sent);
    }
  }

  @Kernel
  static void lastCorners(long[] out) {
    IndexSpace.Volume volume = new IndexSpace.Volume(999, MOST - 1, 1000, MOST, 3);
    volume.pushOwn(
        (layer, row, column) -> {
          out[column] = volume.ownPosition();
          out[3 + column] = (long) layer * MOST + row;
        });
    IndexSpace.Plane plane = new IndexSpace.Plane(MOST - 1, MOST, 3);
    plane.pushOwn(
        (row, column) -> {
          out[6 + column] = plane.ownPosition();
          out[9 + column] = row;
        });
  }

  @Test
  void aLaterPartKnowsItsIndicesAndPositions() {
    long[] out = new long[12];
    new HugeRangesTestLauncher(device).lastCorners(Grid.blocks(1).blockSize(4, 2, 1), out);
    long line = 1000L * MOST - 1;
    long row = MOST - 1;
    assertThat(Arrays.copyOf(out, 6))
        .containsExactly(3 * line, 3 * line + 1, 3 * line + 2, line, line, line);
    assertThat(Arrays.copyOfRange(out, 6, 12))
        .containsExactly(3 * row, 3 * row + 1, 3 * row + 2, row, row, row);
  }

  @Test
  void longAxesBesideAnEmptyOneTakeOneLaunch() {
    assertThat(IndexSpace.volume(MOST, MOST, 0).parts()).hasSize(1);
    assertThat(IndexSpace.plane(MOST, -1).parts()).hasSize(1);
    assertThat(device.range3d(MOST, MOST, 0).mapToInt((l, r, c) -> l).toArray()).isEmpty();
  }

  @Test
  void moreIndicesThanAGridCanTakeAreRefused() {
    int[] out = new int[1];
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.range(0, 1L << 40).forEach(i -> out[(int) i] = 1))
        .withMessageContaining("but the limit is");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                device
                    .range(0, 1L << 50)
                    .filter(i -> i < 0)
                    .scan(0, Long::sum)
                    .into(device.longs(1)))
        .withMessageContaining("a scan on a GPU takes at most");
  }
}
