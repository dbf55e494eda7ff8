package dev.jptx;

import dev.jptx.runtime.intrinsic.ByteFragments;
import dev.jptx.runtime.intrinsic.Fragments;
import java.util.function.IntBinaryOperator;

/**
 * Tensor cores: a warp multiplies a 16×16 matrix A by a 16×8 matrix B, and adds the product to a
 * 16×8 {@link Accumulator}. Each lane holds a <em>fragment</em> of each matrix.
 *
 * <pre>{@code
 * Accumulator sum = Accumulator.zero();
 * for (int k = 0; k < depth; k += Mma.K) {
 *   sum = sum.plusProduct(Mma.loadA(a, aLayout, row, k), Mma.loadB(b, bLayout, k, column));
 * }
 * sum.store(c, cLayout, row, column);
 * }</pre>
 *
 * <p>Matrices of bytes are twice as deep: A is 16×32 and B is 32×8. Their products are of 8-bit
 * integers, added to an {@link IntAccumulator}, or of {@link Float8}s.
 *
 * <p>All 32 lanes make each load and product together, with the same tile and position; if one has
 * returned, the others throw {@link IllegalStateException}. Tiles are in shared memory, and
 * positions along their runs are multiples of 16 bytes. Loads need compute capability 7.5, and
 * products 8.0, or 8.9 for 8-bit floats. The order and rounding of floating-point sums differ
 * between devices.
 */
public final class Mma {
  /** The rows of A and of an accumulator. */
  public static final int M = 16;

  /** The columns of B and of an accumulator. */
  public static final int N = 8;

  /** The columns of A and the rows of B. */
  public static final int K = 16;

  /** The columns of a {@link ByteA} and the rows of a {@link ByteB}. */
  public static final int BYTE_K = 32;

  private Mma() {}

  /** How a product reads bytes as integers. */
  public enum Int8 {
    /** From -128 to 127. */
    SIGNED,
    /** From 0 to 255. */
    UNSIGNED
  }

  /**
   * A lane's fragment of an A of bytes: four neighbours in a row from each 8×16 quarter. They lie
   * in row {@code lane / 4} of it, from column {@code lane % 4 * 4}, the first in the lowest byte.
   */
  public record ByteA(int topLeft, int bottomLeft, int topRight, int bottomRight) {}

  /**
   * A lane's fragment of a B of bytes: four neighbours in a column from each 16×8 half. They lie in
   * column {@code lane / 4} of it, from row {@code lane % 4 * 4}, the first in the lowest byte.
   */
  public record ByteB(int top, int bottom) {}

  /** A lane's fragment of a float16 A: a pair of neighbours in a row from each 8×8 quarter. */
  public record HalfA(
      HalfPair topLeft, HalfPair bottomLeft, HalfPair topRight, HalfPair bottomRight) {}

  /** A lane's fragment of a float16 B: a pair of neighbours in a column from each 8×8 half. */
  public record HalfB(HalfPair top, HalfPair bottom) {}

  /** A lane's fragment of a bfloat16 A: a pair of neighbours in a row from each 8×8 quarter. */
  public record BFloat16A(
      BFloat16Pair topLeft,
      BFloat16Pair bottomLeft,
      BFloat16Pair topRight,
      BFloat16Pair bottomRight) {}

  /** A lane's fragment of a bfloat16 B: a pair of neighbours in a column from each 8×8 half. */
  public record BFloat16B(BFloat16Pair top, BFloat16Pair bottom) {}

  /** Loads the A whose first element is at this row and column. */
  public static HalfA loadA(HalfArray tile, TileLayout layout, int row, int column) {
    Int4 a = Fragments.loadA(tile, layout, row, column);
    return new HalfA(
        new HalfPair(a.x()), new HalfPair(a.y()), new HalfPair(a.z()), new HalfPair(a.w()));
  }

  /** Loads the A whose first element is at this row and column. */
  public static BFloat16A loadA(BFloat16Array tile, TileLayout layout, int row, int column) {
    Int4 a = Fragments.loadA(tile, layout, row, column);
    return new BFloat16A(
        new BFloat16Pair(a.x()),
        new BFloat16Pair(a.y()),
        new BFloat16Pair(a.z()),
        new BFloat16Pair(a.w()));
  }

  /** Loads the B whose first element is at this row and column. */
  public static HalfB loadB(HalfArray tile, TileLayout layout, int row, int column) {
    return loadB(tile, layout, row, column, 1)[0];
  }

  /** Loads a constant number of Bs that lie side by side, two with each instruction. */
  public static HalfB[] loadB(HalfArray tile, TileLayout layout, int row, int column, int count) {
    return Fragments.loadB(
        tile,
        layout,
        row,
        column,
        new HalfB[count],
        (top, bottom) -> new HalfB(new HalfPair(top), new HalfPair(bottom)));
  }

  /** Loads the B whose first element is at this row and column. */
  public static BFloat16B loadB(BFloat16Array tile, TileLayout layout, int row, int column) {
    return loadB(tile, layout, row, column, 1)[0];
  }

  /** Loads a constant number of Bs that lie side by side, two with each instruction. */
  public static BFloat16B[] loadB(
      BFloat16Array tile, TileLayout layout, int row, int column, int count) {
    return Fragments.loadB(
        tile,
        layout,
        row,
        column,
        new BFloat16B[count],
        (top, bottom) -> new BFloat16B(new BFloat16Pair(top), new BFloat16Pair(bottom)));
  }

