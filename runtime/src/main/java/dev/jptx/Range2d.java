package dev.jptx;

import dev.jptx.runtime.range.RangeTarget;
import dev.jptx.runtime.range.Terminals;
import dev.jptx.runtime.range.chain.Chain;
import java.io.Serializable;

/**
 * The pairs of indices of {@link Device#range2d}, in the order of nested loops: the last index
 * varies fastest.
 *
 * <p>javac compiles a chain, from its source to its terminal operation, into one pass over the
 * data. So the chain is written within one method, with lambdas or method references, whose code is
 * that of kernels. What they throw arrives as the cause of a {@link KernelException}.
 */
public final class Range2d {
  private final RangeTarget target;
  private final Chain<Action> chain;

  Range2d(RangeTarget target, Chain<Action> chain) {
    this.target = target;
    this.chain = chain;
  }

  /**
   * Runs the action for each pair, in no order. It is queued if it touches no Java array, and
   * otherwise returns when those have their new values.
   */
  public void forEach(Action action) {
    Terminals.forEach(chain, action).run(target);
  }

  /** Replaces each pair with an {@code int}. */
  public IntRange mapToInt(ToInt mapper) {
    return new IntRange(target, chain.mapToInt(mapper));
  }

  /** Replaces each pair with a {@code long}. */
  public LongRange mapToLong(ToLong mapper) {
    return new LongRange(target, chain.mapToLong(mapper));
  }

  /** Replaces each pair with a {@code float}. */
  public FloatRange mapToFloat(ToFloat mapper) {
    return new FloatRange(target, chain.mapToFloat(mapper));
  }

  /** Replaces each pair with a {@code double}. */
  public DoubleRange mapToDouble(ToDouble mapper) {
    return new DoubleRange(target, chain.mapToDouble(mapper));
  }

  /** Replaces each pair with a flat record. */
  public <U extends Record> RecordRange<U> mapToObj(ToRecord<U> mapper) {
    return new RecordRange<>(target, chain.mapToRecord(mapper));
  }

  /** A lambda that gives an {@code int}. */
  @FunctionalInterface
  public interface ToInt extends Serializable {
    int applyAsInt(int row, int column);
  }

  /** A lambda that gives a {@code long}. */
  @FunctionalInterface
  public interface ToLong extends Serializable {
    long applyAsLong(int row, int column);
  }

  /** A lambda that gives a {@code float}. */
  @FunctionalInterface
  public interface ToFloat extends Serializable {
    float applyAsFloat(int row, int column);
  }

  /** A lambda that gives a {@code double}. */
  @FunctionalInterface
  public interface ToDouble extends Serializable {
    double applyAsDouble(int row, int column);
  }

  /** A lambda that gives a flat record. */
  @FunctionalInterface
  public interface ToRecord<U> extends Serializable {
    U apply(int row, int column);
  }

  /** A lambda that takes the indices. */
  @FunctionalInterface
  public interface Action extends Serializable {
    void accept(int row, int column);
  }
}
