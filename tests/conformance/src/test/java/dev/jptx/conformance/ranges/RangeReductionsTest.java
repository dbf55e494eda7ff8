package dev.jptx.conformance.ranges;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jptx.Device;
import dev.jptx.DoubleRange;
import dev.jptx.FloatRange;
import dev.jptx.KernelException;
import dev.jptx.LongArray;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Chains that end in one value. */
class RangeReductionsTest extends OnRangeData {
  record Moments(double sum, Place last) {
    Moments plus(Moments next) {
      return new Moments(sum + next.sum, next.last);
    }
  }

  @Test
  void aFusedChainSumsAsAStreamDoes() {
    for (int n : sizesAndLarge().toArray()) {
      int[] x = data(n);
      assertThat(large(n).range(0, n).map(i -> x[i]).filter(v -> v > 0).map(v -> v * v).sum())
          .isEqualTo(IntStream.of(x).filter(v -> v > 0).map(v -> v * v).sum());
    }
  }

  @Test
  void wideLoadsStopAtTheLastIndex() {
    for (int n = 4607; n <= 4609; n++) {
      int[] x = data(n);
      assertThat(device.range(0, n).map(i -> x[i]).sum()).isEqualTo(IntStream.of(x).sum());
      assertThat(device.range(0, n).filter(i -> i > 0).toArray()).hasSize(n - 1);
    }
  }

  /** The last block has a thread for each of 256 others, and so takes three rows of four. */
  @Test
  void aReductionCombinesAllOfItsBlocks() {
    int n = 513 * 256;
    assertThat(large(LARGE).range(0, n).filter(i -> isMultiple(i & 3, 3)).count()).isEqualTo(n / 2);
  }

  private static double pairwise(double[] terms, int from, int length) {
    if (from >= terms.length) {
      return 0;
    }
    return length == 1
        ? terms[from]
        : pairwise(terms, from, length / 2) + pairwise(terms, from + length / 2, length / 2);
  }

  @Test
  void aFloatingPointSumIsPairwiseOverTheIndices() {
    for (int n : new int[] {0, 1, 700, (1 << 21) + 777}) {
      int[] x = data(n);
      double[] terms = IntStream.of(x).mapToDouble(v -> v % 5 == 0 ? 0 : 1.0 / v).toArray();
      Device on = large(n > 700 ? LARGE : n);
      assertThat(on.range(0, n).filter(i -> x[i] % 5 != 0).mapToDouble(i -> 1.0 / x[i]).sum())
          .isEqualTo(pairwise(terms, 0, 1 << 22));
    }
  }

  @Test
  void soIsAReductionOfRecordsThatRound() {
    for (int n : new int[] {8, 24, 700, 1600}) {
      int[] x = data(n);
      double[] terms = IntStream.of(x).mapToDouble(v -> v / 7.0).toArray();
      assertThat(
              device
                  .range(0, n)
                  .mapToObj(i -> new Moments(x[i] / 7.0, new Place(i, Sign.OTHER)))
                  .reduce(Moments::plus))
          .hasValue(new Moments(pairwise(terms, 0, 2048), new Place(n - 1, Sign.OTHER)));
    }
  }

  @Test
  void aNullIsNoRecord() {
    int[] x = {1};
    List<ThrowingCallable> chains =
        List.of(
            () ->
                device
                    .range(0, 1)
                    .mapToObj(i -> x[i] > 0 ? null : new Affine(i, i))
                    .max((a, b) -> a.a() - b.a()),
            () ->
                device
                    .range(0, 2)
                    .mapToObj(i -> new Affine(i, i))
                    .reduce((a, b) -> x[0] > 0 ? null : a));
    for (ThrowingCallable chain : chains) {
      assertThat(catchThrowableOfType(KernelException.class, chain))
          .hasCauseInstanceOf(NullPointerException.class);
    }
  }

  @Test
  void extremesFollowMathMinAndMax() {
    float infinity = Float.POSITIVE_INFINITY;
    float[][] cases = {{}, {0f, -0f, 1}, {-0f, 0f}, {3, Float.NaN, 1}, {infinity}, {-infinity}};
    for (float[] x : cases) {
      List<Float> all = IntStream.range(0, x.length).mapToObj(i -> x[i]).toList();
      FloatRange floats = device.range(-1, x.length).filter(i -> i >= 0).mapToFloat(i -> x[i]);
      assertThat(floats.min()).isEqualTo(all.stream().reduce(Math::min));
      assertThat(floats.max()).isEqualTo(all.stream().reduce(Math::max));
      DoubleRange doubles = device.range(0, x.length).mapToDouble(i -> x[i]);
      assertThat(doubles.min()).isEqualTo(all.stream().mapToDouble(v -> v).min());
      assertThat(doubles.max()).isEqualTo(all.stream().mapToDouble(v -> v).max());
    }
  }

  @Test
  void aReductionNeedNotCommute() {
    for (int n : new int[] {0, 1, 33, 700, 1024 + 90}) { // The last warp has three rows of four.
      int[] x = data(n);
      Affine first = new Affine(3, 5); // No identity, so it must count once.
      assertThat(
              device
                  .range(0, n)
                  .filter(i -> x[i] > -500)
                  .mapToObj(i -> new Affine(x[i] | 1, i))
                  .reduce(first, Affine::then))
          .isEqualTo(
              IntStream.range(0, n)
                  .filter(i -> x[i] > -500)
                  .mapToObj(i -> new Affine(x[i] | 1, i))
                  .reduce(first, Affine::then));
    }
  }

  @Test
  void theFirstOfTheGreatestRecordsWins() {
    for (int n : SIZES) {
      int[] x = data(n);
      assertThat(
              device
                  .range(0, n)
                  .mapToObj(i -> hit(x, i))
                  .max((a, b) -> Float.compare(a.score(), b.score())))
          .isEqualTo(
              IntStream.range(0, n).mapToObj(i -> hit(x, i)).max(Comparator.comparing(Hit::score)));
    }
  }

  @Test
  void aSearchFindsTheFirstAndStops() {
    for (long start : new long[] {0, 31, 4000}) {
      assertThat(device.range(0, 1L << 60).filter(i -> i >= start && i % 7 == 3).findFirst())
          .isEqualTo(LongStream.iterate(start, i -> i + 1).filter(i -> i % 7 == 3).findFirst());
    }
    for (int n : SIZES) {
      for (int limit : new int[] {-2000, 990, 2000}) {
        int[] x = data(n);
        assertThat(device.range(0, n).allMatch(i -> x[i] < limit))
            .isEqualTo(IntStream.of(x).allMatch(v -> v < limit));
        assertThat(device.range(0, n).noneMatch(i -> x[i] < limit))
            .isEqualTo(IntStream.of(x).noneMatch(v -> v < limit));
      }
    }
  }

  @Test
  void aSearchReachesTheLastIndex() {
    for (int n : new int[] {1, 32, 700}) {
      assertThat(device.range(0, n).filter(i -> i == n - 1).findFirst()).hasValue(n - 1);
    }
  }

  @Test
  void aCountWithoutAFilterRunsNoLambda() {
    LongArray count = device.longs(new long[] {7, 7});
    device.range(-1, 1L << 60).map(i -> 1 / i).countInto(count);
    assertThat(count.toArray()).containsExactly((1L << 60) + 1, 7);
  }
}
