package dev.jptx;

import dev.jptx.runtime.device.Region;

/** {@code short} values in a device's memory. */
public final class ShortArray extends DeviceArray<short[]> {
  ShortArray(Region region) {
    super(region);
  }

  /** Reads an element. */
  public short get(long index) {
    return loadShort(index);
  }

  /** Writes an element. */
  public void set(long index, short value) {
    storeShort(index, value);
  }

  @Override
  public ShortArray slice(long from, long length) {
    return new ShortArray(region.slice(from, length));
  }
}
