package dev.jptx.hopper;

import dev.jptx.BFloat16Array;
import dev.jptx.DeviceArray;
import dev.jptx.Gpu;
import dev.jptx.HalfArray;
import dev.jptx.runtime.intrinsic.AsyncBarriers;
import dev.jptx.runtime.intrinsic.BulkCopies.Box;
import dev.jptx.runtime.intrinsic.HopperIntrinsics;
import dev.jptx.runtime.intrinsic.Wgmma;
import java.util.Objects;

/**
 * A matrix of 16-bit floats in dynamic shared memory, laid out for the copy engine and the tensor
 * cores. Its sizes are constants: the rows a multiple of 8 up to 256, and the columns a multiple of
 * 64. All threads of the block make it alike, as they would a shared array.
 *
 * @param <A> {@link HalfArray} or {@link BFloat16Array}
 */
public final class SharedTile<A extends DeviceArray<float[]>> {
  /**
   * A tile is stored as panels of so many columns. Each row of a panel is a line of 128 bytes,
   * whose 16-byte pieces trade places by the row's number modulo 8.
   */
  static final int PANEL = 64;

  static final int LINE_BYTES = PANEL * Short.BYTES;
  private static final int PATTERN_ROWS = 8;
  private static final int MOST_ROWS = 256;

  /** All that was allocated together with this tile. */
  final A array;

  /** The bytes from the array's start to the tile's. */
  private final int offset;

  // As stored, whether or not this is a transposed view.
  final int storedRows;
  final int storedColumns;
  final int panelBytes;
  final boolean isTransposed;

  private SharedTile(
      A array,
      int offset,
      int storedRows,
      int storedColumns,
      int panelBytes,
      boolean isTransposed) {
    this.array = array;
    this.offset = offset;
    this.storedRows = storedRows;
    this.storedColumns = storedColumns;
    this.panelBytes = panelBytes;
    this.isTransposed = isTransposed;
  }

  /** A tile of float16, with unspecified contents. */
  public static SharedTile<HalfArray> halves(int rows, int columns) {
    return allocate(Gpu.dynamicSharedHalves(prepare(1, rows, columns)), rows, columns);
  }

  /** A tile of bfloat16, with unspecified contents. */
  public static SharedTile<BFloat16Array> bfloat16s(int rows, int columns) {
    return allocate(Gpu.dynamicSharedBFloat16s(prepare(1, rows, columns)), rows, columns);
  }

  /** A tile of that tensor's format, with unspecified contents. */
  public static <A extends DeviceArray<float[]>> SharedTile<A> like(
      TensorMap<A> tensor, int rows, int columns) {
    return firstOf(1, tensor, rows, columns);
  }

  /** What a tile takes of {@code Grid.sharedBytes}. This works on the host too. */
  public static int bytes(int rows, int columns) {
    return rows * columns * Short.BYTES;
  }

  /** The first of several that follow each other. */
  @SuppressWarnings("unchecked") // A is the class of the tensor's array.
  static <A extends DeviceArray<float[]>> SharedTile<A> firstOf(
      int count, TensorMap<A> tensor, int rows, int columns) {
    int length = prepare(count, rows, columns);
    A array =
        tensor instanceof TensorMap.Halves
            ? (A) Gpu.dynamicSharedHalves(length)
            : (A) Gpu.dynamicSharedBFloat16s(length);
    return allocate(array, rows, columns);
  }

  /** Gives the elements of so many tiles. */
  private static int prepare(int count, int rows, int columns) {
    if (rows < 1
        || rows > MOST_ROWS
        || rows % PATTERN_ROWS != 0
        || columns < 1
        || columns % PANEL != 0) {
      throw HopperIntrinsics.refuse(
          "a tile has a multiple of 8 rows, up to 256, and of 64 columns, not %s x %s",
          rows, columns);
    }
    HopperIntrinsics.alignDynamicShared(PATTERN_ROWS * LINE_BYTES);
    return Math.multiplyExact(count * rows, columns);
  }

  private static <A extends DeviceArray<float[]>> SharedTile<A> allocate(
      A array, int rows, int columns) {
    return new SharedTile<>(array, 0, rows, columns, rows * LINE_BYTES, false);
  }

  /** The number of rows. */
  public int rows() {
    return isTransposed ? storedColumns : storedRows;
  }

  /** The number of columns. */
  public int columns() {
    return isTransposed ? storedRows : storedColumns;
  }

