package dev.jptx;

import dev.jptx.runtime.range.RangeTarget;
import dev.jptx.runtime.range.Terminals;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.LongValues;
import java.io.Serializable;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of {@code long}s on a device, with the names and meanings of a parallel {@code
 * LongStream}. It starts from {@link Device#range(long, long)}, or from another range.
 *
 * <p>javac compiles a chain, from its source to its terminal operation, into one pass over the
 * data. So the chain is written within one method, with lambdas or method references, whose code is
 * that of kernels. What they throw arrives as the cause of a {@link KernelException}.
 */
public final class LongRange {
  private final RangeTarget target;
  private final Chain<LongConsumer> chain;

  LongRange(RangeTarget target, Chain<LongConsumer> chain) {
    this.target = target;
    this.chain = chain;
  }

  /** Replaces each element with an {@code int}. */
  public IntRange mapToInt(ToInt mapper) {
    return new IntRange(target, chain.mapToInt(mapper));
  }

  /** Replaces each element with a {@code long}. */
  public LongRange map(ToLong mapper) {
    return new LongRange(target, chain.mapToLong(mapper));
  }

  /** Replaces each element with a {@code float}. */
  public FloatRange mapToFloat(ToFloat mapper) {
    return new FloatRange(target, chain.mapToFloat(mapper));
  }

  /** Replaces each element with a {@code double}. */
  public DoubleRange mapToDouble(ToDouble mapper) {
    return new DoubleRange(target, chain.mapToDouble(mapper));
  }

  /** Replaces each element with a flat record. */
  public <U extends Record> RecordRange<U> mapToObj(ToRecord<U> mapper) {
    return new RecordRange<>(target, chain.mapToRecord(mapper));
  }

  /** Keeps the elements that pass the test, in their order. */
  public LongRange filter(Test test) {
    return new LongRange(target, chain.filter(test, true));
  }

  /**
   * Runs the action for each element, in no order. It is queued if it touches no Java array, and
   * otherwise returns when those have their new values.
   */
  public void forEach(Action action) {
    Terminals.forEach(chain, action).run(target);
  }

  /** The sum of the elements, which wraps on overflow. */
  public long sum() {
    return Terminals.sum(chain, type()).value(target);
  }

  /** Queues {@link #sum}, and leaves its result in the first element of {@code result}. */
  public void sumInto(LongArray result) {
    Terminals.sum(chain, type()).into(target, result);
  }

  /** The least element by {@code Math.min}, if there is any. */
  public OptionalLong min() {
    return optional(Terminals.min(chain, type()).valueOrNull(target));
  }

  /** The greatest element by {@code Math.max}, if there is any. */
  public OptionalLong max() {
    return optional(Terminals.max(chain, type()).valueOrNull(target));
  }

  /** The mean of the elements, if there are any. They are summed as {@code long}s. */
  public OptionalDouble average() {
    return Terminals.average(chain, type()).mean(target);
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
  public long reduce(long identity, Operator operator) {
    return Terminals.reduceFrom(chain, type(), identity, operator).value(target);
  }

  /** Combines the elements in order, if there are any. The operator must be associative. */
  public OptionalLong reduce(Operator operator) {
    return optional(Terminals.reduce(chain, type(), operator).valueOrNull(target));
  }

  /** Queues a {@code reduce}, and leaves its result in the first element of {@code result}. */
  public void reduceInto(long identity, Operator operator, LongArray result) {
    Terminals.reduceFrom(chain, type(), identity, operator).into(target, result);
  }

  /** Whether some element passes the test. The search stops soon after it finds one. */
  public boolean anyMatch(Test test) {
    return Terminals.findMatch(chain, type(), test).valueOrNull(target) != null;
  }

  /** Whether no element fails the test. The search stops soon after it finds one. */
  public boolean allMatch(Test test) {
    return Terminals.findMismatch(chain, type(), test).valueOrNull(target) == null;
  }

  /** Whether no element passes the test. The search stops soon after it finds one. */
  public boolean noneMatch(Test test) {
    return !anyMatch(test);
  }

  /** The first element, if there is one. The search stops soon after it finds one. */
  public OptionalLong findFirst() {
    return optional(Terminals.findFirst(chain, type()).valueOrNull(target));
  }

  /** The elements in order, in a new Java array. */
  public long[] toArray() {
    return (long[]) Terminals.store(chain, type()).toArray(target);
  }

  /**
   * Stores the elements in order at the start of a device array, and gives their number. It is
   * queued if the chain has no filter and touches no Java array.
   *
   * @throws IllegalArgumentException if the array is too short
   */
  public long into(LongArray array) {
    return Terminals.store(chain, type()).into(target, array);
  }

  /**
   * Replaces each element with the combination of those up to it, as {@code Arrays.parallelPrefix}
   * does. The operator must be associative, and {@code identity} must change nothing under it.
   */
  public RangeScan<long[], LongArray> scan(long identity, Operator operator) {
    return new RangeScan<>(target, Terminals.scan(chain, type(), identity, operator));
  }

  private static LongValues type() {
    return new LongValues();
  }

  private static OptionalLong optional(@Nullable Long value) {
    return value == null ? OptionalLong.empty() : OptionalLong.of(value);
  }

  /** A lambda that gives an {@code int}. */
  @FunctionalInterface
  public interface ToInt extends LongToIntFunction, Serializable {}

  /** A lambda that gives a {@code long}. */
  @FunctionalInterface
  public interface ToLong extends LongUnaryOperator, Serializable {}

  /** A lambda that gives a {@code float}. */
  @FunctionalInterface
  public interface ToFloat extends Serializable {
    float applyAsFloat(long value);
  }

  /** A lambda that gives a {@code double}. */
  @FunctionalInterface
  public interface ToDouble extends LongToDoubleFunction, Serializable {}

  /** A lambda that gives a flat record. */
  @FunctionalInterface
  public interface ToRecord<U> extends LongFunction<U>, Serializable {}

  /** A lambda that tests an element. */
  @FunctionalInterface
  public interface Test extends LongPredicate, Serializable {}

  /** A lambda that takes an element. */
  @FunctionalInterface
  public interface Action extends LongConsumer, Serializable {}

  /** A lambda that combines two elements. */
  @FunctionalInterface
  public interface Operator extends LongBinaryOperator, Serializable {}
}
