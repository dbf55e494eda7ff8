package dev.jptx.examples.hopper;

import dev.jptx.ApproxMath;
import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.FloatArray;
import dev.jptx.GpuInfo;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import dev.jptx.hopper.Cluster;
import dev.jptx.hopper.RegisterTile;
import dev.jptx.hopper.SharedTile;
import dev.jptx.hopper.TensorMap;
import dev.jptx.hopper.TilePipeline;
import dev.jptx.hopper.WarpGroup;

/**
 * C = A B in 16-bit floats, with sums in float. Each multiprocessor keeps one block, which computes
 * one tile of C after another. A producer keeps four stages of A and B on their way, and two
 * warpgroups multiply 64 rows each. The two blocks of a cluster have tiles above each other, so
 * each fetches half of the B that both need.
 */
public final class HopperGemm {
  private static final int CONSUMERS = 2;
  private static final int THREADS = (1 + CONSUMERS) * WarpGroup.SIZE;
  private static final int REGISTERS = 168;
  private static final int CLUSTER = 2;

  private static final int ROWS = CONSUMERS * WarpGroup.ROWS;
  private static final int COLUMNS = 256;
  private static final int DEPTH = 64;
  private static final int STAGES = 4;

  /** Half a tile of C is all that fits beside the stages. */
  private static final int STAGED_COLUMNS = 128;

  private static final int SHARED_BYTES =
      STAGES * (SharedTile.bytes(ROWS, DEPTH) + SharedTile.bytes(DEPTH, COLUMNS))
          + SharedTile.bytes(ROWS, STAGED_COLUMNS);

  /** The clusters' tiles that lie above each other in a band. */
  private static final int BAND = 8;

  private final HopperGemmLauncher launcher;
  private final int mostClusters;

  public HopperGemm(Device device) {
    launcher = new HopperGemmLauncher(device);
    mostClusters = device.gpu().map(GpuInfo::multiprocessors).orElse(2 * CLUSTER) / CLUSTER;
  }

  /** Queues {@code c = a * b}. */
  public void multiply(TensorMap.Halves a, TensorMap.Halves b, TensorMap.Halves c) {
    launcher.halves(gridFor(a, b, c), a, b, c);
  }

  /** Queues {@code c = a * b}. */
  public void multiply(TensorMap.BFloat16s a, TensorMap.BFloat16s b, TensorMap.BFloat16s c) {
    launcher.bfloat16s(gridFor(a, b, c), a, b, c);
  }

  /** Queues {@code y = gelu(x * weights' + bias)}. The weights have a row for each column of y. */
  public void denseLayer(
      TensorMap.BFloat16s x, TensorMap.BFloat16s weights, FloatArray bias, TensorMap.BFloat16s y) {
    if (bias.length() != y.columns()) {
      throw new IllegalArgumentException(bias + " is no bias for " + y.columns() + " columns");
    }
    launcher.denseLayer(gridFor(x, weights.columns(), weights.rows(), y), x, weights, bias, y);
  }

  private Grid gridFor(TensorMap<?> a, TensorMap<?> b, TensorMap<?> c) {
    return gridFor(a, b.rows(), b.columns(), c);
  }

  private Grid gridFor(TensorMap<?> a, int depth, int columns, TensorMap<?> c) {
    if (a.columns() != depth || a.rows() != c.rows() || columns != c.columns()) {
      throw new IllegalArgumentException(
          "%s x %s times %s x %s is not %s x %s"
              .formatted(a.rows(), a.columns(), depth, columns, c.rows(), c.columns()));
    }
    int clusters = Math.min(mostClusters, TileOrder.of(c).count());
    return Grid.blocks((long) clusters * CLUSTER).sharedBytes(SHARED_BYTES);
  }

  @Kernel(block = THREADS, cluster = CLUSTER, registers = REGISTERS)
  static void halves(TensorMap.Halves a, TensorMap.Halves b, TensorMap.Halves c) {
    product(a, b, false, c, (row, column, sum) -> sum);
  }

  @Kernel(block = THREADS, cluster = CLUSTER, registers = REGISTERS)
  static void bfloat16s(TensorMap.BFloat16s a, TensorMap.BFloat16s b, TensorMap.BFloat16s c) {
    product(a, b, false, c, (row, column, sum) -> sum);
  }

