package dev.jptx.algorithms;

import static dev.jptx.algorithms.ElementType.download;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jptx.DeviceArray;
import dev.jptx.IntArray;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReduceByKeyTest extends OnOneDevice {
  @ParameterizedTest
  @CsvSource({"INT, DOUBLE", "LONG, FLOAT", "FLOAT, LONG", "DOUBLE, INT"})
  void sumsShortRunsAndRunsThatSpanTiles(ElementType keyType, ElementType valueType) {
    SplittableRandom random = new SplittableRandom(1);
    List<Number> keys = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      Number key = keyType.edges.get(random.nextInt(keyType.edges.size()));
      keys.addAll(Collections.nCopies(i == 900 ? 12_000 : random.nextInt(1, 4), key));
    }
    for (int n : new int[] {0, 1, 8192, keys.size()}) {
      assertReduces(keyType, keys.subList(0, n), valueType);
    }
  }

  private static void assertReduces(ElementType keyType, List<Number> keys, ElementType valueType) {
    List<Number> values = valueType.summable(keys.size());
    List<Number> expectedKeys = new ArrayList<>();
    List<Number> expectedSums = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      if (i > 0 && keys.get(i).equals(keys.get(i - 1))) {
        int last = expectedSums.size() - 1;
        expectedSums.set(last, valueType.plus(expectedSums.get(last), values.get(i)));
      } else {
        expectedKeys.add(keys.get(i));
        expectedSums.add(values.get(i));
      }
    }
    int runs = expectedKeys.size();
    expectedKeys.add(keyType.of(7));
    expectedSums.add(valueType.of(7));
    DeviceArray<Object> runKeys =
        keyType.upload(device, Collections.nCopies(runs + 1, keyType.of(7)));
    DeviceArray<Object> sums =
        valueType.upload(device, Collections.nCopies(runs + 1, valueType.of(7)));
    assertThat(
            algorithms.reduceByKey(
                keyType.upload(device, keys), valueType.upload(device, values), runKeys, sums))
        .isEqualTo(runs);
    assertThat(download(runKeys)).isEqualTo(expectedKeys);
    assertThat(download(sums)).isEqualTo(expectedSums);
  }

  @Test
  void saysHowManyRunsThereAreIfTheyDoNotFit() {
    IntArray keys = device.ints(new int[] {1, 2, 2, 3});
    IntArray room = device.ints(6);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> algorithms.reduceByKey(keys, keys, room.slice(0, 2), room.slice(3, 3)))
        .withMessage("reduceByKey: there are 3 runs, but runKeys has 2 elements and sums has 3");
    assertThat(room.toArray()).containsExactly(1, 2, 0, 0, 0, 0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> algorithms.reduceByKey(keys, keys, room.slice(0, 3), room.slice(3, 2)));
    assertThat(room.toArray()).containsExactly(1, 2, 3, 0, 0, 0);
  }
}
