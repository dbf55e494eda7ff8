package dev.jptx.conformance.hostdata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Device;
import dev.jptx.Gpu;
import dev.jptx.GpuGraph;
import dev.jptx.GpuStream;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.PinnedBuffer;
import dev.jptx.conformance.DeviceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random work on overlapping slices, in graphs on several streams, leaves what the same work leaves
 * on one stream without graphs. {@code -Djptx.test.graphs=N} runs N sequences.
 */
class RandomGraphsTest {
  private static final int SEQUENCES = Integer.getInteger("jptx.test.graphs", 12);
  private static final int STEPS = 40;
  private static final int STREAMS = 3;
  private static final int ARRAYS = 2;
  private static final int LENGTH = 1200;
  private static final int[] TABLE = new int[2];

  /** Host data, which changes between replays. */
  static final class Model {
    int scale = 3;
    IntArray target;
  }

  @Kernel
  static void mix(int k, IntArray from, IntArray to) {
    long i = Gpu.globalIdLong();
    if (i < to.length()) {
      to.set(i, 3 * to.get(i) + from.get(i) + k);
    }
  }

  @Kernel
  static void apply(Model model) {
    int i = Gpu.globalIdX();
    if (i < model.target.length()) {
      model.target.set(i, model.scale * model.target.get(i) + TABLE[i % 2]);
    }
  }

  /** One copy of all that work can change. */
  private static final class Data implements AutoCloseable {
    final List<IntArray> arrays = new ArrayList<>();
    final PinnedBuffer pinned;
    final Model model = new Model();

    Data(Device device, int seed) {
      Random random = new Random(seed);
      for (int i = 0; i < ARRAYS; i++) {
        arrays.add(device.ints(random.ints(LENGTH).toArray()));
      }
      pinned = device.pinned(Integer.BYTES * LENGTH);
      model.target = arrays.get(0);
    }

    @Override
    public void close() {
      arrays.forEach(IntArray::close);
      pinned.close();
    }
  }

  private record Slice(int array, int from, int length) {
    IntArray of(Data data) {
      return data.arrays.get(array).slice(from, length);
    }

    PinnedBuffer pinned(Data data) {
      return data.pinned.slice((long) Integer.BYTES * from, (long) Integer.BYTES * length);
    }
  }

  private interface Work extends BiConsumer<Data, GpuStream> {}

  private record Captured(GpuStream stream, GpuGraph graph, List<Work> work) {}

  static Stream<DeviceKind> devices() {
    return Stream.concat(DeviceKind.chosen().stream(), Stream.of(DeviceKind.CPU)).distinct();
  }

  @ParameterizedTest
  @MethodSource("devices")
  void replaysEqualTheSameWorkInOrder(DeviceKind kind) {
    try (Device device = kind.open()) {
      List<GpuStream> streams = new ArrayList<>(List.of(device.defaultStream()));
      Stream.generate(device::newStream).limit(STREAMS - 1).forEach(streams::add);
      GpuStream inOrder = device.newStream();
      for (int seed = 0; seed < SEQUENCES; seed++) {
        try (Data actual = new Data(device, seed);
            Data expected = new Data(device, seed)) {
          new Sequence(seed, streams, actual, inOrder, expected).run();
        }
      }
    }
  }

  private static final class Sequence {
    private final int seed;
    private final Random random;
    private final List<GpuStream> streams;
    private final Data actual;
    private final GpuStream inOrder;
    private final Data expected;
    private final List<Captured> graphs = new ArrayList<>();

    Sequence(int seed, List<GpuStream> streams, Data actual, GpuStream inOrder, Data expected) {
      this.seed = seed;
      this.random = new Random(31L * seed);
      this.streams = streams;
      this.actual = actual;
      this.inOrder = inOrder;
      this.expected = expected;
    }

    void run() {
      for (int step = 0; step < STEPS; step++) {
        switch (graphs.isEmpty() ? 0 : random.nextInt(12)) {
          case 0, 1 -> capture();
          case 2 -> graphs.remove(random.nextInt(graphs.size())).graph.close();
          case 3 -> changeHostData();
          case 4 -> assertSame(slice(length()));
          case 5, 6 -> {
            Work work = work();
            work.accept(actual, pick(streams));
            work.accept(expected, inOrder);
          }
          default -> {
            Captured captured = pick(graphs);
            captured.graph.launch();
            captured.work.forEach(work -> work.accept(expected, inOrder));
          }
        }
      }
      graphs.forEach(captured -> captured.graph.close());
      for (int array = 0; array < ARRAYS; array++) {
        assertSame(new Slice(array, 0, LENGTH));
      }
    }

