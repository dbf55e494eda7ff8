package dev.jptx.examples.hopper;

import dev.jptx.ApproxMath;
import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.Gpu;
import dev.jptx.GpuInfo;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import dev.jptx.hopper.RegisterTile;
import dev.jptx.hopper.RegisterTile.PerRow;
import dev.jptx.hopper.RoundRobin;
import dev.jptx.hopper.SharedTile;
import dev.jptx.hopper.TensorMap;
import dev.jptx.hopper.TilePipeline;
import dev.jptx.hopper.WarpGroup;

/**
 * Causal attention in the manner of FlashAttention-3. A block takes 128 queries at a time, and
 * passes once over the keys up to them. While the tensor cores weigh one tile of values, the
 * threads already take the softmax of the next tile's scores. The two consumers start their
 * products in turns, so one's softmax also hides behind the other's products.
 */
public final class FlashAttention {
  /** The columns of every tensor. */
  public static final int HEAD_SIZE = 128;

  private static final int CONSUMERS = 2;
  private static final int TILE = CONSUMERS * WarpGroup.ROWS;
  private static final int KEY_STAGES = 2;

  /** Values are released a whole softmax later than keys. */
  private static final int VALUE_STAGES = 3;

  /** The stages, the queries and the result. */
  private static final int SHARED_BYTES =
      (KEY_STAGES + VALUE_STAGES + 2) * SharedTile.bytes(TILE, HEAD_SIZE);

  /** log2(e) / sqrt(128), so that the softmax can use powers of two. */
  private static final float SCALE = 0.12751743f;

  private final FlashAttentionLauncher launcher;
  private final int mostBlocks;

  public FlashAttention(Device device) {
    launcher = new FlashAttentionLauncher(device);
    mostBlocks = device.gpu().map(GpuInfo::multiprocessors).orElse(2);
  }

  /** Queues the attention. Each tensor has a layer for each head, and a row for each token. */
  public void attend(
      TensorMap.Halves q, TensorMap.Halves k, TensorMap.Halves v, TensorMap.Halves out) {
    requireLike(q, q);
    requireLike(q, k);
    requireLike(q, v);
    requireLike(q, out);
    int blocks = Math.min(mostBlocks, q.layers() * pairsOf(q));
    launcher.causal(Grid.blocks(blocks).sharedBytes(SHARED_BYTES), q, k, v, out);
  }

  private static void requireLike(TensorMap<?> q, TensorMap<?> other) {
    if (other.layers() != q.layers() || other.rows() != q.rows() || other.columns() != HEAD_SIZE) {
      throw new IllegalArgumentException(
          "%s is not %s layers of %s x %s".formatted(other, q.layers(), q.rows(), HEAD_SIZE));
    }
  }

  @Kernel(block = (1 + CONSUMERS) * WarpGroup.SIZE, registers = 168)
  static void causal(
      TensorMap.Halves q, TensorMap.Halves k, TensorMap.Halves v, TensorMap.Halves out) {
    attention(q, k, v, out);
  }

  private static <A extends DeviceArray<float[]>> void attention(
      TensorMap<A> q, TensorMap<A> k, TensorMap<A> v, TensorMap<A> out) {
    Source<A> queries = Source.of(q, 1);
    Source<A> keys = Source.of(k, KEY_STAGES);
    Source<A> values = Source.of(v, VALUE_STAGES);
    SharedTile<A> staging = SharedTile.like(out, TILE, HEAD_SIZE);
    RoundRobin turns = RoundRobin.of(CONSUMERS);
    WarpGroup.specialize(
        () ->
            forEachTile(
                q,
                (head, last) -> {
                  queries.load(head, last);
                  for (int tile = last; tile >= 0; tile--) {
                    keys.load(head, tile);
                    values.load(head, tile);
                  }
                }),
        consumer ->
            forEachTile(
                q,
                (head, last) -> {
                  int down = consumer * WarpGroup.ROWS;
                  weighValues(queries, keys, values, turns, consumer, last)
                      .store(out, head, last * TILE + down, 0, staging.rows(down, WarpGroup.ROWS));
                }));
  }

