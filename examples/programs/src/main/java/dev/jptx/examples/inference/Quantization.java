package dev.jptx.examples.inference;

import dev.jptx.Half;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Two of llama.cpp's formats for weights, as GGUF files hold them. A block of 32 weights is a
 * float16 scale, and then the small integers that it multiplies.
 */
public enum Quantization {
  /** A signed byte for each weight. */
  Q8_0(34),
  /** Byte i holds weight i in its low nibble and weight i + 16 in its high one, each plus 8. */
  Q4_0(18);

  /** The weights in a block. */
  public static final int BLOCK = 32;

  private final int blockBytes;

  Quantization(int blockBytes) {
    this.blockBytes = blockBytes;
  }

  /** The size of a block. */
  public int blockBytes() {
    return blockBytes;
  }

  /** Rounds weights, whose number is a multiple of {@link #BLOCK}, to blocks. */
  public byte[] encode(float[] weights) {
    ByteBuffer out = ByteBuffer.allocate(blocksOf(weights.length) * blockBytes);
    out.order(ByteOrder.LITTLE_ENDIAN);
    for (int first = 0; first < weights.length; first += BLOCK) {
      float extreme = 0;
      for (int i = first; i < first + BLOCK; i++) {
        extreme = Math.abs(weights[i]) > Math.abs(extreme) ? weights[i] : extreme;
      }
      float scale = this == Q8_0 ? Math.abs(extreme) / 127 : extreme / -8;
      out.putShort(Half.fromFloat(scale));
      for (int i = first; i < first + blockBytes - Short.BYTES; i++) {
        out.put(
            (byte)
                (this == Q8_0
                    ? Math.round(weights[i] / scale)
                    : nibble(weights[i] / scale) | nibble(weights[i + 16] / scale) << 4));
      }
    }
    return out.array();
  }

  private static int nibble(float steps) {
    return Math.min(15, Math.round(steps) + 8);
  }

  /** The weights that blocks stand for. */
  public float[] decode(byte[] blocks) {
    ByteBuffer in = ByteBuffer.wrap(blocks).order(ByteOrder.LITTLE_ENDIAN);
    float[] weights = new float[blocks.length / blockBytes * BLOCK];
    for (int i = 0; i < weights.length; i++) {
      int start = i / BLOCK * blockBytes;
      int place = i % BLOCK;
      int steps =
          this == Q8_0
              ? blocks[start + 2 + place]
              : (blocks[start + 2 + place % 16] >> (place / 16 * 4) & 15) - 8;
      weights[i] = Half.toFloat(in.getShort(start)) * (float) steps;
    }
    return weights;
  }

  /** The blocks of so many values, which must fill them. */
  static int blocksOf(long values) {
    if (values % BLOCK != 0) {
      throw new IllegalArgumentException(values + " values do not fill blocks of " + BLOCK);
    }
    return Math.toIntExact(values / BLOCK);
  }
}
