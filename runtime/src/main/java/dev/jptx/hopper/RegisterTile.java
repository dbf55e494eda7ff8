package dev.jptx.hopper;

import dev.jptx.BFloat16Array;
import dev.jptx.DeviceArray;
import dev.jptx.FloatBinaryOperator;
import dev.jptx.HalfArray;
import dev.jptx.Int4;
import dev.jptx.Mma;
import dev.jptx.Warp;
import dev.jptx.runtime.intrinsic.BulkCopies;
import dev.jptx.runtime.intrinsic.BulkCopies.Box;
import dev.jptx.runtime.intrinsic.HopperIntrinsics;
import dev.jptx.runtime.intrinsic.Wgmma;

/**
 * An immutable matrix of 64 rows of floats, in a warpgroup's registers. Each warp has 16 rows, as
 * {@link Mma.Accumulator}s side by side. So a thread has a quarter of each of two rows.
 */
public final class RegisterTile {
  private static final int WARP_ROWS = 16;

  /** In fours: two neighbours in the thread's upper row, and the two that lie eight rows below. */
  private final float[] values;

  RegisterTile(float[] values) {
    this.values = values;
  }

  /** Gives an element's new value. */
  @FunctionalInterface
  public interface Mapper {
    /** The new value of the element at this place in the tile. */
    float apply(int row, int column, float value);
  }

  /**
   * A number for each row of a tile, of which a thread has those of its own two rows.
   *
   * @param upper that of the thread's first row
   * @param lower that of the row eight below
   */
  public record PerRow(float upper, float lower) {
    /** The same number for all rows. */
    public static PerRow of(float value) {
      return new PerRow(value, value);
    }

    /** Combines each row's number with the other's. */
    public PerRow with(PerRow other, FloatBinaryOperator operator) {
      return new PerRow(
          operator.applyAsFloat(upper, other.upper), operator.applyAsFloat(lower, other.lower));
    }

    /**
     * Completes a {@link RegisterTile#reduceOwn}: combines the numbers of the four threads that
     * share each row. The operator should commute, so that all four agree.
     */
    public PerRow acrossThreads(FloatBinaryOperator operator) {
      return withNeighbour(1, operator).withNeighbour(2, operator);
    }

    private PerRow withNeighbour(int bit, FloatBinaryOperator operator) {
      return with(new PerRow(Warp.shuffleXor(upper, bit), Warp.shuffleXor(lower, bit)), operator);
    }
  }

  /**
   * A tile rounded to 16-bit floats, as the left factor of a product.
   *
   * @param <A> {@link HalfArray} or {@link BFloat16Array}
   */
  @SuppressWarnings("UnusedTypeParameter") // It keeps the two formats apart.
  public static final class Rounded<A extends DeviceArray<float[]>> {
    final int[] pairs;

    private Rounded(int[] pairs) {
      this.pairs = pairs;
    }

    /** The number of columns. */
    public int columns() {
      return 4 * pairs.length;
    }
  }

  /**
   * Asks for each of the thread's elements. The columns are a constant multiple of 8, up to 256.
   */
  public static RegisterTile of(int columns, Mma.Source source) {
    return new RegisterTile(WarpGroup.zeros(columns))
        .map((row, column, zero) -> source.get(row, column));
  }

  /** The number of columns. */
  public int columns() {
    return 2 * values.length;
  }

