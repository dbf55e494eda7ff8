package dev.jptx;

import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Reductions and scans over the threads of a block, of any size and shape:
 *
 * <pre>{@code
 * float largest = Block.reduce(x, Math::max);
 * int offset = Block.exclusiveScan(count, 0, (a, b) -> a + b);
 * }</pre>
 *
 * <p>The operator should be associative. It need not be commutative: values are combined in the
 * order of {@link #thread}, and grouped alike on every device.
 *
 * <p>Each call is also a barrier. Every thread of the block must make it: if one has returned, the
 * others throw {@link IllegalStateException}.
 *
 * <p>A value is declared as a box only so that Java can choose the overload for a lambda. Pass the
 * primitive.
 */
public final class Block {
  private Block() {}

  /** The thread's index in its block, counting along x, then y, then z. */
  public static int thread() {
    return (Gpu.threadIdxZ() * Gpu.blockDimY() + Gpu.threadIdxY()) * Gpu.blockDimX()
        + Gpu.threadIdxX();
  }

  /** The number of threads in the block. */
  public static int size() {
    return Gpu.blockDimX() * Gpu.blockDimY() * Gpu.blockDimZ();
  }

  /** Combines all threads' values, and gives each the result. */
  public static int reduce(Integer value, IntBinaryOperator operator) {
    return new Fold<>(new Scalar.OfInt(), operator::applyAsInt).reduce(value);
  }

  /** Combines all threads' values, and gives each the result. */
  public static long reduce(Long value, LongBinaryOperator operator) {
    return new Fold<>(new Scalar.OfLong(), operator::applyAsLong).reduce(value);
  }

  /** Combines all threads' values, and gives each the result. */
  public static float reduce(Float value, FloatBinaryOperator operator) {
    return new Fold<>(new Scalar.OfFloat(), operator::applyAsFloat).reduce(value);
  }

  /** Combines all threads' values, and gives each the result. */
  public static double reduce(Double value, DoubleBinaryOperator operator) {
    return new Fold<>(new Scalar.OfDouble(), operator::applyAsDouble).reduce(value);
  }

  /** Combines the values of the threads up to this one. */
  public static int inclusiveScan(Integer value, IntBinaryOperator operator) {
    return new Fold<>(new Scalar.OfInt(), operator::applyAsInt).inclusiveScan(value);
  }

  /** Combines the values of the threads up to this one. */
  public static long inclusiveScan(Long value, LongBinaryOperator operator) {
    return new Fold<>(new Scalar.OfLong(), operator::applyAsLong).inclusiveScan(value);
  }

  /** Combines the values of the threads up to this one. */
  public static float inclusiveScan(Float value, FloatBinaryOperator operator) {
    return new Fold<>(new Scalar.OfFloat(), operator::applyAsFloat).inclusiveScan(value);
  }

  /** Combines the values of the threads up to this one. */
  public static double inclusiveScan(Double value, DoubleBinaryOperator operator) {
    return new Fold<>(new Scalar.OfDouble(), operator::applyAsDouble).inclusiveScan(value);
  }

  /** Combines {@code initial} and the values of the threads before this one. */
  public static int exclusiveScan(Integer value, int initial, IntBinaryOperator operator) {
    return new Fold<>(new Scalar.OfInt(), operator::applyAsInt).exclusiveScan(value, initial);
  }

  /** Combines {@code initial} and the values of the threads before this one. */
  public static long exclusiveScan(Long value, long initial, LongBinaryOperator operator) {
    return new Fold<>(new Scalar.OfLong(), operator::applyAsLong).exclusiveScan(value, initial);
  }

  /** Combines {@code initial} and the values of the threads before this one. */
  public static float exclusiveScan(Float value, float initial, FloatBinaryOperator operator) {
    return new Fold<>(new Scalar.OfFloat(), operator::applyAsFloat).exclusiveScan(value, initial);
  }

  /** Combines {@code initial} and the values of the threads before this one. */
  public static double exclusiveScan(Double value, double initial, DoubleBinaryOperator operator) {
    return new Fold<>(new Scalar.OfDouble(), operator::applyAsDouble).exclusiveScan(value, initial);
  }

  /** Each warp scans its own values. Then each thread combines the warps' totals that it needs. */
  private record Fold<T>(Scalar<T> type, BinaryOperator<T> operator) {
    T reduce(T value) {
      publishTotals(value);
      return withTotals(total(0), 1, warpOf(size() - 1) + 1);
    }

    T inclusiveScan(T value) {
      T inWarp = publishTotals(value);
      int warp = warpOf(thread());
      return warp == 0 ? inWarp : operator.apply(withTotals(total(0), 1, warp), inWarp);
    }

    T exclusiveScan(T value, T initial) {
      T inWarp = Shuffles.below(type, publishTotals(value), 1);
      T beforeWarp = withTotals(initial, 0, warpOf(thread()));
      return lane() == 0 ? beforeWarp : operator.apply(beforeWarp, inWarp);
    }

    /** Gives the inclusive scan within the warp. */
    private T publishTotals(T value) {
      // This barrier also waits for the readers of the last operation's totals.
      if (Gpu.barrierCount(true) != size()) {
        throw new IllegalStateException(
            "this needs all threads of the block, but some have returned");
      }
      T inWarp = Shuffles.scan(type, lane(), value, operator);
      if (lane() == Warp.SIZE - 1 || thread() == size() - 1) {
        Gpu.scratch()[warpOf(thread())] = type.toBits(inWarp);
      }
      Gpu.barrier();
      return inWarp;
    }

    private T withTotals(T first, int fromWarp, int toWarp) {
      T result = first;
      for (int warp = fromWarp; warp < toWarp; warp++) {
        result = operator.apply(result, total(warp));
      }
      return result;
    }

    private T total(int warp) {
      return type.fromBits(Gpu.scratch()[warp]);
    }

    private static int lane() {
      return thread() & 31;
    }

    /** The mask tells the optimizer that a block has at most 32 warps. */
    private static int warpOf(int thread) {
      return thread >> 5 & 31;
    }
  }
}
