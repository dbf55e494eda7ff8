package dev.jptx.frontend.library.stream;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleFunction;
import java.util.function.DoublePredicate;
import java.util.function.DoubleSupplier;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Serves {@link DoubleStream}. */
abstract class DoubleStreamSubstitute extends BaseStreamSubstitute<Double> implements DoubleStream {
  static DoubleStream empty() {
    return of(new double[0]);
  }

  static DoubleStream of(double only) {
    return of(new double[] {only});
  }

  static DoubleStream of(double[] values) {
    return Arrays.stream(values);
  }

  static DoubleStream iterate(double seed, DoubleUnaryOperator next) {
    return iterate(seed, x -> true, next);
  }

  static DoubleStream iterate(double seed, DoublePredicate hasNext, DoubleUnaryOperator next) {
    return doubles(Elements.iterate(seed, hasNext::test, next::applyAsDouble));
  }

  static DoubleStream generate(DoubleSupplier supplier) {
    return doubles(Elements.generate(supplier::getAsDouble));
  }

  static DoubleStream concat(DoubleStream first, DoubleStream second) {
    return doubles(elementsOf(first).concat(elementsOf(second)));
  }

  @Override
  public DoubleStream sequential() {
    return this;
  }

  @Override
  public DoubleStream map(DoubleUnaryOperator mapper) {
    return doubles(take(mapper).map(mapper::applyAsDouble));
  }

  @Override
  public IntStream mapToInt(DoubleToIntFunction mapper) {
    return ints(take(mapper).map(mapper::applyAsInt));
  }

  @Override
  public LongStream mapToLong(DoubleToLongFunction mapper) {
    return longs(take(mapper).map(mapper::applyAsLong));
  }

  @Override
  public <R> Stream<R> mapToObj(DoubleFunction<? extends R> mapper) {
    return objects(take(mapper).map(mapper::apply));
  }

  @Override
  public Stream<Double> boxed() {
    return objects(take());
  }

  @Override
  public DoubleStream flatMap(DoubleFunction<? extends DoubleStream> mapper) {
    return doubles(
        take(mapper)
            .flatMap(
                (x, sink) -> {
                  DoubleStream inner = mapper.apply(x);
                  return inner == null || inner.allMatch(sink::test);
                }));
  }

  @Override
  public DoubleStream filter(DoublePredicate wanted) {
    return doubles(take(wanted).filter(wanted::test));
  }

  @Override
  public DoubleStream takeWhile(DoublePredicate wanted) {
    return doubles(take(wanted).takeWhile(wanted::test));
  }

  @Override
  public DoubleStream dropWhile(DoublePredicate unwanted) {
    return doubles(take(unwanted).dropWhile(unwanted::test));
  }

  @Override
  public DoubleStream distinct() {
    return doubles(take().distinct());
  }

  @Override
  public DoubleStream sorted() {
    return doubles(
        take()
            .reorder(
                all -> {
                  double[] array = doubles(all).toArray();
                  Arrays.sort(array);
                  return elementsOf(of(array));
                }));
  }

  @Override
  public DoubleStream peek(DoubleConsumer action) {
    return doubles(take(action).peek(action::accept));
  }

  @Override
  public DoubleStream limit(long most) {
    return doubles(take().limit(most));
  }

  @Override
  public DoubleStream skip(long count) {
    return doubles(take().skip(count));
  }

  @Override
  public void forEach(DoubleConsumer action) {
    take(action).forEach(action::accept);
  }

  @Override
  public void forEachOrdered(DoubleConsumer action) {
    forEach(action);
  }

  @Override
  public boolean anyMatch(DoublePredicate wanted) {
    return take(wanted).anyMatch(wanted::test);
  }

  @Override
  public boolean allMatch(DoublePredicate wanted) {
    return !anyMatch(wanted.negate());
  }

  @Override
  public boolean noneMatch(DoublePredicate wanted) {
    return !anyMatch(wanted);
  }

  @Override
  public double reduce(double identity, DoubleBinaryOperator operator) {
    return take(operator).reduce(identity, operator::applyAsDouble);
  }

  @Override
  public OptionalDouble reduce(DoubleBinaryOperator operator) {
    return unboxed(take(operator).reduce(operator::applyAsDouble));
  }

  @Override
  public OptionalDouble min() {
    return reduce(Math::min);
  }

  @Override
  public OptionalDouble max() {
    return reduce(Math::max);
  }

  @Override
  public double sum() {
    return summaryStatistics().getSum(); // compensated, as the stream's is
  }

  @Override
  public DoubleSummaryStatistics summaryStatistics() {
    return take().collect(new DoubleSummaryStatistics(), DoubleSummaryStatistics::accept);
  }

  @Override
  public OptionalDouble average() {
    DoubleSummaryStatistics all = summaryStatistics();
    return all.getCount() > 0 ? OptionalDouble.of(all.getAverage()) : OptionalDouble.empty();
  }

  @Override
  public OptionalDouble findFirst() {
    return unboxed(take().findFirst());
  }

  @Override
  public OptionalDouble findAny() {
    return findFirst();
  }

  @Override
  public double[] toArray() {
    Elements<Double> all = take().counted();
    double[] array = new double[all.length()];
    all.forEachIndexed((x, i) -> array[i] = x);
    return array;
  }

  private static OptionalDouble unboxed(Optional<Double> result) {
    return result.isPresent() ? OptionalDouble.of(result.get()) : OptionalDouble.empty();
  }
}
