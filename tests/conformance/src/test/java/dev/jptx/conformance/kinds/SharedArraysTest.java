package dev.jptx.conformance.kinds;

import static dev.jptx.Gpu.globalIdX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Atomics;
import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import dev.jptx.conformance.OnEveryDevice;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Java arrays that several launches, or several arguments of one, have at once. */
class SharedArraysTest extends OnEveryDevice<SharedArraysTestLauncher> {
  SharedArraysTest() {
    super(SharedArraysTestLauncher::new);
  }

  @Kernel
  static void fill(float[] array, int first, int step) {
    array[first + step * globalIdX()] = first + 1f;
  }

  @Kernel
  static void count(int[] counter) {
    Atomics.add(counter, 0, 1);
  }

  private static void onFourThreads(IntConsumer work) {
    CompletableFuture.allOf(
            IntStream.range(0, 4)
                .mapToObj(
                    n ->
                        CompletableFuture.runAsync(
                            () -> work.accept(n), task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }

  @Test
  void launchesShareAnArray() {
    float[] array = new float[4 << 17];
    onFourThreads(n -> kernels.fill(Grid.covering(array.length / 4), array, n, 4));
    assertThat(IntStream.range(0, array.length).filter(i -> array[i] != i % 4 + 1f)).isEmpty();
  }

  @Test
  void launchesShareACounter() {
    int[] counter = {0};
    onFourThreads(n -> IntStream.range(0, 25).forEach(i -> kernels.count(threads(64), counter)));
    assertThat(counter).containsExactly(4 * 25 * 64);
  }

  @Kernel
  static void countInRow(int[][] counters) {
    Atomics.add(counters[0], 0, 1);
  }

  @Test
  void launchesShareACounterThatEachReachesInItsOwnWay() {
    int[] counter = {0};
    onFourThreads(
        n -> {
          for (int i = 0; i < 25; i++) {
            if (n == 0) {
              kernels.count(threads(64), counter);
            } else {
              kernels.countInRow(threads(64), new int[][] {counter});
            }
          }
        });
    assertThat(counter).containsExactly(4 * 25 * 64);
  }

  @Kernel
  static void countBoth(int[] first, int[] second) {
    Atomics.add(first, 0, 1);
    Atomics.add(second, 0, 1);
  }

  @Test
  void launchesShareTwoCountersInEitherOrder() {
    int[][] counters = {{0}, {0}};
    onFourThreads(
        n -> {
          for (int i = 0; i < 25; i++) {
            kernels.countBoth(threads(64), counters[n % 2], counters[1 - n % 2]);
          }
        });
    assertThat(List.of(counters[0][0], counters[1][0])).containsOnly(4 * 25 * 64);
  }

  @Kernel
  static void countOften(int[] counter) {
    for (int trip = 0; trip < 64; trip++) {
      Atomics.add(counter, 0, trip);
    }
  }

  @Test
  void aRangeAndAKernelShareACounter() {
    int[] counter = {0};
    onFourThreads(
        n -> {
          for (int round = 0; round < 25; round++) {
            if (n % 2 == 0) {
              kernels.countOften(threads(64), counter);
            } else {
              device.range(0, 64).forEach(i -> Atomics.add(counter, 0, 2016));
            }
          }
        });
    assertThat(counter).containsExactly(4 * 25 * 64 * 2016);
  }

  record Cell(int value) {}

  static final class Sheet {
    final Cell[] cells = new Cell[4 << 10];
  }

  @Kernel
  static void fillInField(Sheet sheet, int first) {
    sheet.cells[first + globalIdX()] = new Cell(first);
  }

  @Test
  void launchesShareAnArrayOfNullsThatTheyFindInAField() {
    for (int round = 0; round < 10; round++) {
      Sheet sheet = new Sheet();
      onFourThreads(n -> kernels.fillInField(Grid.covering(1 << 10), sheet, n << 10));
      assertThat(sheet.cells).doesNotContainNull();
    }
  }

  @Kernel
  static void storeThenLoad(int[] first, int[] second) {
    first[1] = 7;
    second[3] = second[0];
  }

  @Test
  void twoLoansOfOneArrayOverlap() {
    int[] array = new int[5];
    try (Device cpu = Device.cpu()) {
      new SharedArraysTestLauncher(cpu)
          .storeThenLoad(ONE, cpu.borrow(array).slice(0, 4), cpu.borrow(array).slice(1, 4));
    }
    assertThat(array).containsExactly(0, 7, 0, 0, 7);
  }
}
