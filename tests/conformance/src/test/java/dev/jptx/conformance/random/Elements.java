package dev.jptx.conformance.random;

import dev.jptx.DeviceArray;
import dev.jptx.LongArray;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stands in for a range of any type, with a sequential stream of boxes. Where rounding shows, it
 * reduces in the order that {@code docs/ranges.md} promises.
 *
 * @param at the element at a position; null if a filter drops it
 * @param zero that of a primitive type
 */
public record Elements<T>(int from, int to, IntFunction<T> at, T zero, boolean isFiltered) {
  /** Where a range throws an {@link IllegalArgumentException}. */
  @SuppressWarnings("serial")
  static final class TargetTooShort extends RuntimeException {}

  private <U> Elements<U> stage(Function<T, U> mapper, U newZero, boolean filters) {
    IntFunction<U> mapped = i -> Optional.ofNullable(at.apply(i)).map(mapper).orElse(null);
    return new Elements<>(from, to, mapped, newZero, isFiltered || filters);
  }

  public Elements<T> filter(Predicate<T> test) {
    return stage(element -> test.test(element) ? element : null, zero, true);
  }

  public Elements<T> map(UnaryOperator<T> mapper) {
    return stage(mapper, zero, false);
  }

  public Elements<Integer> mapToInt(Function<T, Integer> mapper) {
    return stage(mapper, 0, false);
  }

  public Elements<Long> mapToLong(Function<T, Long> mapper) {
    return stage(mapper, 0L, false);
  }

  public Elements<Float> mapToFloat(Function<T, Float> mapper) {
    return stage(mapper, 0f, false);
  }

  public Elements<Double> mapToDouble(Function<T, Double> mapper) {
    return stage(mapper, 0.0, false);
  }

  public <R extends Record> Elements<R> mapToObj(Function<T, R> mapper) {
    return stage(mapper, null, false);
  }

  /** From left to right, which is not a range's order where rounding shows. */
  public Elements<T> scan(T identity, BinaryOperator<T> operator) {
    List<T> last = new ArrayList<>(List.of(identity));
    return map(
        element -> {
          last.set(0, operator.apply(last.get(0), element));
          return last.get(0);
        });
  }

  private Stream<T> stream() {
    Stream<T> all = IntStream.range(from, to).mapToObj(at);
    return isFiltered ? all.filter(Objects::nonNull) : all;
  }

  public void forEach(Consumer<T> action) {
    stream().forEach(action);
  }

  public long count() {
    return stream().count();
  }

  public Optional<T> findFirst() {
    return stream().findFirst();
  }

  public boolean anyMatch(Predicate<T> test) {
    return stream().anyMatch(test);
  }

  public boolean allMatch(Predicate<T> test) {
    return stream().allMatch(test);
  }

  public boolean noneMatch(Predicate<T> test) {
    return stream().noneMatch(test);
  }

  public Object[] toArray() {
    return stream().toArray();
  }

  public T[] toArray(IntFunction<T[]> generator) {
    return stream().toArray(generator);
  }

  public Optional<T> min(Comparator<T> order) {
    return stream().min(order);
  }

  public Optional<T> max(Comparator<T> order) {
    return stream().max(order);
  }

  public Optional<T> min() {
    return reduce(numeric(Math::min, Math::min, Math::min, Math::min));
  }

  public Optional<T> max() {
    return reduce(numeric(Math::max, Math::max, Math::max, Math::max));
  }

  public T sum() {
    return reduce(zero, numeric(Integer::sum, Long::sum, Float::sum, Double::sum));
  }

  public Optional<Double> average() {
    Number sum =
        rounds()
            ? mapToDouble(element -> ((Number) element).doubleValue()).sum()
            : (Number) mapToLong(element -> ((Number) element).longValue()).sum();
    return count() == 0 ? Optional.empty() : Optional.of(sum.doubleValue() / (double) count());
  }

  public T reduce(T identity, BinaryOperator<T> operator) {
    return reduce(operator).map(total -> operator.apply(identity, total)).orElse(identity);
  }

  public Optional<T> reduce(BinaryOperator<T> operator) {
    return rounds()
        ? pairwise(from, 2 * Integer.highestOneBit(to - from), operator)
        : stream().reduce(operator);
  }

  private boolean rounds() {
    return zero instanceof Float || zero instanceof Double;
  }

  private Optional<T> pairwise(int start, int length, BinaryOperator<T> operator) {
    if (start >= to || length == 1) {
      return start >= to ? Optional.empty() : Optional.ofNullable(at.apply(start));
    }
    Optional<T> left = pairwise(start, length / 2, operator);
    Optional<T> right = pairwise(start + length / 2, length / 2, operator);
    return right.isEmpty()
        ? left
        : left.map(one -> operator.apply(one, right.get())).or(() -> right);
  }

  @SuppressWarnings("unchecked")
  private BinaryOperator<T> numeric(
      BinaryOperator<Integer> ints,
      BinaryOperator<Long> longs,
      BinaryOperator<Float> floats,
      BinaryOperator<Double> doubles) {
    if (rounds()) {
      return (BinaryOperator<T>) (zero instanceof Float ? floats : doubles);
    }
    return (BinaryOperator<T>) (zero instanceof Long ? longs : ints);
  }

  public long into(DeviceArray<?> target) {
    requireRoom(target, isFiltered ? 0 : count());
    return store(stream().toList(), target);
  }

  public void sumInto(DeviceArray<?> result) {
    requireRoom(result, 1);
    store(List.of(sum()), result);
  }

  public void countInto(LongArray result) {
    requireRoom(result, 1);
    store(List.of(count()), result);
  }

  public void reduceInto(T identity, BinaryOperator<T> operator, DeviceArray<?> result) {
    requireRoom(result, 1);
    store(List.of(reduce(identity, operator)), result);
  }

  private static <A> long store(List<?> elements, DeviceArray<A> target) {
    requireRoom(target, elements.size());
    A all = target.toArray();
    for (int i = 0; i < elements.size(); i++) {
      Array.set(all, i, elements.get(i));
    }
    target.copyFrom(all);
    return elements.size();
  }

  private static void requireRoom(DeviceArray<?> target, long count) {
    if (count > target.length()) {
      throw new TargetTooShort();
    }
  }
}
