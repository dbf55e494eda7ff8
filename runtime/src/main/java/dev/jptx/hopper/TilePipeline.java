package dev.jptx.hopper;

import dev.jptx.DeviceArray;
import dev.jptx.Gpu;
import dev.jptx.Warp;
import dev.jptx.format.StageLayout;
import dev.jptx.runtime.intrinsic.AsyncBarriers;
import dev.jptx.runtime.intrinsic.BulkCopies;
import dev.jptx.runtime.intrinsic.BulkCopies.Box;
import dev.jptx.runtime.intrinsic.HopperIntrinsics;
import dev.jptx.runtime.intrinsic.Wgmma;
import java.util.function.Consumer;

/**
 * A ring of stages in shared memory. One thread, the producer, has the copy engine fill them in
 * turn, and each consuming warpgroup reads all of them in the same order.
 *
 * <p>All threads of the block make a pipeline and its tiles alike, as they would a shared array.
 * Making one holds a barrier.
 */
public final class TilePipeline {
  private final int stages;

  /** How many blocks release each stage. */
  private final int blocks;

  /** Where the stages' {@link StageLayout}s start, whose barriers say that they are full. */
  private final int layouts;

  /** For each stage, a barrier that says that it is free. */
  private final long[] barriers;

  private final Cursor filling = new Cursor();
  private final Cursor reading = new Cursor();

  private TilePipeline(int stages, int consumers, int blocks) {
    if (stages < 1 || consumers < 1 || consumers > Gpu.blockDimX() / WarpGroup.SIZE) {
      throw HopperIntrinsics.refuse(
          "a pipeline of this block cannot have %s stages and %s consumers", stages, consumers);
    }
    this.stages = stages;
    this.blocks = blocks;
    layouts = HopperIntrinsics.loadStages(stages);
    barriers = Gpu.sharedLongs(stages);
    if (Gpu.threadIdxX() == 0) {
      for (int stage = 0; stage < stages; stage++) {
        AsyncBarriers.init(full(stage), 1);
        noteNextPhase(stage, 0);
        AsyncBarriers.setWord(field(stage, StageLayout.SURPLUS), 0);
        AsyncBarriers.init(free(stage), blocks * consumers * WarpGroup.WARPS);
      }
      AsyncBarriers.publish();
    }
    Wgmma.gatherBlock(); // Without the first thread, there would be no barriers.
    if (blocks > 1) {
      Cluster.barrier();
    }
  }

  /** A constant number of stages, for so many consuming warpgroups. */
  public static TilePipeline of(int stages, int consumers) {
    return new TilePipeline(stages, consumers, 1);
  }

  /**
   * Likewise, but the blocks of the cluster move through the stages together, so they can {@link
   * Loads#multicast}. All of them must produce and consume equally often.
   */
  public static TilePipeline acrossCluster(int stages, int consumers) {
    return new TilePipeline(stages, consumers, Cluster.size());
  }

  /** A tile for each stage, which loads from that tensor fill. */
  public <A extends DeviceArray<float[]>> Buffer<A> buffer(
      TensorMap<A> tensor, int rows, int columns) {
    return new Buffer<>(tensor, SharedTile.firstOf(stages, tensor, rows, columns), this);
  }

  /** Waits until the next stage is free, and starts the loads that fill it. */
  public void produce(Consumer<Loads> loads) {
    // A new barrier counts as having passed the phase before its first.
    AsyncBarriers.await(free(filling.stage), filling.parity ^ 1);
    loads.accept(new Loads(filling.stage));
    AsyncBarriers.arrive(full(filling.stage));
    noteNextPhase(filling.stage, filling.parity ^ 1);
    filling.advance(stages);
  }

  /**
   * Waits until the next stage is full, reads it, and releases it once the warpgroup's products
   * have finished.
   */
  public void consume(Consumer<Stage> reader) {
    Stage stage = next();
    reader.accept(stage);
    Wgmma.await(new float[0], 0);
    stage.release();
  }

  /** Waits until the next stage is full. The warpgroup must {@link Stage#release} it once. */
  public Stage next() {
    Stage stage = new Stage(reading.stage);
    AsyncBarriers.await(full(reading.stage), reading.parity);
    reading.advance(stages);
    return stage;
  }

  private void noteNextPhase(int stage, int parity) {
    if (HopperIntrinsics.canFault()) {
      AsyncBarriers.setWord(field(stage, StageLayout.PHASE), StageLayout.READY | parity);
    }
  }

  private int field(int stage, int offset) {
    return layouts + stage * StageLayout.BYTES + offset;
  }

  private int full(int stage) {
    return field(stage, StageLayout.BARRIER);
  }

