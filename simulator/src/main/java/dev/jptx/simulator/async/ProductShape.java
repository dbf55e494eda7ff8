package dev.jptx.simulator.async;

import dev.jptx.simulator.numeric.Floats;
import dev.jptx.simulator.numeric.PtxType;

/**
 * The form of a {@code wgmma.mma_async}: A has 64 rows and B has {@code n} columns, each of 32
 * bytes.
 *
 * @param sum the type of the accumulators
 */
public record ProductShape(int n, PtxType sum, boolean saturates, Factor a, Factor b) {
  static final int M = 64;
  public static final int K_BYTES = 32;

  /** A type of the factors. */
  public enum Element {
    F16(2),
    BF16(2),
    TF32(4),
    E4M3(1),
    E5M2(1),
    S8(1),
    U8(1);

    public final int bytes;

    Element(int bytes) {
      this.bytes = bytes;
    }

    /** Whether A of this type and B of another can be summed in that one. */
    public boolean goesWith(Element other, PtxType sum) {
      return switch (this) {
        case F16 -> other == this && sum != PtxType.S32;
        case BF16, TF32 -> other == this && sum == PtxType.F32;
        case E4M3, E5M2 -> (other == E4M3 || other == E5M2) && sum != PtxType.S32;
        case S8, U8 -> (other == S8 || other == U8) && sum == PtxType.S32;
      };
    }

    double widen(long bits) {
      return switch (this) {
        case F16 -> Floats.widen(PtxType.F16, bits);
        case BF16 -> Floats.widen(PtxType.BF16, bits);
        case TF32 -> Floats.f32(bits & -(1 << 13));
        case E4M3 -> Floats.widen(PtxType.E4M3, bits);
        case E5M2 -> Floats.widen(PtxType.E5M2, bits);
        case S8 -> (byte) bits;
        case U8 -> (double) bits;
      };
    }
  }

  /**
   * How A or B is read.
   *
   * @param sign 1, or -1 to negate it
   * @param transposed whether it is contiguous along M or N, rather than along K
   */
  public record Factor(Element element, int sign, boolean transposed) {
    int depth() {
      return K_BYTES / element.bytes;
    }

    double widen(long bits) {
      return sign * element.widen(bits);
    }
  }

  /** The accumulator registers of a thread. */
  public int registers() {
    return n / 2 * sum.bits / Integer.SIZE;
  }

  boolean hasAccumulatorsOf(ProductShape other) {
    return n == other.n && sum == other.sum;
  }
}
