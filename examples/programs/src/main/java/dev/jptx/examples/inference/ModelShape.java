package dev.jptx.examples.inference;

/**
 * The sizes of a transformer like Llama.
 *
 * @param keyHeads the heads of keys and values, each of which serves a group of query heads
 * @param headSize 64 or 128
 * @param hidden the width inside the feed-forward network, a multiple of 32
 * @param context the most tokens that the model reads
 */
public record ModelShape(
    int layers, int heads, int keyHeads, int headSize, int hidden, int vocabulary, int context) {
  static final float NORM_EPSILON = 1e-5f;
  static final float ROTARY_BASE = 10_000;

  public ModelShape {
    if (layers < 1 || heads < 1 || keyHeads < 1 || hidden < 1 || vocabulary < 1 || context < 1) {
      throw new IllegalArgumentException("a model's sizes must be positive");
    } else if (headSize != 64 && headSize != 128) {
      throw new IllegalArgumentException("headSize is " + headSize + ", but must be 64 or 128");
    } else if (heads % keyHeads != 0) {
      throw new IllegalArgumentException(heads + " heads do not make " + keyHeads + " groups");
    } else if (hidden % Quantization.BLOCK != 0) {
      throw new IllegalArgumentException("hidden is " + hidden + ", which is no multiple of 32");
    }
  }

  /** The length of a token's vector. */
  public int width() {
    return heads * headSize;
  }

  /** The length of a token's keys in one layer, and of its values. */
  public int keyWidth() {
    return keyHeads * headSize;
  }

  /** The length of a token's queries, keys and values together. */
  int projectedWidth() {
    return width() + 2 * keyWidth();
  }
}
