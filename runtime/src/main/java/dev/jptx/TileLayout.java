package dev.jptx;

/**
 * Where the elements of a matrix lie in an array. For {@link Mma}'s loads, each run of eight
 * elements of a row that starts at a multiple of eight must be contiguous and aligned to 16 bytes;
 * or those of a column, in a {@link #transposed} layout.
 */
@FunctionalInterface
public interface TileLayout {
  /** The element's index. */
  int index(int row, int column);

  /** Whether the runs lie along rows. */
  default boolean isRowMajor() {
    return true;
  }

  /** The same memory, with rows and columns swapped. */
  default TileLayout transposed() {
    record Transposed(TileLayout plain) implements TileLayout {
      @Override
      public int index(int row, int column) {
        return plain.index(/* row= */ column, /* column= */ row);
      }

      @Override
      public boolean isRowMajor() {
        return !plain.isRowMajor();
      }
    }
    return new Transposed(this);
  }

  /** Rows that start {@code stride} apart. A padding of eight avoids bank conflicts in loads. */
  static TileLayout rowMajor(int stride) {
    return (row, column) -> row * stride + column;
  }

  /**
   * Unpadded rows of 16-bit elements, whose runs are permuted to avoid bank conflicts.
   *
   * @param columns a power of two, at least 8
   */
  static TileLayout swizzled(int columns) {
    if (columns < 8 || Integer.bitCount(columns) != 1) {
      throw new IllegalArgumentException(
          "a swizzled tile's columns must be a power of two from 8, not " + columns);
    }
    int inLine = Math.min(columns, 64); // A line of 64 elements covers the banks once.
    int rowsPerLineLog = Integer.numberOfTrailingZeros(64 / inLine);
    return (row, column) -> row * columns + (column ^ (row >> rowsPerLineLog << 3 & (inLine - 8)));
  }
}
