package dev.jptx;

/**
 * Where the elements of a matrix lie in an array. For {@link Mma}'s loads, each run of eight
 * elements of a row that starts at a multiple of eight must be contiguous and aligned to 16 bytes;
 * or those of a column, in a {@link #transposed} layout. A run of bytes has 16.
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

  /** Rows that start {@code stride} apart. A padding of one run avoids bank conflicts in loads. */
  static TileLayout rowMajor(int stride) {
    return (row, column) -> row * stride + column;
  }

  /**
   * Unpadded rows of 16-bit elements, whose runs are permuted to avoid bank conflicts.
   *
   * @param columns a power of two, at least 8
   */
  static TileLayout swizzled(int columns) {
    return swizzled(columns, 3);
  }

  /**
   * As {@link #swizzled}, for bytes.
   *
   * @param columns a power of two, at least 16
   */
  static TileLayout swizzledBytes(int columns) {
    return swizzled(columns, 4);
  }

  private static TileLayout swizzled(int columns, int runLog) {
    int run = 1 << runLog;
    if (columns < run || Integer.bitCount(columns) != 1) {
      throw new IllegalArgumentException(
          "a swizzled tile's columns must be a power of two from " + run + ", not " + columns);
    }
    int inLine = Math.min(columns, 8 * run); // A line of eight runs covers the banks once.
    int rowsPerLineLog = Integer.numberOfTrailingZeros(8 * run / inLine);
    return (row, column) ->
        row * columns + (column ^ (row >> rowsPerLineLog << runLog & (inLine - run)));
  }
}
