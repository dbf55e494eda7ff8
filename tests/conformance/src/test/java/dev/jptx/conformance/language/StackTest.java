package dev.jptx.conformance.language;

import static dev.jptx.Gpu.barrier;
import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.sharedInts;
import static dev.jptx.Gpu.threadIdxX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jptx.Grid;
import dev.jptx.Kernel;
import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.OnEveryDevice;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each thread has a stack of its own, of the size that its kernel states. */
class StackTest extends OnEveryDevice<StackTestLauncher> {
  StackTest() {
    super(StackTestLauncher::new);
  }

  private static int triangle(int n) {
    if (n < 0) {
      throw new IllegalArgumentException("negative");
    }
    return n == 0 ? 0 : n + triangle(n - 1);
  }

  @Kernel(stackBytes = 16384)
  static void triangles(int[] numbers) {
    int i = globalIdX();
    if (i < numbers.length) {
      int[] scratch = new int[numbers[i] >> 16];
      try {
        numbers[i] = triangle((short) numbers[i]) + scratch.length;
      } catch (IllegalArgumentException e) {
        if (i == 0) {
          throw e;
        }
      }
    }
  }

  @Test
  void threadsRecurseToTheirOwnDepths() {
    int[] numbers = IntStream.range(0, 70).map(i -> i == 33 ? 2046 : i).toArray();
    int[] expected = IntStream.of(numbers).map(n -> n * (n + 1) / 2).toArray();
    kernels.triangles(Grid.covering(numbers.length), numbers);
    assertThat(numbers).isEqualTo(expected);
  }

  @Test
  void anExceptionKeepsThePlaceWhereItWasMade() {
    Throwable thrown = catchThrowable(() -> kernels.triangles(ONE, new int[] {0xffff})).getCause();
    assertThat(thrown.getStackTrace()[0].toString())
        .endsWith(catchThrowable(() -> triangle(-1)).getStackTrace()[0].toString());
  }

  @Test
  void aFullStackSaysHowToRaiseIt() {
    assumeTrue(kind != DeviceKind.JVM && kind != DeviceKind.CPU, "Java has the JVM's stack");
    int[] longest = {4094 << 16};
    kernels.triangles(Grid.covering(1), longest);
    assertThat(longest).containsExactly(4094);
    assertThatThrownBy(() -> kernels.triangles(Grid.covering(1), new int[] {2047}))
        .cause()
        .isInstanceOf(StackOverflowError.class)
        .hasMessageContainingAll("16384 bytes", "stackBytes");
    assertThatThrownBy(() -> kernels.triangles(Grid.covering(1), new int[] {4097 << 16}))
        .cause()
        .isInstanceOf(OutOfMemoryError.class)
        .hasMessageContainingAll("16384 bytes", "stackBytes");
  }

  private static void swapHalves(int[] a, int[] b, int from, int length) {
    if (length == 1) {
      a[from] += b[from];
    } else {
      swapHalves(b, a, from, length / 2);
      swapHalves(a, b, from + length / 2, length / 2);
      a[from] ^= length;
    }
  }

  @Kernel(block = 32)
  static void betweenBarriers(int length, int[] out) {
    int[] a = sharedInts(128);
    int[] b = sharedInts(128);
    for (int i = threadIdxX(); i < 128; i += 32) {
      a[i] = i;
      b[i] = 3 * i;
    }
    barrier();
    swapHalves(a, b, 4 * threadIdxX(), threadIdxX() % 2 == 0 ? length : 2);
    barrier();
    for (int i = threadIdxX(); i < 128; i += 32) {
      out[i] = a[i];
    }
  }

  @Test
  void aRecursionWorksOnSharedArraysBetweenBarriers() {
    int[] a = IntStream.range(0, 128).toArray();
    int[] b = IntStream.range(0, 128).map(i -> 3 * i).toArray();
    IntStream.range(0, 32).forEach(t -> swapHalves(a, b, 4 * t, t % 2 == 0 ? 4 : 2));
    int[] out = new int[128];
    kernels.betweenBarriers(Grid.blocks(1), 4, out);
    assertThat(out).isEqualTo(a);
  }

  @Test
  void rangesRecurseToo() {
    assertThat(device.range(0, 100).map(i -> triangle(i)).sum()).isEqualTo(99 * 100 * 101 / 6);
  }
}
