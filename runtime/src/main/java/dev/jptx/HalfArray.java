package dev.jptx;

/** IEEE 754 binary16 values in a device's memory, read and written as {@code float}. */
public final class HalfArray extends NarrowFloatArray {
  HalfArray(Region region) {
    super(region);
  }

  @Override
  public HalfArray slice(long from, long length) {
    return new HalfArray(region.slice(from, length));
  }

  @Override
  float widen(short bits) {
    return Half.toFloat(bits);
  }

  @Override
  short narrow(float value) {
    return Half.fromFloat(value);
  }
}
