package dev.jptx.hopper;

import dev.jptx.DeviceArray;
import dev.jptx.Gpu;
import dev.jptx.Warp;
import dev.jptx.runtime.intrinsic.BulkCopies;
import dev.jptx.runtime.intrinsic.HopperIntrinsics;
import dev.jptx.runtime.intrinsic.Wgmma;
import java.util.function.IntConsumer;

/**
 * Four neighbouring warps, which use the tensor cores together. The kernel must fix its block at a
 * multiple of 128 threads, and all 128 make each call alike. If one has returned, the launch fails.
 *
 * <pre>{@code
 * TilePipeline pipe = TilePipeline.of(4, 1);
 * var as = pipe.buffer(a, 64, 64);
 * var bs = pipe.buffer(b, 64, 128);
 * var staging = SharedTile.like(c, 64, 128);
 * WarpGroup.specialize(
 *     () -> {
 *       for (int k = 0; k < a.columns(); k += 64) {
 *         int at = k;
 *         pipe.produce(loads -> { loads.load(as, 0, at); loads.load(bs, at, 0); });
 *       }
 *     },
 *     consumer -> {
 *       WarpGroup.Sum sum = WarpGroup.zero(128);
 *       for (int k = 0; k < a.columns(); k += 64) {
 *         pipe.consume(stage -> sum.addProduct(stage.tile(as), stage.tile(bs)));
 *       }
 *       sum.await().store(c, 0, 0, staging);
 *     });
 * }</pre>
 */
public final class WarpGroup {
  /** Its threads. */
  public static final int SIZE = 128;

  /** The rows of every product. */
  public static final int ROWS = 64;

  static final int WARPS = SIZE / Warp.SIZE;

  /** How deep one instruction multiplies. */
  static final int DEPTH = 16;

  private static final int MOST_COLUMNS = 256;
  private static final int PRODUCER_REGISTERS = 40;
  private static final int MOST_REGISTERS = 240;

  private WarpGroup() {}

  /** The warpgroup's place in its block. */
  public static int index() {
    // The clamp tells the compiler what the shuffle hides.
    return Math.min(Wgmma.uniform(Gpu.threadIdxX() / SIZE) & 7, count() - 1);
  }

  /** The number of warpgroups in the block, a constant. */
  public static int count() {
    return Gpu.blockDimX() / SIZE;
  }

  /** The thread's place in its warpgroup. */
  public static int thread() {
    return Gpu.threadIdxX() % SIZE;
  }

  /** The warp's place in its warpgroup, in a form that ptxas knows to be the same in all lanes. */
  static int warp() {
    return Warp.shuffle(thread() / Warp.SIZE, 0) & (WARPS - 1);
  }

  /** As {@link Gpu#barrier}, for the warpgroup alone. */
  public static void barrier() {
    Wgmma.barrier(1 + Gpu.threadIdxX() / SIZE);
  }

  /** A {@link #barrier} after which products see what the warpgroup has written to tiles. */
  public static void publish() {
    BulkCopies.fence();
    barrier();
  }

  /**
   * Gives the block's warpgroups their roles; all its threads make this call, once. One thread of
   * the first runs the producer. Each other warpgroup runs the consumer, with its number from 0.
   *
   * <p>If the kernel sets its {@code registers}, the first warpgroup hands most of its own to the
   * others.
   */
  public static void specialize(Runnable producer, IntConsumer consumer) {
    if (count() < 2) {
      throw HopperIntrinsics.refuse(
          "a producer and a consumer need a fixed block of 256 threads or more");
    }
    int budget = HopperIntrinsics.registerBudget();
    int pool = (budget & -8) * count();
    int gained = Math.min(MOST_REGISTERS, (pool - PRODUCER_REGISTERS) / (count() - 1) & -8);
    boolean handsOver = gained > budget;
    Wgmma.gatherBlock(); // A consumer would wait for ever for a producer's registers.
    int index = index();
    if (index == 0) {
      if (handsOver) {
        Wgmma.setRegisters("dec", Math.min(budget & -8, pool - gained * (count() - 1)));
      }
      if (warp() == 0 && BulkCopies.isLeader()) {
        producer.run();
      }
    } else {
      if (handsOver) {
        Wgmma.setRegisters("inc", gained);
      }
      consumer.accept(index - 1);
    }
  }

