package dev.jptx.conformance.kinds;

import static dev.jptx.Gpu.globalIdX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jptx.GpuEvent;
import dev.jptx.GpuGraph;
import dev.jptx.GpuStream;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.KernelException;
import dev.jptx.PinnedBuffer;
import dev.jptx.conformance.OnEveryDevice;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The order of streams that share arrays, and where their faults go. The runtime's tests have the
 * details, but only these run on a GPU. There the first stream starts late, so a missing wait
 * shows.
 */
class StreamsTest extends OnEveryDevice<StreamsTestLauncher> {
  private static final int N = 256;
  private static final Grid GRID = Grid.covering(N);

  private GpuStream late;
  private GpuStream prompt;
  private StreamsTestLauncher onLate;
  private StreamsTestLauncher onPrompt;
  private IntArray scratch;
  private IntArray x;
  private IntArray y;
  private IntArray z;

  StreamsTest() {
    super(StreamsTestLauncher::new);
  }

  @Kernel
  static void spin(int trips, int[] state) {
    int value = state[0];
    for (int i = 0; i < trips; i++) {
      value = value * value + i;
    }
    state[0] = value;
  }

  @Kernel
  static void add(int amount, int[] in, int[] out) {
    out[globalIdX()] = in[globalIdX()] + amount;
  }

  @Kernel
  static void mark(int[] index, int[] out) {
    out[index[0]] = 1;
  }

  @BeforeEach
  void openStreams() {
    late = device.newStream();
    prompt = device.newStream();
    onLate = new StreamsTestLauncher(late);
    onPrompt = new StreamsTestLauncher(prompt);
    scratch = device.ints(1);
    x = device.ints(from(0));
    y = device.ints(N);
    z = device.ints(N);
    // Loading a module can wait for the whole GPU, which would hide a missing wait.
    onPrompt.add(GRID, 0, y, z);
    onPrompt.mark(ONE, scratch, z);
    device.synchronize();
  }

  private void delay() {
    onLate.spin(ONE, onHardware() ? 1 << 25 : 1, scratch);
  }

  private static int[] from(int first) {
    return IntStream.range(first, first + N).toArray();
  }

  @Test
  void aReadWaitsForAnotherStreamsWrite() {
    delay();
    onLate.add(GRID, 1, x, y);
    onPrompt.add(GRID, 10, y, z);
    assertThat(z.toArray()).isEqualTo(from(11));
  }

  @Test
  void aWriteWaitsForAnotherStreamsReadAndWrite() {
    delay();
    onLate.add(GRID, 1, x, y);
    prompt.copy(z, x);
    delay();
    onLate.add(GRID, 2, y, z);
    onPrompt.add(GRID, 5, y, z);
    assertThat(y.toArray()).isEqualTo(from(1));
    assertThat(z.toArray()).isEqualTo(from(6));
  }

  @Test
  void theDefaultStreamAndPinnedCopiesWaitToo() {
    try (PinnedBuffer host = device.pinned(N * Integer.BYTES)) {
      host.buffer().asIntBuffer().put(from(100));
      delay();
      late.copy(host, x);
      kernels.add(GRID, 1, x, y);
      prompt.copy(y, host);
      int[] back = new int[N];
      host.buffer().asIntBuffer().get(back);
      assertThat(back).isEqualTo(from(101));
    }
  }

  @Test
  void aReplayWaitsAndIsWaitedFor() {
    try (GpuGraph graph = prompt.capture(() -> onPrompt.add(GRID, 10, y, z))) {
      for (int round = 1; round <= 2; round++) {
        delay();
        onLate.add(GRID, 1, x, y);
        graph.launch();
        kernels.add(GRID, 100, z, x);
      }
      assertThat(x.toArray()).isEqualTo(from(222));
    }
  }

  @Test
  void anEventOrdersStreamsThatShareNothing() {
    delay();
    try (GpuEvent delayed = late.record()) {
      prompt.waitFor(delayed);
      onPrompt.add(GRID, 1, x, y);
      prompt.synchronize();
      assertThat(delayed.isDone()).isTrue();
    }
  }

  @Test
  void aFaultFollowsItsDataToAnotherStreamAndNoFurther() {
    IntArray outside = device.ints(new int[] {N});
    IntArray unrelated = device.ints(N);
    delay();
    onLate.mark(ONE, outside, y);
    onLate.add(GRID, 1, x, unrelated);
    onPrompt.add(GRID, 1, y, z);
    assertThat(unrelated.toArray()).isEqualTo(from(1));
    assertThatThrownBy(z::toArray)
        .isInstanceOf(KernelException.class)
        .hasCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Test
  void queuedLaunchesEachKeepTheirOwnFault() {
    int[] indices = {7, -1, 8, N + 1, N + 2, 9};
    IntArray all = device.ints(indices);
    IntArray[] outs = Arrays.stream(indices).mapToObj(i -> device.ints(N)).toArray(IntArray[]::new);
    delay();
    for (int i = 0; i < indices.length; i++) {
      onLate.mark(ONE, all.slice(i, 1), outs[i]);
    }
    for (int i = indices.length - 1; i >= 0; i--) {
      if (indices[i] >= 0 && indices[i] < N) {
        assertThat(outs[i].get(indices[i])).isOne();
      } else {
        assertThatThrownBy(outs[i]::toArray).hasMessageContaining("Index " + indices[i] + " ");
      }
    }
  }
}
