package dev.jptx.conformance.ranges;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jptx.Atomics;
import dev.jptx.Device;
import dev.jptx.Int4;
import dev.jptx.IntArray;
import dev.jptx.conformance.OnEveryDevice;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** What the lambdas of real loops capture. */
class CapturesTest extends OnEveryDevice<Device> {
  record Count(int value) {}

  static class Shape {
    int size() {
      return 0;
    }
  }

  CapturesTest() {
    super(device -> device);
  }

  @Test
  void atomicsUpdateJavaArrays() {
    int[] counts = new int[3];
    device
        .range(0, 3000)
        .forEach(
            i -> {
              Atomics.add(counts, i % 3, 1);
              Atomics.fence();
            });
    assertThat(counts).containsExactly(1000, 1000, 1000);
  }

  @Test
  void aLambdaOrAnObjectThatTheMethodMakesNeedsNoExactType() {
    for (int round = 1; round <= 2; round++) {
      int factor = round;
      int[] table = {factor, 20, 30};
      IntUnaryOperator scaled = x -> x * factor;
      IntUnaryOperator looked = x -> table[x];
      Shape shape =
          new Shape() {
            @Override
            int size() {
              return 100 * factor;
            }
          };
      assertThat(
              device
                  .range(0, 3)
                  .map(looked::applyAsInt)
                  .map(x -> scaled.applyAsInt(x) + shape.size())
                  .toArray())
          .containsExactly(factor * factor + 100 * factor, 120 * factor, 130 * factor);
    }
  }

  /** At run time these chains cannot be told apart, so one kernel must serve them all. */
  @Test
  void chainsOfTheSameMethodReferencesKeepTheirOwnBoundsAndCaptures() {
    IntArray x = device.ints(new int[] {1, 2, 0});
    IntArray y = device.ints(new int[] {10, 20, 30});
    assertThat(device.range(0, 3).map(x::get).map(x::get).toArray()).containsExactly(2, 0, 1);
    assertThat(device.range(0, 3).map(x::get).map(y::get).toArray()).containsExactly(20, 30, 10);
    assertThat(device.range(1, 3).map(x::get).map(x::get).toArray()).containsExactly(0, 1);
  }

  @Test
  void vectorsAreLoadedAndStored() {
    int[] x = {1, 2, 3, 4, 5, 6, 7, 8};
    IntArray y = device.ints(8);
    device.range(0, 2).forEach(i -> Int4.load(x, 4 * i).store(y, 4 - 4 * i));
    assertThat(y.toArray()).containsExactly(5, 6, 7, 8, 1, 2, 3, 4);
  }

  @Test
  void aMethodReferenceUnboxesAndWidensACollectionsElements() {
    List<List<? extends Number>> lists =
        List.of(List.of(1.5, -2.0), List.of((1L << 40) + 1, 3L), List.of(7, 8));
    for (List<? extends Number> list : lists) {
      @SuppressWarnings("unchecked") // A class file says no more of the elements than this.
      List<Double> numbers = (List<Double>) list;
      assertThat(device.range(0, 2).mapToDouble(numbers::get).toArray())
          .containsExactly(list.get(0).doubleValue(), list.get(1).doubleValue());
    }
  }

  @Test
  void aMethodReferenceGivesACollectionsRecords() {
    List<Count> counts = List.of(new Count(4), new Count(5));
    assertThat(device.range(0, 2).mapToObj(counts::get).toArray())
        .containsExactlyElementsOf(counts);
  }

  @Test
  @SuppressWarnings("serial")
  void aSubclassOfACollectionIsRefusedIfItChangesWhatTheLambdaCalls() {
    Map<Integer, Integer> withDefault =
        new HashMap<>(Map.of(0, 1)) {
          @Override
          public Integer get(Object key) {
            return getOrDefault(key, 7);
          }
        };
    assertThat(device.range(0, 3).filter(withDefault::containsKey).count()).isEqualTo(1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.range(0, 3).map(withDefault::get).sum())
        .withMessageContaining("own get");
  }

  @Test
  void aCountWithoutAFilterCallsNoLambda() {
    assertThat(device.range(-1L, 1L << 50).map(i -> 1 / i).count()).isEqualTo((1L << 50) + 1);
    assertThat(device.range(5, 2).count()).isZero();
  }

  @Test
  void aMethodReferencePrints() {
    PrintStream original = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      int start = 40;
      device.range(0, 2).map(i -> start + i).forEach(System.out::println);
      device.synchronize();
    } finally {
      System.setOut(original);
    }
    assertThat(printed.toString(UTF_8).lines()).containsExactlyInAnyOrder("40", "41");
  }

  @Test
  void ptxRefusesAWrittenArrayThatIsAlsoATableOfObjects() {
    Count[] counts = {new Count(1)};
    try (Device simulator = Device.fastSimulator()) {
      assertThat(storeThenRead(simulator, counts, new Object[] {new Count(7)})).isEqualTo(7);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> storeThenRead(simulator, counts, counts))
          .withMessageContaining("counts is written, and also read as objects");
    }
  }

  private static int storeThenRead(Device on, Count[] counts, Object[] objects) {
    int[] read = new int[1];
    on.range(0, 1)
        .forEach(
            i -> {
              counts[i] = new Count(2);
              read[i] = ((Count) objects[i]).value();
            });
    return read[0];
  }
}
