package dev.jptx.examples.inference;

import static dev.jptx.Gpu.barrier;
import static dev.jptx.Gpu.blockIdxX;
import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.gridDimX;
import static dev.jptx.Gpu.sharedFloats;
import static dev.jptx.Gpu.threadIdxX;

import dev.jptx.ApproxMath;
import dev.jptx.Block;
import dev.jptx.ByteArray;
import dev.jptx.FloatArray;
import dev.jptx.FloatMath;
import dev.jptx.HalfArray;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.Specialize;
import dev.jptx.Warp;

/**
 * What a {@link Decoder} runs between its matrix products. A graph fixes its launches' arguments,
 * so the position comes in an array of one. A kernel whose result a matrix multiplies stores it
 * already rounded, which saves a launch.
 */
final class DecoderKernels {
  /** In place of a token that the model has yet to choose. */
  static final int UNKNOWN = -1;

  private static final int THREADS = 256;
  private static final int WARPS = THREADS / Warp.SIZE;

  /** The keys and the values of one layer, as float16, with a row for each position. */
  record Cache(HalfArray keys, HalfArray values) {}

  private record Candidate(int token, float logit) {
    Candidate better(Candidate other) {
      return other.logit > logit || (other.logit == logit && other.token < token) ? other : this;
    }
  }

  private DecoderKernels() {}

  /** Starts the residual stream with the embedding of the token at the position. */
  @Kernel(block = THREADS)
  static void embed(
      IntArray position, IntArray tokens, HalfArray embeddings, float[] residual, float[] update) {
    int i = globalIdX();
    if (i < residual.length) {
      residual[i] = embeddings.get((long) tokens.get(position.get(0)) * residual.length + i);
      update[i] = 0;
    }
  }

  /** One block adds the last product to the residual stream, and takes the RMSNorm of that. */
  @Kernel(block = THREADS)
  static void addAndNormalize(float[] update, float[] residual, float[] gains, ByteArray out) {
    float squares = 0;
    for (int i = threadIdxX(); i < residual.length; i += THREADS) {
      float sum = residual[i] + update[i];
      residual[i] = sum;
      squares = Math.fma(sum, sum, squares);
    }
    float mean = Block.reduce(squares, Float::sum) / (float) residual.length;
    float scale = FloatMath.rsqrt(mean + ModelShape.NORM_EPSILON);
    for (int i = threadIdxX(); i < residual.length; i += THREADS) {
      QuantizedProducts.store(out, i, residual[i] * scale * gains[i]);
    }
  }

  /**
   * Gives the queries and keys their rotary positions, and appends the keys and values to the
   * cache. A thread takes a pair of neighbours.
   */
  @Kernel(block = THREADS)
  static void rotateAndCache(
      IntArray position, int headSize, int width, int keyWidth, float[] projected, Cache cache) {
    int i = 2 * globalIdX();
    if (i >= projected.length) {
      return;
    }
    int now = position.get(0);
    float first = projected[i];
    float second = projected[i + 1];
    if (i < width + keyWidth) {
      float exponent = (float) -(i % headSize) / (float) headSize;
      float angle = (float) now * FloatMath.pow(ModelShape.ROTARY_BASE, exponent);
      float cos = FloatMath.cos(angle);
      float sin = FloatMath.sin(angle);
      float turned = first * cos - second * sin;
      second = first * sin + second * cos;
      first = turned;
    }
    if (i < width) {
      projected[i] = first;
      projected[i + 1] = second;
    } else {
      HalfArray rows = i < width + keyWidth ? cache.keys() : cache.values();
      long at = (long) now * keyWidth + (i - width) % keyWidth;
      rows.set(at, first);
      rows.set(at + 1, second);
    }
  }

  /**
   * A block takes a head. Its warps take turns at the positions, each with a running softmax, so
   * the cache is read once and no score is stored. A lane holds a few neighbouring elements.
   */
  @Kernel(block = THREADS)
  static void attend(
      IntArray position,
      @Specialize({64, 128}) int headSize,
      int keyHeads,
      FloatArray queries,
      Cache cache,
      ByteArray out) {
    int head = blockIdxX();
    int keyHead = head / (gridDimX() / keyHeads);
    int warp = threadIdxX() / Warp.SIZE;
    int share = headSize / Warp.SIZE;
    int first = threadIdxX() % Warp.SIZE * share;
    float[] query = new float[share];
    for (int i = 0; i < share; i++) {
      query[i] = queries.get((long) head * headSize + first + i) / FloatMath.sqrt((float) headSize);
    }

    float largest = Float.NEGATIVE_INFINITY;
    float total = 0;
    float[] sum = new float[share];
    int now = position.get(0);
    for (int past = warp; past <= now; past += WARPS) {
      long start = ((long) past * keyHeads + keyHead) * headSize + first;
      HalfArray key = cache.keys().slice(start, share);
      HalfArray value = cache.values().slice(start, share);
      float dot = 0;
      for (int i = 0; i < share; i++) {
        dot = Math.fma(query[i], key.get(i), dot);
      }
      float score = Warp.sum(dot);
      float raised = Math.max(largest, score);
      float fade = ApproxMath.exp(largest - raised);
      float weight = ApproxMath.exp(score - raised);
      largest = raised;
      total = Math.fma(total, fade, weight);
      for (int i = 0; i < share; i++) {
        sum[i] = Math.fma(sum[i], fade, weight * value.get(i));
      }
    }

    // The warps bring their sums to one scale, and add them up.
    float fade = ApproxMath.exp(largest - Block.reduce(largest, Math::max));
    float[] totals = sharedFloats(WARPS);
    float[] sums = sharedFloats(WARPS * headSize);
    if (first == 0) {
      totals[warp] = total * fade;
    }
    for (int i = 0; i < share; i++) {
      sums[warp * headSize + first + i] = sum[i] * fade;
    }
    barrier();
    if (threadIdxX() < headSize) {
      float above = 0;
      float below = 0;
      for (int other = 0; other < WARPS; other++) {
        above += sums[other * headSize + threadIdxX()];
        below += totals[other];
      }
      QuantizedProducts.store(out, head * headSize + threadIdxX(), above / below);
    }
  }

  /** SwiGLU. The first half of the array holds the gates. */
  @Kernel(block = THREADS)
  static void activate(float[] gateAndUp, ByteArray out) {
    int hidden = gateAndUp.length / 2;
    int i = globalIdX();
    if (i < hidden) {
      float gate = gateAndUp[i];
      QuantizedProducts.store(out, i, gate / (1 + ApproxMath.exp(-gate)) * gateAndUp[hidden + i]);
    }
  }

  /** One block moves to the next position, and fills it with the likeliest token if it is free. */
  @Kernel(block = THREADS)
  static void advance(float[] logits, IntArray position, IntArray tokens) {
    Candidate best = new Candidate(0, Float.NEGATIVE_INFINITY);
    for (int token = threadIdxX(); token < logits.length; token += THREADS) {
      best = best.better(new Candidate(token, logits[token]));
    }
    best = Block.reduce(best, Candidate::better);
    if (threadIdxX() == 0) {
      int next = position.get(0) + 1;
      position.set(0, next);
      if (tokens.get(next) == UNKNOWN) {
        tokens.set(next, best.token);
      }
    }
  }
}
