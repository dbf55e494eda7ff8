package dev.jptx.algorithms;

import static dev.jptx.algorithms.ElementType.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.FloatArray;
import dev.jptx.GpuGraph;
import dev.jptx.IntArray;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Graphs are captured on zeros, for which the host would take every shortcut. */
class InGraphTest extends OnOneDevice {
  private static final int N = 9001;

  @ParameterizedTest
  @EnumSource(names = {"FLOAT", "LONG"})
  void topKFollowsTheScoresOfEachReplay(ElementType type) {
    List<Number> ties = IntStream.range(0, 4100).mapToObj(i -> type.of(i % 1000 / 998)).toList();
    DeviceArray<?> scores = type.upload(device, ties.stream().map(any -> type.of(0)).toList());
    IntArray best = device.ints(30);
    try (GpuGraph graph =
        device.defaultStream().capture(() -> call(algorithms, "topK", scores, best))) {
      for (List<Number> values : List.of(type.random(ties.size()), ties)) {
        copy(type.upload(device, values), scores);
        graph.launch();
        int[] expected = ordered(values, (a, b) -> ElementType.compare(b, a));
        assertThat(best.toArray()).isEqualTo(Arrays.copyOf(expected, 30));
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static <A> void copy(DeviceArray<A> source, DeviceArray<?> target) {
    DeviceArray.copy(source, (DeviceArray<A>) target);
  }

  @Test
  void sortsSumsAndProductsStartEachReplayAfresh() {
    assertReplays(device);
    try (Device cpu = Device.cpu()) {
      assertReplays(cpu);
    }
  }

  private static void assertReplays(Device device) {
    Algorithms algorithms = new Algorithms(device);
    IntArray keys = device.ints(N);
    IntArray values = device.ints(N);
    IntArray offsets = device.ints(50);
    FloatArray a = device.floats(3);
    FloatArray product = device.floats(9);
    Runnable work =
        () -> {
          algorithms.sortByKey(keys, values);
          algorithms.histogram(values, 0, N, offsets);
          algorithms.exclusivePrefixSum(offsets);
          algorithms.gemm(3, 3, 1, a, a, product);
          assertThatIllegalStateException()
              .isThrownBy(() -> algorithms.sum(keys))
              .withMessageStartingWith("sum cannot be part of a graph");
          assertThatIllegalStateException()
              .isThrownBy(() -> algorithms.reduceByKey(offsets, offsets, keys, values));
        };
    try (GpuGraph graph = device.defaultStream().capture(work)) {
      for (int round = 1; round <= 2; round++) {
        int[] unsorted = new SplittableRandom(round).ints(N).toArray();
        keys.copyFrom(unsorted);
        values.copyFrom(IntStream.range(0, N).toArray());
        a.copyFrom(new float[] {1, round, 0});
        graph.launch();
        int[] sorted = Arrays.stream(unsorted).sorted().toArray();
        assertThat(keys.toArray()).isEqualTo(sorted);
        assertThat(Arrays.stream(values.toArray()).map(i -> unsorted[i]).toArray())
            .isEqualTo(sorted);
        assertThat(offsets.toArray())
            .isEqualTo(IntStream.range(0, 50).map(bin -> (bin * N + 49) / 50).toArray());
        assertThat(product.toArray())
            .containsExactly(1, round, 0, round, round * round, 0, 0, 0, 0);
      }
    }
  }
}
