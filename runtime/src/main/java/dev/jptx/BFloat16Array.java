package dev.jptx;

import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.intrinsic.NarrowFloat;

/** bfloat16 values in a device's memory, read and written as {@code float}. */
public final class BFloat16Array extends DeviceArray<float[]> {
  BFloat16Array(Region region) {
    super(region);
  }

  /** Reads an element, exactly. */
  public float get(long index) {
    return BFloat16.toFloat(getBits(index));
  }

  /** Writes an element, rounded to nearest with ties to even. Any NaN becomes 0x7FFF. */
  public void set(long index, float value) {
    setBits(index, BFloat16.fromFloat(value));
  }

  /** Reads an element's bits. */
  public short getBits(long index) {
    return loadShort(index);
  }

  /** Writes an element's bits. */
  public void setBits(long index, short bits) {
    storeShort(index, bits);
  }

  @Override
  public BFloat16Array slice(long from, long length) {
    return new BFloat16Array(region.slice(from, length));
  }

  @Override
  short[] encode(float[] values) {
    return NarrowFloat.BFLOAT16.encode(values);
  }

  @Override
  float[] decode(Object stored) {
    return NarrowFloat.BFLOAT16.decode((short[]) stored);
  }
}
