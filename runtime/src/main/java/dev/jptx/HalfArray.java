package dev.jptx;

import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.intrinsic.NarrowFloat;

/** IEEE 754 binary16 values in a device's memory, read and written as {@code float}. */
public final class HalfArray extends DeviceArray<float[]> {
  HalfArray(Region region) {
    super(region);
  }

  /** Reads an element, exactly. */
  public float get(long index) {
    return Half.toFloat(getBits(index));
  }

  /** Writes an element, rounded to nearest with ties to even. Any NaN becomes 0x7FFF. */
  public void set(long index, float value) {
    setBits(index, Half.fromFloat(value));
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
  public HalfArray slice(long from, long length) {
    return new HalfArray(region.slice(from, length));
  }

  @Override
  short[] encode(float[] values) {
    return NarrowFloat.HALF.encode(values);
  }

  @Override
  float[] decode(Object stored) {
    return NarrowFloat.HALF.decode((short[]) stored);
  }
}
