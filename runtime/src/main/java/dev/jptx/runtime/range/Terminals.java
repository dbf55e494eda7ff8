package dev.jptx.runtime.range;

import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.IntValues;
import dev.jptx.runtime.range.chain.LongValues;
import dev.jptx.runtime.range.chain.ValueType;
import java.util.Comparator;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes the terminal operation of each name. A range's method runs it on the host. The kernel that
 * the compiler writes for the chain calls the same method here, and then the operation's {@code
 * kernel}. It passes any type's lambdas, so these are declared as objects.
 */
public final class Terminals {
  private Terminals() {}

  @SuppressWarnings("unchecked") // A range's action is the sink of its elements.
  public static <S> Iteration<S> forEach(Chain<S> chain, Object action) {
    return new Iteration<>(chain.with(action), (S) action);
  }

  public static <T, S> Storing<T, S> store(Chain<S> chain, ValueType<T, S> type) {
    return new Storing<>(chain, type, 1L << 28);
  }

  public static <T, S> Scanning<T, S> scan(
      Chain<S> chain, ValueType<T, S> type, T identity, Object operator) {
    return new Scanning<>(chain.with(operator), type, identity, operator);
  }

  public static <T, S> Reducing<T, S> sum(Chain<S> chain, ValueType.Numeric<T, S> type) {
    return sum("sum", chain, type, 0);
  }

  private static <T, S> Reducing<T, S> sum(
      String name, Chain<S> chain, ValueType.Numeric<T, S> type, int tallyWords) {
    Reducing.Neutral<T> zero = new Reducing.Neutral<>(type.zero(), type.isExact());
    return new Reducing<>(name, chain, type, type.sum(), tallyWords, zero, type.zero());
  }

  public static <T, S> Reducing<T, S> min(Chain<S> chain, ValueType.Numeric<T, S> type) {
    return extreme("min", chain, type, type.min(), type.greatest());
  }

  public static <T, S> Reducing<T, S> max(Chain<S> chain, ValueType.Numeric<T, S> type) {
    return extreme("max", chain, type, type.max(), type.least());
  }

  private static <T, S> Reducing<T, S> extreme(
      String name, Chain<S> chain, ValueType<T, S> type, Object operator, T neutral) {
    int words = chain.source().countWords();
    return new Reducing<>(
        name, chain, type, operator, words, new Reducing.Neutral<>(neutral, true), null);
  }

  public static <T, S> Counting count(Chain<S> chain, ValueType<T, S> type) {
    Chain<LongConsumer> ones = chain.adapt(next -> type.ignoring(() -> next.accept(1)));
    return new Counting(sum("count", ones, new LongValues(), 0));
  }

  /** The sum as a {@code long} or a {@code double}, and the count. */
  public static <T, S> Reducing<?, ?> average(Chain<S> chain, ValueType.Numeric<T, S> type) {
    return wideSum(type.widen(chain));
  }

  private static <T, S> Reducing<T, S> wideSum(ValueType.Widened<T, S> wide) {
    return sum("average", wide.chain(), wide.type(), wide.chain().source().countWords());
  }

  public static <T, S> Reducing<T, S> reduce(
      Chain<S> chain, ValueType<T, S> type, Object operator) {
    return ofPresent("reduce", chain.with(operator), type, operator, null);
  }

  public static <T, S> Reducing<T, S> reduceFrom(
      Chain<S> chain, ValueType<T, S> type, T identity, Object operator) {
    return ofPresent("reduceFrom", chain.with(operator), type, operator, identity);
  }

  /** Of equal records, the first. */
  @SuppressWarnings("unchecked") // A range's order compares its records.
  public static <T, S> Reducing<T, S> minBy(Chain<S> chain, ValueType<T, S> type, Object order) {
    Reducing.Selection<T> least = (a, b) -> ((Comparator<T>) order).compare(a, b) <= 0 ? a : b;
    return ofPresent("minBy", chain.with(order), type, least, null);
  }

  /** Of equal records, the first. */
  @SuppressWarnings("unchecked") // A range's order compares its records.
  public static <T, S> Reducing<T, S> maxBy(Chain<S> chain, ValueType<T, S> type, Object order) {
    Reducing.Selection<T> greatest = (a, b) -> ((Comparator<T>) order).compare(a, b) >= 0 ? a : b;
    return ofPresent("maxBy", chain.with(order), type, greatest, null);
  }

  private static <T, S> Reducing<T, S> ofPresent(
      String name, Chain<S> chain, ValueType<T, S> type, Object operator, @Nullable T initial) {
    return new Reducing<>(name, chain, type, operator, chain.source().countWords(), null, initial);
  }

  public static <T, S> Searching<T, S> findFirst(Chain<S> chain, ValueType<T, S> type) {
    return new Searching<>("findFirst", chain, type);
  }

  /** Finds something if an element passes the test. */
  public static <T, S> Searching<Integer, IntConsumer> findMatch(
      Chain<S> chain, ValueType<T, S> type, Object test) {
    return findAny("findMatch", chain, type, test, true);
  }

  /** Finds something if an element fails the test. */
  public static <T, S> Searching<Integer, IntConsumer> findMismatch(
      Chain<S> chain, ValueType<T, S> type, Object test) {
    return findAny("findMismatch", chain, type, test, false);
  }

  private static <T, S> Searching<Integer, IntConsumer> findAny(
      String name, Chain<S> chain, ValueType<T, S> type, Object test, boolean outcome) {
    Chain<IntConsumer> zeros =
        chain.filter(test, outcome).adapt(next -> type.ignoring(() -> next.accept(0)));
    return new Searching<>(name, zeros, new IntValues());
  }
}
