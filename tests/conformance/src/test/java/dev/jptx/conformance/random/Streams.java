package dev.jptx.conformance.random;

import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Stands in for a device, with the JDK's streams over the indices that lie in a window. */
public record Streams(int lowest, int beyond) {
  static final Streams WHOLE = new Streams(Integer.MIN_VALUE, Integer.MAX_VALUE);

  public IntStream range(int from, int to) {
    return IntStream.range(Math.max(from, lowest), Math.min(to, beyond));
  }

  public LongStream range(long from, long to) {
    return LongStream.range(Math.max(from, lowest), Math.min(to, beyond));
  }

  public static IntStream scan(IntStream stream, int identity, IntBinaryOperator operator) {
    int[] elements = stream.toArray();
    Arrays.parallelPrefix(elements, operator);
    return IntStream.of(elements).map(element -> operator.applyAsInt(identity, element));
  }

  public static LongStream scan(LongStream stream, long identity, LongBinaryOperator operator) {
    long[] elements = stream.toArray();
    Arrays.parallelPrefix(elements, operator);
    return LongStream.of(elements).map(element -> operator.applyAsLong(identity, element));
  }
}