  /** The result for a consumer's 64 queries of a tile. The diagonal tile comes first. */
  private static <A extends DeviceArray<float[]>> RegisterTile weighValues(
      Source<A> queries,
      Source<A> keys,
      Source<A> values,
      RoundRobin turns,
      int consumer,
      int earlierTiles) {
    int down = consumer * WarpGroup.ROWS;
    TilePipeline.Stage query = queries.pipe.next();
    SharedTile<A> q = query.tile(queries.buffer).rows(down, WarpGroup.ROWS);

    TilePipeline.Stage key = keys.pipe.next();
    RegisterTile scores = WarpGroup.product(q, key.tile(keys.buffer).transposed()).await();
    key.release();
    scores = scores.map((row, column, x) -> column <= down + row ? x : Float.NEGATIVE_INFINITY);
    PerRow max = scores.reduceRows(Math::max);
    RegisterTile weights = exponentials(scores, max);
    PerRow total = weights.reduceOwn(Float::sum);
    RegisterTile.Rounded<A> p = weights.roundedLike(values.tensor);
    WarpGroup.Sum sum = WarpGroup.zero(HEAD_SIZE);

    for (int tile = 0; tile < earlierTiles; tile++) {
      key = keys.pipe.next();
      TilePipeline.Stage value = values.pipe.next();
      RoundRobin.Turn turn = turns.begin(consumer);
      WarpGroup.Sum nextScores = WarpGroup.product(q, key.tile(keys.buffer).transposed());
      sum.addProduct(p, value.tile(values.buffer));
      turn.end();

      scores = nextScores.await(1);
      key.release();
      PerRow newMax = max.with(scores.reduceRows(Math::max), Math::max);
      PerRow decay = max.with(newMax, (old, now) -> ApproxMath.exp2((old - now) * SCALE));
      max = newMax;
      weights = exponentials(scores, max);
      total = total.with(decay, (x, y) -> x * y).with(weights.reduceOwn(Float::sum), Float::sum);

      WarpGroup.barrier(); // Or ptxas may move the await up, ahead of the softmax.
      RegisterTile soFar = sum.await();
      value.release();
      sum = soFar.with(decay, (x, y) -> x * y).toSum();
      p = weights.roundedLike(values.tensor);
    }
    query.release();

    TilePipeline.Stage value = values.pipe.next();
    sum.addProduct(p, value.tile(values.buffer));
    PerRow inverse = PerRow.of(1).with(total.acrossThreads(Float::sum), ApproxMath::divide);
    RegisterTile result = sum.await();
    value.release();
    return result.with(inverse, (x, y) -> x * y);
  }

  private static RegisterTile exponentials(RegisterTile scores, PerRow max) {
    return scores.with(max, (x, most) -> ApproxMath.exp2(Math.fma(x, SCALE, -most * SCALE)));
  }

  private interface TileWork {
    void run(int head, int tile);
  }

  /**
   * The block's tiles of queries. A late tile has more keys than an early one, so they are dealt
   * out in pairs from both ends, which are all the same work.
   */
  private static void forEachTile(TensorMap<?> q, TileWork work) {
    int pairs = Math.max(1, pairsOf(q));
    for (int pair = Gpu.blockIdxX(); pair < q.layers() * pairs; pair += Gpu.gridDimX()) {
      int early = pair % pairs;
      int late = tilesOf(q) - 1 - early;
      for (int tile = late; tile >= early; tile -= Math.max(1, late - early)) {
        // No tensor has more, and with the masks the compiler knows that too.
        work.run(pair / pairs & Integer.MAX_VALUE, tile & (Integer.MAX_VALUE / TILE));
      }
    }
  }

  private static int tilesOf(TensorMap<?> q) {
    return (q.rows() - 1) / TILE + 1;
  }

  private static int pairsOf(TensorMap<?> q) {
    return (tilesOf(q) + 1) / 2;
  }

  /** A pipeline of one tensor's tiles. */
  private record Source<A extends DeviceArray<float[]>>(
      TensorMap<A> tensor, TilePipeline pipe, TilePipeline.Buffer<A> buffer) {
    static <A extends DeviceArray<float[]>> Source<A> of(TensorMap<A> tensor, int stages) {
      TilePipeline pipe = TilePipeline.of(stages, CONSUMERS);
      return new Source<>(tensor, pipe, pipe.buffer(tensor, TILE, HEAD_SIZE));
    }

    void load(int head, int tile) {
      pipe.produce(loads -> loads.load(buffer, head, tile * TILE, 0));
    }
  }
}