  @Kernel(block = THREADS, cluster = CLUSTER, registers = REGISTERS)
  static void denseLayer(
      TensorMap.BFloat16s x, TensorMap.BFloat16s weights, float[] bias, TensorMap.BFloat16s y) {
    product(
        x,
        weights,
        true,
        y,
        (row, column, sum) -> gelu(sum + bias[Math.min(column, bias.length - 1)]));
  }

  /** The usual approximation by a tanh. */
  public static float gelu(float x) {
    float half = 0.5f * x;
    return Math.fma(half, ApproxMath.tanh(x * Math.fma(0.035677407f, x * x, 0.7978846f)), half);
  }

  /** The epilogue is given each sum with its place in C, and also some places past C's edges. */
  private static <A extends DeviceArray<float[]>> void product(
      TensorMap<A> a,
      TensorMap<A> b,
      boolean transposeB,
      TensorMap<A> c,
      RegisterTile.Mapper epilogue) {
    TilePipeline pipe = TilePipeline.acrossCluster(STAGES, CONSUMERS);
    var as = pipe.buffer(a, ROWS, DEPTH);
    var bs = transposeB ? pipe.buffer(b, COLUMNS, DEPTH) : pipe.buffer(b, DEPTH, COLUMNS);
    SharedTile<A> staging = SharedTile.like(c, ROWS, STAGED_COLUMNS);
    TileOrder order = TileOrder.of(c);
    int steps = covering(a.columns(), DEPTH);
    WarpGroup.specialize(
        () -> {
          for (int tile = Cluster.index(); tile < order.count(); tile += Cluster.count()) {
            Corner corner = order.corner(tile);
            for (int step = 0; step < steps; step++) {
              int k = step * DEPTH;
              pipe.produce(
                  loads -> {
                    loads.load(as, corner.row, k);
                    loads.multicast(
                        bs, transposeB ? corner.column : k, transposeB ? k : corner.column);
                  });
            }
          }
        },
        consumer -> {
          int down = consumer * WarpGroup.ROWS;
          for (int tile = Cluster.index(); tile < order.count(); tile += Cluster.count()) {
            WarpGroup.Sum sum = WarpGroup.zero(COLUMNS);
            for (int step = 0; step < steps; step++) {
              pipe.consume(
                  stage ->
                      sum.addProduct(
                          stage.tile(as).rows(down, WarpGroup.ROWS),
                          transposeB ? stage.tile(bs).transposed() : stage.tile(bs)));
            }
            Corner corner = order.corner(tile);
            int top = corner.row + down;
            sum.await()
                .map(
                    (row, column, value) ->
                        epilogue.apply(top + row, corner.column + column, value))
                .store(c, top, corner.column, staging.rows(down, WarpGroup.ROWS));
          }
        });
  }

  private static int covering(int length, int unit) {
    return (length - 1) / unit + 1;
  }

  private record Corner(int row, int column) {}

  /**
   * Numbers the clusters' tiles band by band, and in a band column by column. The tiles in work at
   * one time then form a square, and find most of their A and B in the L2 cache.
   */
  private record TileOrder(int high, int wide) {
    static TileOrder of(TensorMap<?> c) {
      return new TileOrder(covering(c.rows(), CLUSTER * ROWS), covering(c.columns(), COLUMNS));
    }

    int count() {
      return high * wide;
    }

    /** Where the block's part of a cluster's tile starts. */
    Corner corner(int tile) {
      int perBand = Math.max(1, BAND * wide);
      int top = tile / perBand * BAND;
      int height = Math.max(1, Math.min(BAND, high - top));
      int inBand = tile % perBand;
      // No tensor has more tiles, and with the masks the compiler knows that too.
      int row = (top + inBand % height) & (Integer.MAX_VALUE / (CLUSTER * ROWS));
      int column = (inBand / height) & (Integer.MAX_VALUE / COLUMNS);
      return new Corner((row * CLUSTER + Cluster.rank()) * ROWS, column * COLUMNS);
    }
  }
}
