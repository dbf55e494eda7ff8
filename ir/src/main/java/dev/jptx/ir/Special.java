package dev.jptx.ir;

import java.util.List;
import java.util.Locale;

/** A thread's place in the launch, or the launch's shape, along one axis. */
public record Special(Kind kind, Axis axis) implements Aux {
  public enum Axis {
    X(0, 1024, Integer.MAX_VALUE),
    Y(1, 1024, 65535),
    Z(2, 64, 65535);

    private final int index;
    private final int mostThreads;
    private final int mostBlocks;

    Axis(int index, int mostThreads, int mostBlocks) {
      this.index = index;
      this.mostThreads = mostThreads;
      this.mostBlocks = mostBlocks;
    }

    public int index() {
      return index;
    }

    /** This axis's extent in a fixed block, which may leave out trailing ones. */
    public int extentIn(List<Integer> block) {
      return index < block.size() ? block.get(index) : 1;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public enum Kind {
    THREAD_IDX("threadIdx"),
    BLOCK_IDX("blockIdx"),
    BLOCK_DIM("blockDim"),
    GRID_DIM("gridDim"),
    /** Never wraps: a launch with too many threads is refused. */
    GLOBAL_ID("globalId"),
    /** The one special of 64 bits. */
    GLOBAL_ID_LONG("globalIdLong"),
    /** Never wraps either. */
    GLOBAL_SIZE("globalSize");

    private final String text;

    Kind(String text) {
      this.text = text;
    }

    public boolean isGlobalId() {
      return this == GLOBAL_ID || this == GLOBAL_ID_LONG;
    }

    /** Whether it is a size of the launch, and no place in it. */
    public boolean isExtent() {
      return this == BLOCK_DIM || this == GRID_DIM || this == GLOBAL_SIZE;
    }

    @Override
    public String toString() {
      return text;
    }
  }

  public Type type() {
    return kind == Kind.GLOBAL_ID_LONG ? Type.I64 : Type.I32;
  }

  /** The values that it can take in a kernel with this fixed block, or with none. */
  public Range range(List<Integer> block) {
    Range threads =
        block.isEmpty() ? new Range(1, axis.mostThreads) : Range.exactly(axis.extentIn(block));
    long allThreads = threads.max() * axis.mostBlocks;
    return switch (kind) {
      case THREAD_IDX -> new Range(0, threads.max() - 1);
      case BLOCK_IDX -> new Range(0, axis.mostBlocks - 1);
      case BLOCK_DIM -> threads;
      case GRID_DIM -> new Range(1, axis.mostBlocks);
      case GLOBAL_ID -> new Range(0, Math.min(allThreads - 1, Integer.MAX_VALUE));
      case GLOBAL_ID_LONG -> new Range(0, allThreads - 1);
      case GLOBAL_SIZE -> new Range(threads.min(), Math.min(allThreads, Integer.MAX_VALUE));
    };
  }

  @Override
  public String toString() {
    return kind + "." + axis;
  }
}
