package dev.jptx;

import dev.jptx.runtime.device.Region;

/** {@code double} values in a device's memory. */
public final class DoubleArray extends DeviceArray<double[]> {
  DoubleArray(Region region) {
    super(region);
  }

  /** Reads an element. */
  public double get(long index) {
    return inKernel() && flat() instanceof double[] all
        ? all[position(index)]
        : Double.longBitsToDouble(loadBits(index));
  }

  /** Writes an element. */
  public void set(long index, double value) {
    if (inKernel() && flat() instanceof double[] all) {
      all[position(index)] = value;
    } else {
      storeBits(index, Double.doubleToRawLongBits(value));
    }
  }

  @Override
  public DoubleArray slice(long from, long length) {
    return new DoubleArray(region.slice(from, length));
  }
}
