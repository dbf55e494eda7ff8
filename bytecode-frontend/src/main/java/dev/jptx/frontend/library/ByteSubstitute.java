package dev.jptx.frontend.library;

/** Serves {@link Byte}. */
final class ByteSubstitute {
  private ByteSubstitute() {}

  static int hashCode(byte x) {
    return x;
  }

  static int compare(byte a, byte b) {
    return a - b;
  }

  static int compareUnsigned(byte a, byte b) {
    return toUnsignedInt(a) - toUnsignedInt(b);
  }

  static int toUnsignedInt(byte x) {
    return x & 0xFF;
  }

  static long toUnsignedLong(byte x) {
    return x & 0xFFL;
  }
}
