package dev.jptx;

/** bfloat16 values in a device's memory, read and written as {@code float}. */
public final class BFloat16Array extends NarrowFloatArray {
  BFloat16Array(Region region) {
    super(region);
  }

  @Override
  public BFloat16Array slice(long from, long length) {
    return new BFloat16Array(region.slice(from, length));
  }

  @Override
  float widen(short bits) {
    return BFloat16.toFloat(bits);
  }

  @Override
  short narrow(float value) {
    return BFloat16.fromFloat(value);
  }
}
