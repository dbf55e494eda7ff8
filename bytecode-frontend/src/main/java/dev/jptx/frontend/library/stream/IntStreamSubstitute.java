package dev.jptx.frontend.library.stream;

import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Serves {@link IntStream}. */
abstract class IntStreamSubstitute extends BaseStreamSubstitute<Integer> implements IntStream {
  static IntStream range(int from, int to) {
    long size = Math.max(0, (long) to - from);
    return ints(
        new Elements<>(
            sink -> {
              int i = from;
              while (i < to && sink.test(i)) {
                i++;
              }
            },
            true,
            () -> size));
  }

  static IntStream rangeClosed(int from, int last) {
    long size = Math.max(0, (long) last - from + 1);
    Elements.Source<Integer> source =
        sink -> {
          int i = from;
          while (i <= last && sink.test(i) && i != Integer.MAX_VALUE) {
            i++;
          }
        };
    return ints(new Elements<>(source, true, () -> size));
  }

  static IntStream empty() {
    return of(new int[0]);
  }

  static IntStream of(int only) {
    return of(new int[] {only});
  }

  static IntStream of(int[] values) {
    return Arrays.stream(values);
  }

  static IntStream iterate(int seed, IntUnaryOperator next) {
    return iterate(seed, x -> true, next);
  }

  static IntStream iterate(int seed, IntPredicate hasNext, IntUnaryOperator next) {
    return ints(Elements.iterate(seed, hasNext::test, next::applyAsInt));
  }

  static IntStream generate(IntSupplier supplier) {
    return ints(Elements.generate(supplier::getAsInt));
  }

  static IntStream concat(IntStream first, IntStream second) {
    return ints(elementsOf(first).concat(elementsOf(second)));
  }

  @Override
  public IntStream sequential() {
    return this;
  }

  @Override
  public IntStream map(IntUnaryOperator mapper) {
    return ints(take(mapper).map(mapper::applyAsInt));
  }

  @Override
  public LongStream mapToLong(IntToLongFunction mapper) {
    return longs(take(mapper).map(mapper::applyAsLong));
  }

  @Override
  public DoubleStream mapToDouble(IntToDoubleFunction mapper) {
    return doubles(take(mapper).map(mapper::applyAsDouble));
  }

  @Override
  public <R> Stream<R> mapToObj(IntFunction<? extends R> mapper) {
    return objects(take(mapper).map(mapper::apply));
  }

  @Override
  public LongStream asLongStream() {
    return mapToLong(x -> x);
  }

  @Override
  public DoubleStream asDoubleStream() {
    return mapToDouble(x -> (double) x);
  }

  @Override
  public Stream<Integer> boxed() {
    return objects(take());
  }

  @Override
  public IntStream flatMap(IntFunction<? extends IntStream> mapper) {
    return ints(
        take(mapper)
            .flatMap(
                (x, sink) -> {
                  IntStream inner = mapper.apply(x);
                  return inner == null || inner.allMatch(sink::test);
                }));
  }

  @Override
  public IntStream filter(IntPredicate wanted) {
    return ints(take(wanted).filter(wanted::test));
  }

  @Override
  public IntStream takeWhile(IntPredicate wanted) {
    return ints(take(wanted).takeWhile(wanted::test));
  }

  @Override
  public IntStream dropWhile(IntPredicate unwanted) {
    return ints(take(unwanted).dropWhile(unwanted::test));
  }

  @Override
  public IntStream distinct() {
    return ints(take().distinct());
  }

  @Override
  public IntStream sorted() {
    return ints(
        take()
            .reorder(
                all -> {
                  int[] array = ints(all).toArray();
                  Arrays.sort(array);
                  return elementsOf(of(array));
                }));
  }

  @Override
  public IntStream peek(IntConsumer action) {
    return ints(take(action).peek(action::accept));
  }

  @Override
  public IntStream limit(long most) {
    return ints(take().limit(most));
  }

  @Override
  public IntStream skip(long count) {
    return ints(take().skip(count));
  }

  @Override
  public void forEach(IntConsumer action) {
    take(action).forEach(action::accept);
  }

  @Override
  public void forEachOrdered(IntConsumer action) {
    forEach(action);
  }

  @Override
  public boolean anyMatch(IntPredicate wanted) {
    return take(wanted).anyMatch(wanted::test);
  }

  @Override
  public boolean allMatch(IntPredicate wanted) {
    return !anyMatch(wanted.negate());
  }

  @Override
  public boolean noneMatch(IntPredicate wanted) {
    return !anyMatch(wanted);
  }

  @Override
  public int reduce(int identity, IntBinaryOperator operator) {
    return take(operator).reduce(identity, operator::applyAsInt);
  }

  @Override
  public OptionalInt reduce(IntBinaryOperator operator) {
    return unboxed(take(operator).reduce(operator::applyAsInt));
  }

  @Override
  public OptionalInt min() {
    return reduce(Math::min);
  }

  @Override
  public OptionalInt max() {
    return reduce(Math::max);
  }

  @Override
  public int sum() {
    return reduce(0, (a, b) -> a + b);
  }

  @Override
  public IntSummaryStatistics summaryStatistics() {
    return take().collect(new IntSummaryStatistics(), IntSummaryStatistics::accept);
  }

  @Override
  public OptionalDouble average() {
    IntSummaryStatistics all = summaryStatistics();
    return all.getCount() > 0 ? OptionalDouble.of(all.getAverage()) : OptionalDouble.empty();
  }

  @Override
  public OptionalInt findFirst() {
    return unboxed(take().findFirst());
  }

  @Override
  public OptionalInt findAny() {
    return findFirst();
  }

  @Override
  public int[] toArray() {
    Elements<Integer> all = take().counted();
    int[] array = new int[all.length()];
    all.forEachIndexed((x, i) -> array[i] = x);
    return array;
  }

  private static OptionalInt unboxed(Optional<Integer> result) {
    return result.isPresent() ? OptionalInt.of(result.get()) : OptionalInt.empty();
  }
}
