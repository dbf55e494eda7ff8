package dev.jptx.benchmarks.measure;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What a kernel wrote.
 *
 * @param source the build and the device, for messages
 * @param array any primitive array of numbers
 */
public record Result(String source, Object array) {
  /**
   * Describes the first element that is off. The tolerance is relative to the expected element plus
   * the mean magnitude, since a sum that cancels keeps the error of its terms; zero demands equal
   * bits.
   */
  public Optional<String> differenceFrom(Result expected, double tolerance) {
    if (Objects.deepEquals(array, expected.array)) {
      return Optional.empty();
    }
    if (Array.getLength(array) != Array.getLength(expected.array)) {
      return Optional.of("%s and %s differ in length".formatted(source, expected.source));
    }
    double mean = expected.indices().mapToDouble(i -> Math.abs(expected.at(i))).average().orElse(0);
    return indices()
        .filter(
            i ->
                tolerance == 0
                    ? !Array.get(array, i).equals(Array.get(expected.array, i))
                    : !isClose(at(i), expected.at(i), tolerance, mean))
        .mapToObj(
            i ->
                "element %s is %s from %s, but %s from %s"
                    .formatted(i, at(i), source, expected.at(i), expected.source))
        .findFirst();
  }

  /** The first {@link #differenceFrom} among results that correspond. */
  public static Optional<String> firstDifference(
      List<Result> actual, List<Result> expected, double tolerance) {
    return IntStream.range(0, actual.size())
        .mapToObj(i -> actual.get(i).differenceFrom(expected.get(i), tolerance))
        .flatMap(Optional::stream)
        .findFirst();
  }

  /** Throws with {@link #differenceFrom}, if there is one. */
  public void requireLike(Result expected, double tolerance) {
    Optional<String> difference = differenceFrom(expected, tolerance);
    if (difference.isPresent()) {
      throw new IllegalStateException(difference.get());
    }
  }

  private static boolean isClose(double actual, double expected, double tolerance, double mean) {
    return Double.compare(actual, expected) == 0
        || Math.abs(actual - expected) < tolerance * (Math.abs(expected) + mean);
  }

  private IntStream indices() {
    return IntStream.range(0, Array.getLength(array)).parallel();
  }

  /** Reflection is a native call, which is too slow for the large results of a GPU. */
  private double at(int index) {
    if (array instanceof float[] floats) {
      return floats[index];
    }
    return array instanceof double[] doubles ? doubles[index] : Array.getDouble(array, index);
  }
}
