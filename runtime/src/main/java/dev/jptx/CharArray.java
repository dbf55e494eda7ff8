package dev.jptx;

import dev.jptx.runtime.device.Region;

/** {@code char} values in a device's memory. */
public final class CharArray extends DeviceArray<char[]> {
  CharArray(Region region) {
    super(region);
  }

  /** Reads an element. */
  public char get(long index) {
    return inKernel() && flat() instanceof char[] all
        ? all[position(index)]
        : ((char[]) fetch(index))[0];
  }

  /** Writes an element. */
  public void set(long index, char value) {
    if (inKernel() && flat() instanceof char[] all) {
      all[position(index)] = value;
    } else {
      store(index, new char[] {value});
    }
  }

  @Override
  public CharArray slice(long from, long length) {
    return new CharArray(region.slice(from, length));
  }
}
