package dev.jptx.runtime.range.chain;

import static dev.jptx.Gpu.globalIdLong;
import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.globalIdY;
import static dev.jptx.Gpu.globalIdZ;

import dev.jptx.Grid;
import dev.jptx.Range2d;
import dev.jptx.Range3d;
import dev.jptx.Warp;
import dev.jptx.spi.Launch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/**
 * The indices that a range starts from. Each has a <i>position</i>, counted from 0 in their order.
 * A kernel gives it as a base and an offset; see {@code Positions}.
 *
 * @param <S> the sink that takes an index
 */
public sealed interface IndexSpace<S> {
  /** Leaves room to add a grid's stride to any position. */
  long MOST_INDICES = 1L << 62;

  /** The blocks that a grid may have along y and z. */
  int MOST_BLOCKS = 65535;

  int BLOCK_THREADS = 256;

  /**
   * One launch of a kernel that has a thread for each index.
   *
   * @param start what to add to a thread's {@link #ownPosition}
   */
  record Part(IndexSpace<?> bounds, Grid grid, long start) {}

  /** Its name in a chain's key. */
  String name();

  long size();

  /** The 32-bit words that an unsigned count of its indices needs. */
  default int countWords() {
    return 2;
  }

  /** Whether it has a start, which a kernel for ranges from 0 would ignore. */
  default boolean startsElsewhere() {
    return false;
  }

  /** Whether a position lies before the end. */
  default boolean has(long base, int offset) {
    return base + offset < size();
  }

  void push(long base, int offset, S sink);

  /** Pushes the positions from one up to another, in a loop for the JIT. */
  void pushAll(long from, long to, S sink);

  /** Pushes the index of this thread of a {@link Part}, if it has one. */
  void pushOwn(S sink);

  long ownPosition();

  /** One part, unless a grid cannot be that large. */
  List<Part> parts();

  /** Passes its components to a kernel. */
  void put(Launch launch, boolean startsAtZero);

  static Ints of(int from, int to) {
    return new Ints(from, Math.max(from, to));
  }

  static Longs of(long from, long to) {
    if (to > from && Long.compareUnsigned(to - from, MOST_INDICES) > 0) {
      throw tooLarge("range(" + from + ", " + to + ")");
    }
    return new Longs(from, Math.max(from, to));
  }

  static Plane plane(int rows, int columns) {
    return rows > 0 && columns > 0 ? new Plane(0, rows, columns) : new Plane(0, 0, 0);
  }

  static Volume volume(int layers, int rows, int columns) {
    if (layers <= 0 || rows <= 0 || columns <= 0) {
      return new Volume(0, 0, 0, 0, 0); // Long axes beside an empty one would make many parts.
    }
    if ((long) rows * columns > MOST_INDICES / layers) {
      throw tooLarge("range3d(" + layers + ", " + rows + ", " + columns + ")");
    }
    return new Volume(0, 0, layers, rows, columns);
  }

  private static IllegalArgumentException tooLarge(String call) {
    return new IllegalArgumentException(call + " is too large: a range has at most 2^62 indices");
  }

  /** A block's extent along an axis: a power of two that does not much exceed the range's. */
  private static int blockExtent(int extent, int most) {
    return extent >= most ? most : Integer.highestOneBit(Math.max(1, 2 * extent - 1));
  }

  /** The {@code int}s from one up to another that is not less. */
  record Ints(int from, int to) implements IndexSpace<IntConsumer> {
    @Override
    public String name() {
      return "ints";
    }

    @Override
    public long size() {
      return (long) to - from;
    }

    @Override
    public int countWords() {
      return 1;
    }

    @Override
    public boolean has(long base, int offset) {
      int first = from + (int) base;
      return base + offset < size()
          && first >= from
          && to >= Integer.MIN_VALUE + offset
          && first < to - offset;
    }

    @Override
    public void push(long base, int offset, IntConsumer sink) {
      sink.accept(from + (int) base + offset);
    }

    @Override
    public void pushAll(long first, long end, IntConsumer sink) {
      IndexLoop.of(sink).ints(from + (int) first, from + (int) end, sink);
    }

    @Override
    public void pushOwn(IntConsumer sink) {
      if (globalIdX() < to - from) {
        sink.accept(from + globalIdX());
      }
    }

    @Override
    public long ownPosition() {
      return globalIdX();
    }

    @Override
    public List<Part> parts() {
      if (size() <= Integer.MAX_VALUE) {
        return List.of(new Part(this, Grid.covering(size()), 0));
      }
      List<Part> parts = new ArrayList<>();
      for (long start = 0; start < size(); start += Integer.MAX_VALUE) {
        Ints part =
            new Ints((int) (from + start), (int) Math.min(to, from + start + Integer.MAX_VALUE));
        parts.add(new Part(part, Grid.covering(part.size()), start));
      }
      return parts;
    }

    @Override
    public boolean startsElsewhere() {
      return from != 0;
    }

    @Override
    public void put(Launch launch, boolean startsAtZero) {
      if (!startsAtZero) {
        launch.put(from);
      }
      launch.put(to);
    }
  }

  /** The {@code long}s from one up to another that is not less. */
  record Longs(long from, long to) implements IndexSpace<LongConsumer> {
    @Override
    public String name() {
      return "longs";
    }

    @Override
    public long size() {
      return to - from;
    }

    @Override
    public void push(long base, int offset, LongConsumer sink) {
      sink.accept(from + base + offset);
    }

