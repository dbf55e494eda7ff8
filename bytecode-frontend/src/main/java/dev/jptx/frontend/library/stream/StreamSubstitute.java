package dev.jptx.frontend.library.stream;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.BaseStream;
import java.util.stream.Collector;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Serves {@link Stream}. */
abstract class StreamSubstitute<T> extends BaseStreamSubstitute<T> implements Stream<T> {
  static Stream<Object> empty() {
    return of(new Object[0]);
  }

  static Stream<Object> of(Object only) {
    return of(new Object[] {only});
  }

  static Stream<Object> of(Object[] values) {
    return Arrays.stream(values);
  }

  static <T> Stream<T> iterate(T seed, UnaryOperator<T> next) {
    return iterate(seed, x -> true, next);
  }

  static <T> Stream<T> iterate(T seed, Predicate<T> hasNext, UnaryOperator<T> next) {
    return objects(Elements.iterate(seed, requireNonNull(hasNext), requireNonNull(next)));
  }

  static <T> Stream<T> generate(Supplier<T> supplier) {
    return objects(Elements.generate(requireNonNull(supplier)));
  }

  static <T> Stream<T> concat(Stream<T> first, Stream<T> second) {
    return objects(elementsOf(first).concat(elementsOf(second)));
  }

  /** {@code Collection.stream}, for one of the JDK's collections that the kernel has made. */
  static <T> Stream<T> over(Collection<T> collection) {
    return objects(Elements.of(collection));
  }

  @Override
  public Stream<T> sequential() {
    return this;
  }

  @Override
  public <R> Stream<R> map(Function<? super T, ? extends R> mapper) {
    return objects(take(mapper).map(mapper));
  }

  @Override
  public IntStream mapToInt(ToIntFunction<? super T> mapper) {
    return ints(take(mapper).map(mapper::applyAsInt));
  }

  @Override
  public LongStream mapToLong(ToLongFunction<? super T> mapper) {
    return longs(take(mapper).map(mapper::applyAsLong));
  }

  @Override
  public DoubleStream mapToDouble(ToDoubleFunction<? super T> mapper) {
    return doubles(take(mapper).map(mapper::applyAsDouble));
  }

  @Override
  public Stream<T> filter(Predicate<? super T> wanted) {
    return objects(take(wanted).filter(wanted));
  }

  @Override
  public Stream<T> takeWhile(Predicate<? super T> wanted) {
    return objects(take(wanted).takeWhile(wanted));
  }

  @Override
  public <R> Stream<R> flatMap(Function<? super T, ? extends Stream<? extends R>> mapper) {
    return objects(flatten(mapper));
  }

  @Override
  public IntStream flatMapToInt(Function<? super T, ? extends IntStream> mapper) {
    return ints(flatten(mapper));
  }

  @Override
  public LongStream flatMapToLong(Function<? super T, ? extends LongStream> mapper) {
    return longs(flatten(mapper));
  }

  @Override
  public DoubleStream flatMapToDouble(Function<? super T, ? extends DoubleStream> mapper) {
    return doubles(flatten(mapper));
  }

  private <R> Elements<R> flatten(
      Function<? super T, ? extends BaseStream<? extends R, ?>> mapper) {
    return take(mapper)
        .flatMap(
            (x, sink) -> {
              BaseStream<? extends R, ?> inner = mapper.apply(x);
              return inner == null || !elementsOf(inner).anyMatch(sink.negate());
            });
  }

  @Override
  public Stream<T> dropWhile(Predicate<? super T> unwanted) {
    return objects(take(unwanted).dropWhile(unwanted));
  }

  @Override
  public Stream<T> distinct() {
    return objects(take().distinct());
  }

  @SuppressWarnings("unchecked")
  @Override
  public Stream<T> sorted() {
    return sorted((a, b) -> ((Comparable<T>) a).compareTo(b));
  }

  @Override
  public Stream<T> sorted(Comparator<? super T> order) {
    return objects(
        take(order)
            .reorder(
                all -> {
                  List<T> list = all.toList();
                  list.sort(order);
                  return Elements.of(list);
                }));
  }

  @Override
  public Stream<T> peek(Consumer<? super T> action) {
    return objects(take(action).peek(action));
  }

  @Override
  public Stream<T> limit(long most) {
    return objects(take().limit(most));
  }

  @Override
  public Stream<T> skip(long count) {
    return objects(take().skip(count));
  }

  @Override
  public void forEach(Consumer<? super T> action) {
    take(action).forEach(action);
  }

  @Override
  public void forEachOrdered(Consumer<? super T> action) {
    forEach(action);
  }

  @Override
  public boolean anyMatch(Predicate<? super T> wanted) {
    return take(wanted).anyMatch(wanted);
  }

  @Override
  public boolean allMatch(Predicate<? super T> wanted) {
    return !anyMatch(wanted.negate());
  }

  @Override
  public boolean noneMatch(Predicate<? super T> wanted) {
    return !anyMatch(wanted);
  }

  @Override
  public T reduce(T identity, BinaryOperator<T> operator) {
    return take(operator).reduce(identity, operator);
  }

  @Override
  public Optional<T> reduce(BinaryOperator<T> operator) {
    return take(operator).reduce(operator);
  }

  @Override
  public <U> U reduce(
      U identity, BiFunction<U, ? super T, U> operator, BinaryOperator<U> combiner) {
    requireNonNull(combiner);
    return take(operator).reduce(identity, operator);
  }

  @Override
  public <R, A> R collect(Collector<? super T, A, R> collector) {
    Elements<T> all = take(collector);
    return collector
        .finisher()
        .apply(all.collect(collector.supplier().get(), collector.accumulator()));
  }

  @Override
  public List<T> toList() {
    return Collections.unmodifiableList(take().toList());
  }

  @Override
  public <A> A[] toArray(IntFunction<A[]> generator) {
    Elements<T> all = take(generator).counted();
    A[] array = generator.apply(all.length());
    if (array.length != all.length()) {
      throw new IllegalStateException(
          "Begin size " + all.length() + " is not equal to fixed size " + array.length);
    }
    Object[] any = array;
    all.forEachIndexed((x, i) -> any[i] = x);
    return array;
  }

  @Override
  public Optional<T> min(Comparator<? super T> order) {
    return reduce(BinaryOperator.minBy(order));
  }

  @Override
  public Optional<T> max(Comparator<? super T> order) {
    return reduce(BinaryOperator.maxBy(order));
  }

  @Override
  public Optional<T> findFirst() {
    return take().findFirst();
  }

  @Override
  public Optional<T> findAny() {
    return findFirst();
  }
}
