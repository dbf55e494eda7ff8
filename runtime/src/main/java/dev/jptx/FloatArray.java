package dev.jptx;

import dev.jptx.runtime.device.Region;

/** {@code float} values in a device's memory. */
public final class FloatArray extends DeviceArray<float[]> {
  FloatArray(Region region) {
    super(region);
  }

  /** Reads an element. */
  public float get(long index) {
    return inKernel() && flat() instanceof float[] all
        ? all[position(index)]
        : Float.intBitsToFloat((int) loadBits(index));
  }

  /** Writes an element. */
  public void set(long index, float value) {
    if (inKernel() && flat() instanceof float[] all) {
      all[position(index)] = value;
    } else {
      storeBits(index, Float.floatToRawIntBits(value));
    }
  }

  @Override
  public FloatArray slice(long from, long length) {
    return new FloatArray(region.slice(from, length));
  }
}