    @Override
    public void pushAll(long first, long end, LongConsumer sink) {
      IndexLoop.of(sink).longs(from + first, from + end, sink);
    }

    @Override
    public void pushOwn(LongConsumer sink) {
      if (globalIdLong() < size()) {
        sink.accept(from + globalIdLong());
      }
    }

    @Override
    public long ownPosition() {
      return globalIdLong();
    }

    @Override
    public List<Part> parts() {
      return List.of(new Part(this, Grid.covering(size()), 0));
    }

    @Override
    public boolean startsElsewhere() {
      return from != 0;
    }

    @Override
    public void put(Launch launch, boolean startsAtZero) {
      if (!startsAtZero) {
        launch.put(from);
      }
      launch.put(to);
    }
  }

  /** Pairs, row by row. The grid of a {@link Part} starts at its first row. */
  record Plane(int firstRow, int rows, int columns) implements IndexSpace<Range2d.Action> {
    @Override
    public String name() {
      return "plane";
    }

    @Override
    public long size() {
      return (long) rows * columns;
    }

    @Override
    public void push(long base, int offset, Range2d.Action sink) {
      long position = base + offset;
      int row = (int) (position / Math.max(1, columns));
      sink.accept(row, (int) position - row * columns);
    }

    @Override
    public void pushAll(long from, long to, Range2d.Action sink) {
      IndexLoop loop = IndexLoop.of(sink);
      for (long at = from; at < to; ) {
        int row = (int) (at / columns);
        int first = (int) (at % columns);
        int end = (int) Math.min(columns, first + to - at);
        loop.columns(row, first, end, sink);
        at += end - first;
      }
    }

    @Override
    public void pushOwn(Range2d.Action sink) {
      if (globalIdY() < rows - firstRow && globalIdX() < columns) {
        sink.accept(firstRow + globalIdY(), globalIdX());
      }
    }

    @Override
    public long ownPosition() {
      return (long) (firstRow + globalIdY()) * columns + globalIdX();
    }

    @Override
    public List<Part> parts() {
      int width = blockExtent(columns, Math.max(Warp.SIZE, BLOCK_THREADS / blockExtent(rows, 8)));
      int height = BLOCK_THREADS / width;
      List<Part> parts = new ArrayList<>();
      long row = 0;
      do {
        long count = Math.min(rows - row, (long) MOST_BLOCKS * height);
        Grid grid = Grid.covering(columns, count).blockSize(width, height);
        parts.add(new Part(new Plane((int) row, rows, columns), grid, 0));
        row += count;
      } while (row < rows);
      return parts;
    }

    @Override
    public void put(Launch launch, boolean startsAtZero) {
      launch.put(firstRow).put(rows).put(columns);
    }
  }

  /** Triples, layer by layer. The grid of a {@link Part} starts at its first layer and row. */
  record Volume(int firstLayer, int firstRow, int layers, int rows, int columns)
      implements IndexSpace<Range3d.Action> {
    private static final int MOST_BLOCK_DEPTH = 64;

    @Override
    public String name() {
      return "volume";
    }

    @Override
    public long size() {
      return (long) layers * rows * columns;
    }

    @Override
    public void push(long base, int offset, Range3d.Action sink) {
      long position = base + offset;
      long line = position / Math.max(1, columns);
      int layer = (int) (line / Math.max(1, rows));
      sink.accept(layer, (int) line - layer * rows, (int) position - (int) line * columns);
    }

    @Override
    public void pushAll(long from, long to, Range3d.Action sink) {
      IndexLoop loop = IndexLoop.of(sink);
      for (long at = from; at < to; ) {
        long line = at / columns;
        int first = (int) (at % columns);
        int end = (int) Math.min(columns, first + to - at);
        loop.columns((int) (line / rows), (int) (line % rows), first, end, sink);
        at += end - first;
      }
    }

    @Override
    public void pushOwn(Range3d.Action sink) {
      if (globalIdZ() < layers - firstLayer
          && globalIdY() < rows - firstRow
          && globalIdX() < columns) {
        sink.accept(firstLayer + globalIdZ(), firstRow + globalIdY(), globalIdX());
      }
    }

    @Override
    public long ownPosition() {
      long line = (long) (firstLayer + globalIdZ()) * rows + firstRow + globalIdY();
      return line * columns + globalIdX();
    }

    @Override
    public List<Part> parts() {
      int width = blockExtent(columns, Warp.SIZE);
      int height = blockExtent(rows, BLOCK_THREADS / width);
      int depth = blockExtent(layers, Math.min(MOST_BLOCK_DEPTH, BLOCK_THREADS / width / height));
      long mostRows = (long) MOST_BLOCKS * height;
      long mostLayers = (long) MOST_BLOCKS * depth;
      List<Part> parts = new ArrayList<>();
      for (long layer = 0; layer < Math.max(1, layers); layer += mostLayers) {
        for (long row = 0; row < Math.max(1, rows); row += mostRows) {
          Grid grid =
              Grid.covering(
                  columns, Math.min(rows - row, mostRows), Math.min(layers - layer, mostLayers));
          Volume part = new Volume((int) layer, (int) row, layers, rows, columns);
          parts.add(new Part(part, grid.blockSize(width, height, depth), 0));
        }
      }
      return parts;
    }

    @Override
    public void put(Launch launch, boolean startsAtZero) {
      launch.put(firstLayer).put(firstRow).put(layers).put(rows).put(columns);
    }
  }
}
