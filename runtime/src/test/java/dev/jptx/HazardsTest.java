package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.jptx.fake.FakeGpu;
import dev.jptx.fixture.KernelsLauncher;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams that share arrays with no event between them, on a GPU that runs work late. */
@Timeout(60)
class HazardsTest extends CudaFixture {
  private static final Grid FEW = Grid.blocks(1).blockSize(8);

  private final GpuStream first = device.newStream();
  private final GpuStream second = device.newStream();
  private final KernelsLauncher onFirst = new KernelsLauncher(first);
  private final KernelsLauncher onSecond = new KernelsLauncher(second);

  /** Work on a stream, and the same on Java arrays. */
  private record Step(Runnable queue, Runnable expect) {}

  /** Slices of one array and of one pinned buffer, and what they should hold. */
  private final class Shared {
    final SplittableRandom random = new SplittableRandom(1);
    final List<GpuStream> streams = List.of(first, second, device.defaultStream());
    final float[] expected = new float[64];
    final float[] expectedOnHost = new float[32];
    final FloatArray all = device.floats(64);
    final PinnedBuffer host = device.pinned(4 * 32);
    final Map<List<Integer>, FloatArray> slices = new HashMap<>();

    /** Slices start at multiples of this, and have such lengths. */
    final int unit;

    Shared(int unit) {
      this.unit = unit;
      refill();
    }

    void refill() {
      for (int i = 0; i < expected.length; i++) {
        expected[i] = (float) random.nextInt(1000);
      }
      all.copyFrom(expected);
    }

    GpuStream anyStream() {
      return streams.get(random.nextInt(streams.size()));
    }

    FloatArray slice(int from, int length) {
      return slices.computeIfAbsent(List.of(from, length), any -> all.slice(from, length));
    }

    Step step(GpuStream on) {
      int length = unit * random.nextInt(1, 8 / unit + 1);
      int half = 32 * random.nextInt(2);
      int from = half + (random.nextInt(24) & -unit);
      int to = 32 - half + (random.nextInt(24) & -unit);
      int at = random.nextInt(24) & -unit;
      FloatArray source = slice(from, length);
      FloatArray target = slice(to, length);
      return switch (random.nextInt(6)) {
        case 0 ->
            new Step(
                () -> on.copy(source, target),
                () -> System.arraycopy(expected, from, expected, to, length));
        case 1 ->
            new Step(
                () -> on.copy(source, host.slice(4L * at, 32)),
                () -> System.arraycopy(expected, from, expectedOnHost, at, length));
        case 2 ->
            new Step(
                () -> on.copy(host.slice(4L * at, 32), target),
                () -> System.arraycopy(expectedOnHost, at, expected, to, length));
        default ->
            new Step(
                () -> new KernelsLauncher(on).saxpy(FEW, -1, source, target),
                () ->
                    IntStream.range(0, length)
                        .forEach(i -> expected[to + i] -= expected[from + i]));
      };
    }

    Step replay(GpuStream on) {
      List<Step> steps = Stream.generate(() -> step(on)).limit(random.nextInt(1, 6)).toList();
      GpuGraph graph = on.capture(() -> steps.forEach(step -> step.queue.run()));
      return new Step(graph::launch, () -> steps.forEach(step -> step.expect.run()));
    }

