package dev.jptx.conformance.ranges;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jptx.FloatArray;
import dev.jptx.IntArray;
import dev.jptx.IntRange;
import dev.jptx.RecordArray;
import dev.jptx.conformance.Bitwise;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Scans, and the filters whose places they find. */
class RangeScansTest extends OnRangeData {
  @Test
  void aFilterKeepsTheOrder() {
    for (int n : sizesAndLarge().toArray()) {
      int[] x = data(n);
      int[] kept = large(n).range(0, n).map(i -> x[i]).filter(v -> v % 3 == 0).toArray();
      Bitwise.assertEqual(kept, IntStream.of(x).filter(v -> v % 3 == 0).toArray());
    }
  }

  @Test
  void aFilterMayKeepWholeRowsOfWideLoads() {
    int[] x = IntStream.range(0, 5000).toArray();
    assertThat(device.range(0, x.length).map(i -> x[i]).filter(v -> v % 1000 != 999).toArray())
        .isEqualTo(IntStream.of(x).filter(v -> v % 1000 != 999).toArray());
  }

  @Test
  void recordsAreStoredAndCaptured() {
    int[] x = data(300);
    RecordArray<Place> places = device.records(Place.class, 300);
    long count =
        device.range(0, 300).filter(i -> x[i] > 0).mapToObj(i -> hit(x, i).place()).into(places);
    Place[] expected =
        IntStream.range(0, 300)
            .filter(i -> x[i] > 0)
            .mapToObj(i -> hit(x, i).place())
            .toArray(Place[]::new);
    assertThat(device.range(0, count).mapToObj(places::get).toArray(Place[]::new))
        .isEqualTo(expected);
  }

  @Test
  void aScanOfRecordsGoesOnAcrossStretchesWithNoElement() {
    int n = 5000;
    for (int step : new int[] {1, 2400}) {
      Affine[] expected =
          IntStream.range(0, n)
              .filter(i -> i % step == 0)
              .mapToObj(i -> new Affine(i | 3, i + 1))
              .toArray(Affine[]::new);
      Arrays.parallelPrefix(expected, Affine::then);
      IntRange all = device.range(0, n);
      assertThat(
              step == 1
                  ? all.mapToObj(i -> new Affine(i | 3, i + 1))
                      .scan(new Affine(1, 0), Affine::then)
                      .toArray()
                  : all.filter(i -> isMultiple(i, step))
                      .mapToObj(i -> new Affine(i | 3, i + 1))
                      .scan(new Affine(1, 0), Affine::then)
                      .toArray())
          .isEqualTo(expected);
    }
  }

  @Test
  void aScanFollowsAFilter() {
    for (int n : new int[] {0, 33, 9000}) {
      int[] x = data(n);
      int[] expected = IntStream.of(x).filter(v -> v > 0).toArray();
      Arrays.parallelPrefix(expected, Integer::sum);
      assertThat(
              device.range(0, n).map(i -> x[i]).filter(v -> v > 0).scan(0, Integer::sum).toArray())
          .isEqualTo(expected);
    }
  }

  @Test
  void aScanAfterAFilterStaysWithinATargetThatIsTooShort() {
    IntArray room = device.ints(5);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                device
                    .range(1, 90)
                    .filter(i -> i % 2 == 1)
                    .scan(0, Integer::sum)
                    .into(room.slice(1, 3)))
        .withMessageContaining("has 45 elements");
    assertThat(room.toArray()).startsWith(0).endsWith(0);
  }

  @Test
  void aFloatingPointScanHasTheSameBitsEverywhere() {
    int[] x = data(20_001);
    float[] sums =
        assertResultsAgree(
            (on, unused) -> {
              FloatArray out = on.floats(x.length);
              on.range(0, x.length).mapToFloat(i -> x[i] / 7f).scan(0, Float::sum).into(out);
              return out.toArray();
            });
    assertThat(sums[x.length - 1] - IntStream.of(x).sum() / 7f).isBetween(-0.1f, 0.1f);
  }

  @Test
  void droppedElementsKeepTheirPlacesInAScanOfDoubles() {
    int[] x = data(9001);
    double[] sums =
        assertResultsAgree(
            (on, unused) ->
                on.range(0, x.length)
                    .filter(i -> x[i] > 0)
                    .mapToDouble(i -> 1.0 / x[i])
                    .scan(0, Double::sum)
                    .toArray());
    assertThat(sums).hasSize((int) IntStream.of(x).filter(v -> v > 0).count()).isSorted();
  }

  private static int collatzSteps(int start) {
    int steps = 0;
    for (long at = start; at > 1; at = at % 2 == 0 ? at / 2 : 3 * at + 1) {
      steps++;
    }
    return steps;
  }

  @Test
  void aChainWithALoopIsScanned() {
    int[] expected = IntStream.range(1, 300).map(RangeScansTest::collatzSteps).toArray();
    Arrays.parallelPrefix(expected, Math::max);
    assertThat(device.range(1, 300).map(RangeScansTest::collatzSteps).scan(0, Math::max).toArray())
        .isEqualTo(expected);
  }
}