  /** The tile of what the mapper makes of each element. */
  public RegisterTile map(Mapper mapper) {
    int row = firstRow() + Warp.lane() / 4;
    int column = Warp.lane() % 4 * 2;
    float[] mapped = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      mapped[i] = mapper.apply(row + (i & 2) * 4, column + (i >> 2 << 3) + (i & 1), values[i]);
    }
    return new RegisterTile(mapped);
  }

  /** Hands over each of the thread's elements. */
  public void forEach(Mma.Sink sink) {
    map(
        (row, column, value) -> {
          sink.accept(row, column, value);
          return value;
        });
  }

  /** Combines each element, as the first operand, with its row's number. */
  public RegisterTile with(PerRow numbers, FloatBinaryOperator operator) {
    float[] combined = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      combined[i] = operator.applyAsFloat(values[i], (i & 2) == 0 ? numbers.upper : numbers.lower);
    }
    return new RegisterTile(combined);
  }

  /** Reduces each row, by an operator that is associative and commutes. */
  public PerRow reduceRows(FloatBinaryOperator operator) {
    return reduceOwn(operator).acrossThreads(operator);
  }

  /** Reduces only the thread's own elements of each row, which needs no other thread. */
  public PerRow reduceOwn(FloatBinaryOperator operator) {
    float[] rows = {values[0], values[2]};
    for (int i = 1; i < values.length; i++) {
      if (i != 2) {
        rows[i >> 1 & 1] = operator.applyAsFloat(rows[i >> 1 & 1], values[i]);
      }
    }
    return new PerRow(rows[0], rows[1]);
  }

  /** A sum that starts from these values. */
  public WarpGroup.Sum toSum() {
    return new WarpGroup.Sum(values.clone());
  }

  /** Rounded to nearest float16. */
  public Rounded<HalfArray> toHalves() {
    return round("f16");
  }

  /** Rounded to nearest bfloat16. */
  public Rounded<BFloat16Array> toBFloat16s() {
    return round("bf16");
  }

  /** Rounded to nearest in that tensor's format. */
  public <A extends DeviceArray<float[]>> Rounded<A> roundedLike(TensorMap<A> tensor) {
    return round(tensor instanceof TensorMap.Halves ? "f16" : "bf16");
  }

  private <A extends DeviceArray<float[]>> Rounded<A> round(String format) {
    int[] pairs = new int[values.length / 2];
    for (int i = 0; i < pairs.length; i++) {
      pairs[i] = Wgmma.round(format, values[2 * i], values[2 * i + 1]);
    }
    return new Rounded<>(pairs);
  }

  /** Stores to the first layer. */
  public <A extends DeviceArray<float[]>> void store(
      TensorMap<A> tensor, int row, int column, SharedTile<A> staging) {
    store(tensor, 0, row, column, staging);
  }

  /**
   * Rounds the tile, and has the copy engine store what lies within the tensor. The place is not
   * negative, and its column is a multiple of 8. The copy runs on, until the kernel ends at the
   * latest.
   *
   * @param staging 64 rows that the warpgroup uses for nothing but stores. Its columns divide this
   *     tile's; with fewer, the parts wait for each other.
   */
  public <A extends DeviceArray<float[]>> void store(
      TensorMap<A> tensor, int layer, int row, int column, SharedTile<A> staging) {
    if (staging.rows() != WarpGroup.ROWS || columns() % staging.columns() != 0) {
      throw HopperIntrinsics.refuse(
          "64 x %s cannot be staged in %s x %s", columns(), staging.rows(), staging.columns());
    }
    if (layer < 0 || row < 0 || column < 0) {
      throw new IndexOutOfBoundsException(
          "cannot store at layer " + layer + ", row " + row + ", column " + column);
    }
    Box first = staging.box(tensor, WARP_ROWS, layer, row, column);
    int[] pairs = round(staging.format()).pairs;
    int down = WarpGroup.warp() * WARP_ROWS;
    // Each warp stages and copies its own rows, so none waits for another.
    for (int part = 0; part < columns(); part += staging.columns()) {
      BulkCopies.awaitSources();
      Warp.sync();
      stage(pairs, part, staging);
      BulkCopies.fence();
      Warp.sync();
      send(staging, down, tensor, SharedTile.moved(first, down, part));
    }
  }

  /**
   * Stores the warp's rows, from {@code down} on. The copy engine would write past a row that ends
   * within 16 bytes, so the lanes store the panel of such an end themselves.
   */
  private static <A extends DeviceArray<float[]>> void send(
      SharedTile<A> staging, int down, TensorMap<A> tensor, Box corner) {
    int inside = tensor.columns() - corner.column();
    int copied = (tensor.columns() & 7) == 0 ? staging.columns() : inside & -SharedTile.PANEL;
    if (BulkCopies.isLeader()) {
      for (int right = 0; right < staging.columns(); right += SharedTile.PANEL) {
        if (right < copied) {
          int address = staging.address() + staging.placeOf(down, right);
          Box box = SharedTile.moved(corner, 0, right);
          BulkCopies.store(tensor.array(), 0, staging.array, 0, address, box);
        }
      }
      BulkCopies.commitStores();
    }
    if (0 <= copied && copied < staging.columns() && corner.layer() < tensor.layers()) {
      int elements =
          Math.max(0, Math.min(WARP_ROWS, tensor.rows() - corner.row())) * SharedTile.PANEL;
      long start =
          corner.layer() * tensor.layerStride()
              + corner.row() * tensor.rowStride()
              + corner.column();
      for (int i = 0; i < elements; i += Warp.SIZE) {
        int row = i / SharedTile.PANEL;
        int column = copied + i % SharedTile.PANEL + Warp.lane();
        if (column < inside) {
          int address = staging.address() + staging.placeOf(down + row, column);
          long offset = (start + row * tensor.rowStride() + column) * Short.BYTES;
          BulkCopies.storeElement(tensor.array(), 0, staging.array, 0, address, offset);
        }
      }
    }
  }

  /** Each lane gives the address of one row of the four 8×8 matrices of a 16×16 square. */
  private static void stage(int[] pairs, int firstColumn, SharedTile<?> staging) {
    int row = firstRow() + Warp.lane() % WARP_ROWS;
    int half = Warp.lane() / WARP_ROWS * 8;
    for (int column = 0; column < staging.columns(); column += WARP_ROWS) {
      int i = (firstColumn + column) / 4;
      Wgmma.storeMatrices(
          staging.array,
          0,
          staging.address()
              + staging.placeOf(0, column & -SharedTile.PANEL)
              + staging.placeOf(row, column % SharedTile.PANEL + half),
          new Int4(pairs[i], pairs[i + 1], pairs[i + 2], pairs[i + 3]));
    }
  }

  /** The first row of the thread's warp. */
  private static int firstRow() {
    return WarpGroup.thread() / Warp.SIZE * WARP_ROWS;
  }
}