    void run(int count, Supplier<Step> steps) {
      for (int i = 1; i <= count; i++) {
        Step step = steps.get();
        step.queue.run();
        step.expect.run();
        if (random.nextInt(20) == 0) {
          anyStream().synchronize();
        } else if (random.nextInt(20) == 0) {
          int from = random.nextInt(56);
          assertThat(slice(from, 8).toArray())
              .isEqualTo(Arrays.copyOfRange(expected, from, from + 8));
        }
        if (i % 100 == 0) {
          assertThat(all.toArray()).isEqualTo(expected);
          refill(); // Before the values overflow, and hide the order.
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void randomWorkGivesTheResultOfItsProgramOrder(int unit) {
    Shared shared = new Shared(unit);
    shared.run(1000, () -> shared.step(shared.anyStream()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void soDoRandomReplays(int unit) {
    Shared shared = new Shared(unit);
    List<Step> replays =
        Stream.generate(() -> shared.replay(shared.anyStream())).limit(30).toList();
    shared.run(
        400,
        () ->
            shared.random.nextBoolean()
                ? replays.get(shared.random.nextInt(replays.size()))
                : shared.step(shared.anyStream()));
  }

  @Test
  void streamsThatTakeTurnsEachWaitOnlyForTheLast() {
    FloatArray one = device.floats(new float[] {1});
    FloatArray sum = device.floats(1);
    for (int i = 0; i < 50; i++) {
      new KernelsLauncher(device.newStream()).saxpy(FEW, 1, one, sum);
    }
    assertThat(gpu.calls("cuStreamWaitEvent")).isLessThan(50);
    assertThat(sum.get(0)).isEqualTo(50);
  }

  @Test
  void aFaultPassesThroughMoreStreamsThanAStackHasFrames() throws Exception {
    List<ByteArray> arrays = List.of(device.bytes(1), device.bytes(1));
    kernels.move(Grid.blocks(1), arrays.get(0), 5, 0);
    List<GpuStream> streams = Stream.generate(device::newStream).limit(2000).toList();
    for (int i = 0; i < streams.size(); i++) {
      streams.get(i).copy(arrays.get(i % 2), arrays.get(1 - i % 2));
      if (i % 50 == 0) {
        gpu.catchUp();
      }
    }
    gpu.catchUp();
    FutureTask<Throwable> last =
        new FutureTask<>(
            () -> {
              streams.get(streams.size() - 1).synchronize();
              return catchThrowable(arrays.get(0)::toArray);
            });
    new Thread(null, last, "small stack", 180 << 10).start();
    assertThat(last.get()).hasMessageContaining("Index 5");
  }

  @Test
  void workWhoseWaitWasRefusedOrdersNothing() {
    FloatArray one = device.floats(new float[] {1});
    FloatArray x = device.floats(1);
    onFirst.saxpy(FEW, 1, one, x);
    gpu.failNext("cuStreamWaitEvent", FakeGpu.INVALID_VALUE);
    assertFails(() -> onSecond.saxpy(FEW, 1, one, x), "cuStreamWaitEvent");
    kernels.saxpy(FEW, 2, x, x);
    device.defaultStream().synchronize();
    assertThat(x.get(0)).isEqualTo(3);
  }

  @Test
  void theHostDoesNotWait() {
    FloatArray x = device.floats(new float[] {1});
    FloatArray y = device.floats(1);
    gpu.hold(first.handle(), true);
    onFirst.saxpy(FEW, 2, x, x);
    onSecond.saxpy(FEW, 1, x, y);
    onSecond.saxpy(FEW, 1, x, y);
    assertThat(gpu.calls("cuStreamWaitEvent")).isOne();
    gpu.hold(first.handle(), false);
    assertThat(y.get(0)).isEqualTo(6);
  }

  @Test
  void disjointSlicesAndSharedInputsOverlap() {
    FloatArray x = device.floats(new float[] {1});
    FloatArray y = device.floats(8);
    gpu.hold(first.handle(), true);
    for (int i = 0; i < 8; i++) {
      (i % 2 == 0 ? onFirst : onSecond).saxpy(FEW, 1, x, y.slice(i, 1));
    }
    assertThat(y.get(3)).isEqualTo(1);
    assertThat(gpu.calls("cuStreamWaitEvent")).isZero();
    gpu.hold(first.handle(), false);
    assertThat(y.toArray()).containsOnly(1);
  }

  @Test
  void anEventNeedsNoSecondWait() {
    FloatArray x = device.floats(1);
    onFirst.saxpy(FEW, 1, x, x);
    second.waitFor(first.record());
    device.defaultStream().waitFor(second.record());
    kernels.saxpy(FEW, 1, x, x);
    assertThat(gpu.calls("cuStreamWaitEvent")).isEqualTo(2);
  }

  @Test
  void threadsThatShareAnArrayLoseNoUpdate() {
    for (Device shared : List.of(device, Device.jvm(), Device.fastSimulator())) {
      try (shared) {
        FloatArray one = shared.floats(new float[] {1});
        FloatArray sum = shared.floats(1);
        Runnable adder =
            () -> {
              KernelsLauncher own = new KernelsLauncher(shared.newStream());
              for (int i = 0; i < 200; i++) {
                own.saxpy(FEW, 1, one, sum);
              }
            };
        var others = List.of(StreamTest.onNewThread(adder), StreamTest.onNewThread(adder));
        adder.run();
        others.forEach(other -> other.join());
        assertThat(sum.get(0)).isEqualTo(600);
      }
    }
  }
}
