package dev.jptx.runtime.intrinsic;

import dev.jptx.BFloat16Pair;
import dev.jptx.HalfPair;

/** What {@link HalfPair} and {@link BFloat16Pair} share. */
public final class Pairs {
  private Pairs() {}

  public static int pack(short low, short high) {
    return high << 16 | (low & 0xFFFF);
  }

  /**
   * {@code a * b + c}, rounded to the neighbour whose last bit is set unless it is exact. Rounding
   * that to 16 bits is as good as rounding once.
   */
  public static float fmaToOdd(float a, float b, float c) {
    double product = (double) a * b;
    double sum = product + c;
    double partOfC = sum - product;
    double lost = (product - (sum - partOfC)) + (c - partOfC);
    float nearest = (float) sum;
    double rest = (sum - nearest) + lost;
    if (!Float.isFinite(nearest) || rest == 0 || (Float.floatToRawIntBits(nearest) & 1) != 0) {
      return nearest;
    }
    return rest > 0 ? Math.nextUp(nearest) : Math.nextDown(nearest);
  }
}