  /**
   * Loads the A whose first element is at this row and column. That is one instruction if the tile
   * is stored by rows, and otherwise a load for each byte.
   */
  public static ByteA loadA(ByteArray tile, TileLayout layout, int row, int column) {
    return ByteFragments.loadA(tile, layout, row, column);
  }

  /**
   * Loads the B whose first element is at this row and column. That is one instruction if the tile
   * is stored by columns, and otherwise a load for each byte.
   */
  public static ByteB loadB(ByteArray tile, TileLayout layout, int row, int column) {
    return loadB(tile, layout, row, column, 1)[0];
  }

  /** Loads a constant number of Bs that lie side by side, two with each instruction. */
  public static ByteB[] loadB(ByteArray tile, TileLayout layout, int row, int column, int count) {
    return ByteFragments.loadB(tile, layout, row, column, count);
  }

  /** Gives a matrix's elements. */
  @FunctionalInterface
  public interface Source {
    /** The element at this place. */
    float get(int row, int column);
  }

  /** Takes a matrix's elements. */
  @FunctionalInterface
  public interface Sink {
    /** Takes the element at this place. */
    void accept(int row, int column, float value);
  }

  /**
   * A lane's four elements of a 16×8 matrix: two neighbours in row {@code lane / 4}, from column
   * {@code lane % 4 * 2}, and the two that lie eight rows below.
   */
  public record Accumulator(float topLeft, float topRight, float bottomLeft, float bottomRight) {
    /** All zeros. */
    public static Accumulator zero() {
      return new Accumulator(0, 0, 0, 0);
    }

    /** Asks for each of the lane's elements. */
    public static Accumulator of(Source source) {
      int row = Fragments.row();
      int column = Fragments.column();
      return new Accumulator(
          source.get(row, column),
          source.get(row, column + 1),
          source.get(row + 8, column),
          source.get(row + 8, column + 1));
    }

    /** Hands over each of the lane's elements. */
    public void forEach(Sink sink) {
      int row = Fragments.row();
      int column = Fragments.column();
      sink.accept(row, column, topLeft);
      sink.accept(row, column + 1, topRight);
      sink.accept(row + 8, column, bottomLeft);
      sink.accept(row + 8, column + 1, bottomRight);
    }

    /** Stores the lane's elements in a larger matrix, where the first is at this row and column. */
    public void store(float[] matrix, TileLayout layout, int row, int column) {
      forEach((r, c, value) -> matrix[layout.index(row + r, column + c)] = value);
    }

    /** {@code this + a * b}. */
    public Accumulator plusProduct(HalfA a, HalfB b) {
      return Fragments.multiply(a, b, this);
    }

    /** {@code this + a * b}. */
    public Accumulator plusProduct(BFloat16A a, BFloat16B b) {
      return Fragments.multiply(a, b, this);
    }

    /** {@code this + a * b}, for 8-bit floats of these formats. */
    public Accumulator plusProduct(ByteA a, Float8 ofA, ByteB b, Float8 ofB) {
      return ByteFragments.multiply(a, ofA, b, ofB, this);
    }
  }

  /** Takes the elements of a matrix of integers. */
  @FunctionalInterface
  public interface IntSink {
    /** Takes the element at this place. */
    void accept(int row, int column, int value);
  }

  /**
   * A lane's four elements of a 16×8 matrix of integers, placed as an {@link Accumulator}'s are.
   * Its sums are exact, and wrap as Java's do.
   */
  public record IntAccumulator(int topLeft, int topRight, int bottomLeft, int bottomRight) {
    /** All zeros. */
    public static IntAccumulator zero() {
      return new IntAccumulator(0, 0, 0, 0);
    }

    /** Asks for each of the lane's elements, by its row and column. */
    public static IntAccumulator of(IntBinaryOperator source) {
      int row = Fragments.row();
      int column = Fragments.column();
      return new IntAccumulator(
          source.applyAsInt(row, column),
          source.applyAsInt(row, column + 1),
          source.applyAsInt(row + 8, column),
          source.applyAsInt(row + 8, column + 1));
    }

    /** Hands over each of the lane's elements. */
    public void forEach(IntSink sink) {
      int row = Fragments.row();
      int column = Fragments.column();
      sink.accept(row, column, topLeft);
      sink.accept(row, column + 1, topRight);
      sink.accept(row + 8, column, bottomLeft);
      sink.accept(row + 8, column + 1, bottomRight);
    }

    /** Stores the lane's elements in a larger matrix, where the first is at this row and column. */
    public void store(int[] matrix, TileLayout layout, int row, int column) {
      forEach((r, c, value) -> matrix[layout.index(row + r, column + c)] = value);
    }

    /** {@code this + a * b}, for signed bytes. */
    public IntAccumulator plusProduct(ByteA a, ByteB b) {
      return plusProduct(a, Int8.SIGNED, b, Int8.SIGNED);
    }

    /** {@code this + a * b}. */
    public IntAccumulator plusProduct(ByteA a, Int8 ofA, ByteB b, Int8 ofB) {
      return ByteFragments.multiply(a, ofA, b, ofB, this);
    }
  }
}