  /** A sum of 64 rows of zeros. The columns are a constant multiple of 8, up to 256. */
  public static Sum zero(int columns) {
    return new Sum(zeros(columns));
  }

  /** A thread's elements of so many columns. */
  static float[] zeros(int columns) {
    if (columns < 1 || columns > MOST_COLUMNS || columns % 8 != 0) {
      throw HopperIntrinsics.refuse(
          "a matrix in registers has a multiple of 8 columns, up to 256, not %s", columns);
    }
    return new float[columns / 2];
  }

  /** Starts {@code a * b}, as {@link Sum#addProduct} would on zeros. */
  public static <A extends DeviceArray<float[]>> Sum product(SharedTile<A> a, SharedTile<A> b) {
    Sum sum = zero(b.columns());
    sum.multiply(a, b, false);
    return sum;
  }

  /**
   * A matrix of 64 rows of floats that the tensor cores add to while the threads go on. It lives in
   * the warpgroup's registers. The order and rounding of its additions differ between devices.
   */
  public static final class Sum {
    private final float[] values;

    Sum(float[] values) {
      this.values = values;
    }

    /**
     * Starts to add {@code a * b}. Here {@code a} has 64 rows, {@code b} has the sum's columns, and
     * the depth that they share is a multiple of 16. Either may be a transposed view.
     */
    public <A extends DeviceArray<float[]>> void addProduct(SharedTile<A> a, SharedTile<A> b) {
      multiply(a, b, true);
    }

    /** Likewise, with {@code a} from registers. */
    public <A extends DeviceArray<float[]>> void addProduct(
        RegisterTile.Rounded<A> a, SharedTile<A> b) {
      requireShapes(ROWS, a.columns(), b);
      int[] pairs = a.pairs.clone();
      Wgmma.fence(values, pairs);
      for (int step = 0; step < b.rows() / DEPTH; step++) {
        int[] part = {
          pairs[4 * step], pairs[4 * step + 1], pairs[4 * step + 2], pairs[4 * step + 3]
        };
        int ofB = b.descriptor(!b.isTransposed, step * DEPTH);
        Wgmma.multiply(values, b.columns(), b.format(), part, ofB, true, !b.isTransposed);
      }
      Wgmma.commit();
    }

    private void multiply(SharedTile<?> a, SharedTile<?> b, boolean adds) {
      requireShapes(a.rows(), a.columns(), b);
      Wgmma.fence(values, new int[0]);
      for (int k = 0; k < b.rows(); k += DEPTH) {
        Wgmma.multiply(
            values,
            b.columns(),
            b.format(),
            a.descriptor(a.isTransposed, k),
            b.descriptor(!b.isTransposed, k),
            adds || k > 0,
            a.isTransposed,
            !b.isTransposed);
      }
      Wgmma.commit();
    }

    private void requireShapes(int rows, int depth, SharedTile<?> b) {
      if (rows != ROWS
          || depth != b.rows()
          || depth % DEPTH != 0
          || b.columns() != 2 * values.length) {
        throw HopperIntrinsics.refuse(
            "%s x %s times %s x %s is not 64 x %s, or its depth is no multiple of 16",
            rows, depth, b.rows(), b.columns(), 2 * values.length);
      }
    }

    /** Waits for all of the warpgroup's products, and gives the sum so far. */
    public RegisterTile await() {
      return await(0);
    }

    /**
     * Waits for all of the warpgroup's products but the newest {@code pending}, a constant, and
     * gives the sum so far. Those newest must add to other sums.
     */
    public RegisterTile await(int pending) {
      if (pending < 0) {
        throw HopperIntrinsics.refuse("%s products cannot be pending", pending);
      }
      Wgmma.await(values, pending);
      return new RegisterTile(values.clone());
    }
  }
}
