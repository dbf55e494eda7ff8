package dev.jptx;

import dev.jptx.runtime.device.Region;

/** {@code boolean} values in a device's memory, one byte each. */
public final class BooleanArray extends DeviceArray<boolean[]> {
  BooleanArray(Region region) {
    super(region);
  }

  /** Reads an element. */
  public boolean get(long index) {
    return (inKernel() && flat() instanceof boolean[] all)
        ? all[position(index)]
        : ((boolean[]) fetch(index))[0];
  }

  /** Writes an element. */
  public void set(long index, boolean value) {
    if (inKernel() && flat() instanceof boolean[] all) {
      all[position(index)] = value;
    } else {
      store(index, new boolean[] {value});
    }
  }

  @Override
  public BooleanArray slice(long from, long length) {
    return new BooleanArray(region.slice(from, length));
  }
}
