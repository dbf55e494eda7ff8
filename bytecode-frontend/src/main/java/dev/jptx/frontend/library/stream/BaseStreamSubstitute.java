package dev.jptx.frontend.library.stream;

import static java.util.Objects.requireNonNull;

import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What the sequential streams share. The JDK's own keep their stages in a heap. These classes are
 * abstract, so that an operation which they leave out, such as {@code parallel}, is a compile
 * error.
 */
abstract class BaseStreamSubstitute<T> {
  @SuppressWarnings("NullAway.Init")
  private Elements<T> elements;

  private boolean used;

  private static native <S> S allocate(Class<S> type);

  /** Takes those of a stream that a kernel has made. */
  @SuppressWarnings("unchecked")
  static <T> Elements<T> elementsOf(BaseStream<? extends T, ?> stream) {
    return ((BaseStreamSubstitute<T>) stream).take();
  }

  private static <T, S extends BaseStreamSubstitute<T>> S of(Class<S> type, Elements<T> elements) {
    S stream = allocate(type);
    ((BaseStreamSubstitute<T>) stream).elements = elements;
    return stream;
  }

  static IntStream ints(Elements<Integer> elements) {
    return of(IntStreamSubstitute.class, elements);
  }

  static LongStream longs(Elements<Long> elements) {
    return of(LongStreamSubstitute.class, elements);
  }

  static DoubleStream doubles(Elements<Double> elements) {
    return of(DoubleStreamSubstitute.class, elements);
  }

  @SuppressWarnings("unchecked")
  static <T> Stream<T> objects(Elements<T> elements) {
    return of(StreamSubstitute.class, elements);
  }

  /** The endless streams of {@code Random} claim a size, so {@code count} draws no numbers. */
  static Object withGreatestSize(BaseStreamSubstitute<Object> endless) {
    endless.elements = new Elements<>(endless.elements.source(), true, () -> Long.MAX_VALUE);
    return endless;
  }

  /** Takes the elements, for an operation with this argument. */
  final Elements<T> take(Object argument) {
    requireNonNull(argument);
    return take();
  }

  final Elements<T> take() {
    if (used) {
      throw new IllegalStateException("stream has already been operated upon or closed");
    }
    used = true;
    return elements;
  }

  public final long count() {
    return take().count();
  }

  public final boolean isParallel() {
    return false;
  }

  public final void close() {
    used = true;
  }
}
