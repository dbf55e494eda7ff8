package dev.jptx.frontend.library.stream;

import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Serves {@link LongStream}. */
abstract class LongStreamSubstitute extends BaseStreamSubstitute<Long> implements LongStream {
  static LongStream range(long from, long to) {
    long size = from < to ? to - from : 0;
    return longs(
        new Elements<>(
            sink -> {
              long i = from;
              while (i < to && sink.test(i)) {
                i++;
              }
            },
            size >= 0,
            () -> size));
  }

  static LongStream rangeClosed(long from, long last) {
    long size = from <= last ? last - from + 1 : 0;
    Elements.Source<Long> source =
        sink -> {
          long i = from;
          while (i <= last && sink.test(i) && i != Long.MAX_VALUE) {
            i++;
          }
        };
    return longs(new Elements<>(source, from > last || size > 0, () -> size));
  }

  static LongStream empty() {
    return of(new long[0]);
  }

  static LongStream of(long only) {
    return of(new long[] {only});
  }

  static LongStream of(long[] values) {
    return Arrays.stream(values);
  }

  static LongStream iterate(long seed, LongUnaryOperator next) {
    return iterate(seed, x -> true, next);
  }

  static LongStream iterate(long seed, LongPredicate hasNext, LongUnaryOperator next) {
    return longs(Elements.iterate(seed, hasNext::test, next::applyAsLong));
  }

  static LongStream generate(LongSupplier supplier) {
    return longs(Elements.generate(supplier::getAsLong));
  }

  static LongStream concat(LongStream first, LongStream second) {
    return longs(elementsOf(first).concat(elementsOf(second)));
  }

  @Override
  public LongStream sequential() {
    return this;
  }

  @Override
  public LongStream map(LongUnaryOperator mapper) {
    return longs(take(mapper).map(mapper::applyAsLong));
  }

  @Override
  public IntStream mapToInt(LongToIntFunction mapper) {
    return ints(take(mapper).map(mapper::applyAsInt));
  }

  @Override
  public DoubleStream mapToDouble(LongToDoubleFunction mapper) {
    return doubles(take(mapper).map(mapper::applyAsDouble));
  }

  @Override
  public <R> Stream<R> mapToObj(LongFunction<? extends R> mapper) {
    return objects(take(mapper).map(mapper::apply));
  }

  @Override
  public DoubleStream asDoubleStream() {
    return mapToDouble(x -> (double) x);
  }

  @Override
  public Stream<Long> boxed() {
    return objects(take());
  }

  @Override
  public LongStream flatMap(LongFunction<? extends LongStream> mapper) {
    return longs(
        take(mapper)
            .flatMap(
                (x, sink) -> {
                  LongStream inner = mapper.apply(x);
                  return inner == null || inner.allMatch(sink::test);
                }));
  }

  @Override
  public LongStream filter(LongPredicate wanted) {
    return longs(take(wanted).filter(wanted::test));
  }

  @Override
  public LongStream takeWhile(LongPredicate wanted) {
    return longs(take(wanted).takeWhile(wanted::test));
  }

  @Override
  public LongStream dropWhile(LongPredicate unwanted) {
    return longs(take(unwanted).dropWhile(unwanted::test));
  }

  @Override
  public LongStream distinct() {
    return longs(take().distinct());
  }

  @Override
  public LongStream sorted() {
    return longs(
        take()
            .reorder(
                all -> {
                  long[] array = longs(all).toArray();
                  Arrays.sort(array);
                  return elementsOf(of(array));
                }));
  }

  @Override
  public LongStream peek(LongConsumer action) {
    return longs(take(action).peek(action::accept));
  }

  @Override
  public LongStream limit(long most) {
    return longs(take().limit(most));
  }

  @Override
  public LongStream skip(long count) {
    return longs(take().skip(count));
  }

  @Override
  public void forEach(LongConsumer action) {
    take(action).forEach(action::accept);
  }

  @Override
  public void forEachOrdered(LongConsumer action) {
    forEach(action);
  }

  @Override
  public boolean anyMatch(LongPredicate wanted) {
    return take(wanted).anyMatch(wanted::test);
  }

  @Override
  public boolean allMatch(LongPredicate wanted) {
    return !anyMatch(wanted.negate());
  }

  @Override
  public boolean noneMatch(LongPredicate wanted) {
    return !anyMatch(wanted);
  }

  @Override
  public long reduce(long identity, LongBinaryOperator operator) {
    return take(operator).reduce(identity, operator::applyAsLong);
  }

  @Override
  public OptionalLong reduce(LongBinaryOperator operator) {
    return unboxed(take(operator).reduce(operator::applyAsLong));
  }

  @Override
  public OptionalLong min() {
    return reduce(Math::min);
  }

  @Override
  public OptionalLong max() {
    return reduce(Math::max);
  }

  @Override
  public long sum() {
    return reduce(0, (a, b) -> a + b);
  }

  @Override
  public LongSummaryStatistics summaryStatistics() {
    return take().collect(new LongSummaryStatistics(), LongSummaryStatistics::accept);
  }

  @Override
  public OptionalDouble average() {
    LongSummaryStatistics all = summaryStatistics();
    return all.getCount() > 0 ? OptionalDouble.of(all.getAverage()) : OptionalDouble.empty();
  }

  @Override
  public OptionalLong findFirst() {
    return unboxed(take().findFirst());
  }

  @Override
  public OptionalLong findAny() {
    return findFirst();
  }

  @Override
  public long[] toArray() {
    Elements<Long> all = take().counted();
    long[] array = new long[all.length()];
    all.forEachIndexed((x, i) -> array[i] = x);
    return array;
  }

  private static OptionalLong unboxed(Optional<Long> result) {
    return result.isPresent() ? OptionalLong.of(result.get()) : OptionalLong.empty();
  }
}
