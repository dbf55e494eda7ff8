package dev.jptx;

import dev.jptx.runtime.device.Region;

/** {@code int} values in a device's memory. */
public final class IntArray extends DeviceArray<int[]> {
  IntArray(Region region) {
    super(region);
  }

  /** Reads an element. */
  public int get(long index) {
    return inKernel() && flat() instanceof int[] all ? all[position(index)] : (int) loadBits(index);
  }

  /** Writes an element. */
  public void set(long index, int value) {
    if (inKernel() && flat() instanceof int[] all) {
      all[position(index)] = value;
    } else {
      storeBits(index, value);
    }
  }

  @Override
  public IntArray slice(long from, long length) {
    return new IntArray(region.slice(from, length));
  }
}