  private int free(int stage) {
    return AsyncBarriers.addressOf(barriers, 0) + stage * AsyncBarriers.BYTES;
  }

  /** A stage, and whether the ring has been gone round an odd number of times. */
  private static final class Cursor {
    int stage;
    int parity;

    void advance(int stages) {
      boolean wraps = stage == stages - 1;
      parity ^= wraps ? 1 : 0;
      stage = wraps ? 0 : stage + 1;
    }
  }

  /**
   * The tiles that hold parts of one tensor, one for each stage.
   *
   * @param <A> the tensor's array
   */
  public static final class Buffer<A extends DeviceArray<float[]>> {
    private final TensorMap<A> tensor;
    private final SharedTile<A> first;
    private final TilePipeline owner;

    private Buffer(TensorMap<A> tensor, SharedTile<A> first, TilePipeline owner) {
      this.tensor = tensor;
      this.first = first;
      this.owner = owner;
    }

    private SharedTile<A> at(int stage, TilePipeline pipeline) {
      if (pipeline != owner) {
        throw HopperIntrinsics.refuse("the buffer belongs to another pipeline");
      }
      return first.plus(stage);
    }
  }

  /** A full stage, which a warpgroup holds. */
  public final class Stage {
    private final int index;

    private Stage(int index) {
      this.index = index;
    }

    /** What the producer loaded into that buffer. */
    public <A extends DeviceArray<float[]>> SharedTile<A> tile(Buffer<A> buffer) {
      return buffer.at(index, TilePipeline.this);
    }

    /** Lets the producer fill it again. The products that read it must have been awaited. */
    public void release() {
      Warp.sync();
      if (Warp.lane() < blocks) {
        if (blocks > 1) {
          AsyncBarriers.arriveAt(free(index), Warp.lane());
        } else {
          AsyncBarriers.arrive(free(index));
        }
      }
    }
  }

  /**
   * Starts the loads of one stage. A load fills a buffer's tile with the elements from a row and a
   * column on, and with zeros outside the tensor. The column must be a multiple of 8.
   */
  public final class Loads {
    private final int stage;

    private Loads(int stage) {
      this.stage = stage;
    }

    /** Loads from the first layer. */
    public void load(Buffer<?> buffer, int row, int column) {
      load(buffer, 0, row, column);
    }

    /** Loads from that layer. */
    public void load(Buffer<?> buffer, int layer, int row, int column) {
      copy(buffer, layer, row, column, 1);
    }

    /** Multicasts from the first layer. */
    public void multicast(Buffer<?> buffer, int row, int column) {
      multicast(buffer, 0, row, column);
    }

    /**
     * As {@link #load}, for a tile that all blocks of a pipeline {@linkplain #acrossCluster across
     * the cluster} ask for here. Each fetches an equal share of its rows, a multiple of 8, for all.
     */
    public void multicast(Buffer<?> buffer, int layer, int row, int column) {
      copy(buffer, layer, row, column, blocks);
    }

    private <A extends DeviceArray<float[]>> void copy(
        Buffer<A> buffer, int layer, int row, int column, int sharers) {
      SharedTile<A> tile = buffer.at(stage, TilePipeline.this);
      int rows = tile.rows() / sharers;
      if (tile.rows() % (8 * sharers) != 0) {
        throw HopperIntrinsics.refuse(
            "%s blocks cannot share %s rows in multiples of 8", sharers, tile.rows());
      }
      int down = sharers > 1 ? Cluster.rank() * rows : 0;
      Box first = tile.box(buffer.tensor, rows, layer, row, column);
      A source = buffer.tensor.array();
      // Nothing can fail from here on, so the counts are those of the loads that start.
      AsyncBarriers.expect(full(stage), SharedTile.bytes(tile.rows(), tile.columns()));
      for (int right = 0; right < tile.columns(); right += SharedTile.PANEL) {
        Box box = SharedTile.moved(first, down, right);
        int address = tile.address() + down * SharedTile.LINE_BYTES + tile.placeOf(0, right);
        if (sharers > 1) {
          BulkCopies.multicast(
              tile.array, 0, source, 0, address, box, full(stage), (1 << sharers) - 1);
        } else {
          BulkCopies.load(tile.array, 0, source, 0, address, box, full(stage));
        }
      }
      if (sharers > 1 && HopperIntrinsics.canFault()) {
        for (int rank = 0; rank < sharers; rank++) {
          int shares = rank == Cluster.rank() ? 1 - sharers : 1;
          int surplus = shares * SharedTile.bytes(rows, tile.columns());
          AsyncBarriers.addToWordAt(field(stage, StageLayout.SURPLUS), rank, surplus);
        }
      }
    }
  }
}
