package dev.jptx;

import dev.jptx.runtime.device.Require;
import dev.jptx.runtime.range.RangeTarget;
import dev.jptx.runtime.range.Terminals;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.RecordValues;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * A sequence of records on a device, with the names and meanings of a parallel {@code Stream}.
 * Records that are stored, reduced or found are of one class, and flat: they hold primitives, enums
 * and such records, and no null.
 *
 * <p>javac compiles a chain, from its source to its terminal operation, into one pass over the
 * data. So the chain is written within one method, with lambdas or method references, whose code is
 * that of kernels. What they throw arrives as the cause of a {@link KernelException}.
 *
 * @param <R> the record class
 */
public final class RecordRange<R extends Record> {
  private final RangeTarget target;
  private final Chain<Consumer<R>> chain;

  RecordRange(RangeTarget target, Chain<Consumer<R>> chain) {
    this.target = target;
    this.chain = chain;
  }

  /** Replaces each element with an {@code int}. */
  public IntRange mapToInt(ToInt<R> mapper) {
    return new IntRange(target, chain.mapToInt(mapper));
  }

  /** Replaces each element with a {@code long}. */
  public LongRange mapToLong(ToLong<R> mapper) {
    return new LongRange(target, chain.mapToLong(mapper));
  }

  /** Replaces each element with a {@code float}. */
  public FloatRange mapToFloat(ToFloat<R> mapper) {
    return new FloatRange(target, chain.mapToFloat(mapper));
  }

  /** Replaces each element with a {@code double}. */
  public DoubleRange mapToDouble(ToDouble<R> mapper) {
    return new DoubleRange(target, chain.mapToDouble(mapper));
  }

  /** Replaces each element with a flat record. */
  public <U extends Record> RecordRange<U> map(ToRecord<R, U> mapper) {
    return new RecordRange<>(target, chain.mapToRecord(mapper));
  }

  /** Keeps the elements that pass the test, in their order. */
  public RecordRange<R> filter(Test<R> test) {
    return new RecordRange<>(target, chain.filter(test, true));
  }

  /**
   * Runs the action for each element, in no order. It is queued if it touches no Java array, and
   * otherwise returns when those have their new values.
   */
  public void forEach(Action<R> action) {
    Terminals.forEach(chain, action).run(target);
  }

  /** The first of the least elements, if there is any. */
  public Optional<R> min(Order<R> order) {
    return Optional.ofNullable(Terminals.minBy(chain, type(), order).valueOrNull(target));
  }

  /** The first of the greatest elements, if there is any. */
  public Optional<R> max(Order<R> order) {
    return Optional.ofNullable(Terminals.maxBy(chain, type(), order).valueOrNull(target));
  }

  /** The number of elements. Without a filter it calls no lambda, as the JDK's need not. */
  public long count() {
    return Terminals.count(chain, type()).value(target);
  }

  /** Queues {@link #count}, and leaves its result in the first element of {@code result}. */
  public void countInto(LongArray result) {
    Terminals.count(chain, type()).into(target, result);
  }

  /** Combines {@code identity} and the elements in order. The operator must be associative. */
  public R reduce(R identity, Operator<R> operator) {
    return Terminals.reduceFrom(chain, type(), Require.present(identity, "identity"), operator)
        .value(target);
  }

  /** Combines the elements in order, if there are any. The operator must be associative. */
  public Optional<R> reduce(Operator<R> operator) {
    return Optional.ofNullable(Terminals.reduce(chain, type(), operator).valueOrNull(target));
  }

  /** Queues a {@code reduce}, and leaves its result in the first element of {@code result}. */
  public void reduceInto(R identity, Operator<R> operator, RecordArray<R> result) {
    Terminals.reduceFrom(chain, type(), Require.present(identity, "identity"), operator)
        .into(target, result);
  }

  /** Whether some element passes the test. The search stops soon after it finds one. */
  public boolean anyMatch(Test<R> test) {
    return Terminals.findMatch(chain, type(), test).valueOrNull(target) != null;
  }

  /** Whether no element fails the test. The search stops soon after it finds one. */
  public boolean allMatch(Test<R> test) {
    return Terminals.findMismatch(chain, type(), test).valueOrNull(target) == null;
  }

  /** Whether no element passes the test. The search stops soon after it finds one. */
  public boolean noneMatch(Test<R> test) {
    return !anyMatch(test);
  }

  /** The first element, if there is one. The search stops soon after it finds one. */
  public Optional<R> findFirst() {
    return Optional.ofNullable(Terminals.findFirst(chain, type()).valueOrNull(target));
  }

  /** The elements in order, in a new Java array. */
  @SuppressWarnings("unchecked") // The compiled chain knows the class.
  public R[] toArray() {
    return (R[]) Terminals.store(chain, type()).toArray(target);
  }

  /** The elements in order, in the array that {@code generator} makes for their number. */
  public <A> A[] toArray(IntFunction<A[]> generator) {
    R[] elements = toArray();
    A[] array = generator.apply(elements.length);
    System.arraycopy(elements, 0, array, 0, elements.length);
    return array;
  }

  /**
   * Stores the elements in order at the start of a device array, and gives their number. It is
   * queued if the chain has no filter and touches no Java array.
   *
   * @throws IllegalArgumentException if the array is too short
   */
  public long into(RecordArray<R> array) {
    return Terminals.store(chain, type()).into(target, array);
  }

  /**
   * Replaces each element with the combination of those up to it, as {@code Arrays.parallelPrefix}
   * does. The operator must be associative, and {@code identity} must change nothing under it.
   */
  public RangeScan<R[], RecordArray<R>> scan(R identity, Operator<R> operator) {
    return new RangeScan<>(
        target, Terminals.scan(chain, type(), Require.present(identity, "identity"), operator));
  }

  private RecordValues<R> type() {
    return new RecordValues<>();
  }

  /** A lambda that gives an {@code int}. */
  @FunctionalInterface
  public interface ToInt<R> extends ToIntFunction<R>, Serializable {}

  /** A lambda that gives a {@code long}. */
  @FunctionalInterface
  public interface ToLong<R> extends ToLongFunction<R>, Serializable {}

  /** A lambda that gives a {@code float}. */
  @FunctionalInterface
  public interface ToFloat<R> extends Serializable {
    float applyAsFloat(R value);
  }

  /** A lambda that gives a {@code double}. */
  @FunctionalInterface
  public interface ToDouble<R> extends ToDoubleFunction<R>, Serializable {}

  /** A lambda that gives a flat record. */
  @FunctionalInterface
  public interface ToRecord<R, U> extends Function<R, U>, Serializable {}

  /** A lambda that tests an element. */
  @FunctionalInterface
  public interface Test<R> extends Predicate<R>, Serializable {}

  /** A lambda that takes an element. */
  @FunctionalInterface
  public interface Action<R> extends Consumer<R>, Serializable {}

  /** A lambda that combines two elements. */
  @FunctionalInterface
  public interface Operator<R> extends BinaryOperator<R>, Serializable {}

  /** A lambda that compares two elements. */
  @FunctionalInterface
  public interface Order<R> extends Comparator<R>, Serializable {}
}