  /** The same memory with rows and columns swapped, for a product. Copies do not transpose. */
  public SharedTile<A> transposed() {
    return new SharedTile<>(array, offset, storedRows, storedColumns, panelBytes, !isTransposed);
  }

  /**
   * A view of a constant number of rows. Both numbers are multiples of 8, or of 64 in a transposed
   * view.
   */
  public SharedTile<A> rows(int first, int count) {
    return isTransposed ? withColumns(first, count) : withRows(first, count);
  }

  /**
   * A view of a constant number of columns. Both numbers are multiples of 64, or of 8 in a
   * transposed view.
   */
  public SharedTile<A> columns(int first, int count) {
    return isTransposed ? withRows(first, count) : withColumns(first, count);
  }

  private SharedTile<A> withRows(int first, int count) {
    requirePart(first, count, storedRows, PATTERN_ROWS);
    return new SharedTile<>(
        array, offset + first * LINE_BYTES, count, storedColumns, panelBytes, isTransposed);
  }

  private SharedTile<A> withColumns(int first, int count) {
    requirePart(first, count, storedColumns, PANEL);
    return new SharedTile<>(
        array, offset + first / PANEL * panelBytes, storedRows, count, panelBytes, isTransposed);
  }

  private static void requirePart(int first, int count, int length, int unit) {
    if (count < 1 || first < 0 || first > length - count) {
      throw new IndexOutOfBoundsException(
          count + " from " + first + " are out of bounds for a tile's " + length);
    }
    if (((first | count) & (unit - 1)) != 0) {
      throw new IllegalArgumentException(
          count
              + " from "
              + first
              + " are not multiples of "
              + unit
              + ", as a tile's parts must be");
    }
  }

  /** Reads an element. */
  public float get(int row, int column) {
    int index = indexOf(row, column);
    return array instanceof HalfArray halves
        ? halves.get(index)
        : ((BFloat16Array) array).get(index);
  }

  /** Writes an element, rounded. Products see it after {@link WarpGroup#publish}. */
  public void set(int row, int column, float value) {
    if (array instanceof HalfArray halves) {
      halves.set(indexOf(row, column), value);
    } else {
      ((BFloat16Array) array).set(indexOf(row, column), value);
    }
  }

  private int indexOf(int row, int column) {
    Objects.checkIndex(row, rows());
    Objects.checkIndex(column, columns());
    int place = isTransposed ? placeOf(/* row= */ column, /* column= */ row) : placeOf(row, column);
    return (offset + place) / Short.BYTES;
  }

  /** The bytes from the tile's start to a stored element. */
  int placeOf(int row, int column) {
    int swizzled = (column & (PANEL - 1)) ^ ((row & (PATTERN_ROWS - 1)) << 3);
    return (column >>> 6) * panelBytes + row * LINE_BYTES + swizzled * Short.BYTES;
  }

  /** One of the tiles that follow this one. */
  SharedTile<A> plus(int tiles) {
    int distance = tiles * bytes(storedRows, storedColumns);
    return new SharedTile<>(
        array, offset + distance, storedRows, storedColumns, panelBytes, isTransposed);
  }

  int address() {
    return AsyncBarriers.addressOf(array, 0) + offset;
  }

  /** The type's name in PTX. */
  String format() {
    return array instanceof HalfArray ? "f16" : "bf16";
  }

  /** For 16 stored rows from that one on, or else for 16 stored columns. */
  int descriptor(boolean ofRows, int first) {
    return Wgmma.descriptor(address(), panelBytes)
        + ((ofRows ? first * LINE_BYTES : placeOf(0, first)) >>> 4);
  }

  /** The box of so many rows that a copy between this tile and that place starts with. */
  Box box(TensorMap<A> tensor, int boxRows, int layer, int row, int column) {
    if (isTransposed) {
      throw HopperIntrinsics.refuse("a copy cannot take a transposed view");
    }
    if ((column & 7) != 0) {
      throw new IllegalArgumentException(
          "a copy starts at a multiple of 8 columns, not at " + column);
    }
    return new Box(HopperIntrinsics.encodedMap(tensor.array(), boxRows), column, row, layer);
  }

  /**
   * The box that lies so far below and beside another. It stops short of wrapping, outside any
   * tensor.
   */
  static Box moved(Box box, int down, int right) {
    return new Box(box.map(), plus(box.column(), right), plus(box.row(), down), box.layer());
  }

  private static int plus(int coordinate, int distance) {
    return Math.min(coordinate, (Integer.MAX_VALUE & -8) - distance) + distance;
  }
}
