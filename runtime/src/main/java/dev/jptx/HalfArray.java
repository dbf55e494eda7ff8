package dev.jptx;

/** IEEE 754 binary16 values in a device's memory, read and written as {@code float}. */
public final class HalfArray extends NarrowFloatArray {
  private static final int INFINITY = 0x7C00;
  private static final int DROPPED_BITS = 13;
  private static final int BIAS_DIFFERENCE = (127 - 15) << 23;

  HalfArray(Region region) {
    super(region);
  }

  @Override
  public HalfArray slice(long from, long length) {
    return new HalfArray(region.slice(from, length));
  }

  @Override
  float widen(short bits) {
    int magnitude = bits & 0x7FFF;
    float size;
    if (magnitude >= INFINITY) {
      size = magnitude == INFINITY ? Float.POSITIVE_INFINITY : Float.NaN;
    } else if (magnitude < 0x400) {
      size = (float) magnitude * 0x1p-24f;
    } else {
      size = Float.intBitsToFloat((magnitude << DROPPED_BITS) + BIAS_DIFFERENCE);
    }
    return bits < 0 ? -size : size;
  }

  @Override
  short narrow(float value) {
    if (Float.isNaN(value)) {
      return NAN;
    }
    float size = Math.abs(value);
    int magnitude =
        size < 0x1p-14f
            ? (int) Math.rint(size * 0x1p24f)
            : Math.min(
                INFINITY, roundOff(Float.floatToRawIntBits(size) - BIAS_DIFFERENCE, DROPPED_BITS));
    return (short) ((Float.floatToRawIntBits(value) >>> 16 & 0x8000) | magnitude);
  }
}