    private void assertSame(Slice slice) {
      assertThat(slice.of(actual).toArray())
          .as("%s of sequence %s", slice, seed)
          .isEqualTo(slice.of(expected).toArray());
      assertThat(slice.pinned(actual).buffer())
          .as("the pinned bytes of sequence %s", seed)
          .isEqualTo(slice.pinned(expected).buffer());
    }

    /** A graph of new work, and of the replays of earlier graphs. */
    private void capture() {
      GpuStream stream = pick(streams);
      List<Work> all = new ArrayList<>();
      Runnable code =
          () -> {
            for (int left = random.nextInt(6); left >= 0; left--) {
              Captured inner = graphs.isEmpty() ? null : pick(graphs);
              if (inner != null && inner.stream == stream && all.size() + inner.work.size() < 8) {
                inner.graph.launch();
                all.addAll(inner.work);
              } else {
                Work work = work();
                work.accept(actual, stream);
                all.add(work);
              }
            }
          };
      graphs.add(new Captured(stream, stream.capture(code), all));
    }

    private void changeHostData() {
      switch (random.nextInt(3)) {
        case 0 -> TABLE[random.nextInt(2)] = random.nextInt(3);
        case 1 -> {
          actual.model.scale = random.nextInt() | 1;
          expected.model.scale = actual.model.scale;
        }
        default -> {
          Slice target = slice(length());
          actual.model.target = target.of(actual);
          expected.model.target = target.of(expected);
        }
      }
    }

    private Work work() {
      int n = length();
      int k = random.nextInt();
      Slice to = slice(n);
      Slice from = sliceApartFrom(to);
      Slice fromOrTo = random.nextBoolean() ? from : to;
      Grid grid = Grid.covering(n).blockSize(32 << random.nextInt(3));
      return switch (random.nextInt(10)) {
        case 0, 1 -> (data, on) -> kernels(on).mix(grid, k, fromOrTo.of(data), to.of(data));
        case 2 -> (data, on) -> kernels(on).apply(grid, data.model);
        case 3 -> (data, on) -> on.copy(from.of(data), to.of(data));
        case 4 -> (data, on) -> on.copy(from.of(data), to.pinned(data));
        case 5 -> (data, on) -> on.copy(from.pinned(data), to.of(data));
        case 6 -> (data, on) -> fill(on, k, to.of(data));
        case 7 -> (data, on) -> sum(on, from.of(data), new Slice(to.array, to.from, 1).of(data));
        case 8 -> (data, on) -> scan(on, from.of(data), to.of(data));
        default ->
            (data, on) -> {
              try (IntArray zeros = on.device().ints(n)) {
                kernels(on).mix(grid, k, to.of(data), zeros);
                kernels(on).mix(grid, k, zeros, from.of(data));
              }
            };
      };
    }

    /** Empty, short, or long enough for a grouped entry. */
    private int length() {
      return random.nextBoolean() ? random.nextInt(40) : 4 * random.nextInt(LENGTH / 8);
    }

    private Slice slice(int length) {
      int from = random.nextInt(LENGTH - length);
      return new Slice(random.nextInt(ARRAYS), random.nextBoolean() ? from : from & -4, length);
    }

    private Slice sliceApartFrom(Slice other) {
      Slice slice;
      do {
        slice = slice(other.length);
      } while (slice.array == other.array && Math.abs(slice.from - other.from) <= other.length);
      return slice;
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }

  private static RandomGraphsTestLauncher kernels(GpuStream on) {
    return new RandomGraphsTestLauncher(on);
  }

  private static void fill(GpuStream on, int k, IntArray to) {
    on.range(0, (int) to.length()).forEach(i -> to.set(i, k + i));
  }

  private static void sum(GpuStream on, IntArray from, IntArray to) {
    on.range(0, (int) from.length()).map(i -> from.get(i)).sumInto(to);
  }

  private static void scan(GpuStream on, IntArray from, IntArray to) {
    on.range(0, (int) from.length()).map(i -> from.get(i)).scan(0, Integer::sum).into(to);
  }
}
