package dev.jptx.frontend.library.subclass;

import java.util.zip.CRC32;

/** The CRC of IEEE 802.3, a bit at a time, so that it needs no table. */
final class Crc32Substitute extends CRC32 {
  private static final int REVERSED_POLYNOMIAL = 0xedb88320;

  private int checksum;

  @Override
  public void update(int lowByte) {
    int remainder = ~checksum ^ (lowByte & 0xff);
    for (int bit = 0; bit < Byte.SIZE; bit++) {
      remainder = (remainder >>> 1) ^ (REVERSED_POLYNOMIAL & -(remainder & 1));
    }
    checksum = ~remainder;
  }

  @Override
  public void update(byte[] bytes) {
    update(bytes, 0, bytes.length);
  }

  @Override
  public void update(byte[] bytes, int from, int count) {
    if (from > bytes.length - count || from < 0 || count < 0) {
      throw new ArrayIndexOutOfBoundsException();
    }
    for (int i = 0; i < count; i++) {
      update(bytes[from + i]);
    }
  }

  @Override
  public long getValue() {
    return Integer.toUnsignedLong(checksum);
  }

  @Override
  public void reset() {
    checksum = 0;
  }
}
