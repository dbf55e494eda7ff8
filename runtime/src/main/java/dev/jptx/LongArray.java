package dev.jptx;

import dev.jptx.runtime.device.Region;

/** {@code long} values in a device's memory. */
public final class LongArray extends DeviceArray<long[]> {
  LongArray(Region region) {
    super(region);
  }

  /** Reads an element. */
  public long get(long index) {
    return inKernel() && flat() instanceof long[] all ? all[position(index)] : loadBits(index);
  }

  /** Writes an element. */
  public void set(long index, long value) {
    if (inKernel() && flat() instanceof long[] all) {
      all[position(index)] = value;
    } else {
      storeBits(index, value);
    }
  }

  @Override
  public LongArray slice(long from, long length) {
    return new LongArray(region.slice(from, length));
  }
}
