package dev.jptx.frontend.library;

/** Serves {@link Short}. */
final class ShortSubstitute {
  private ShortSubstitute() {}

  static int hashCode(short x) {
    return x;
  }

  static int compare(short a, short b) {
    return a - b;
  }

  static int compareUnsigned(short a, short b) {
    return toUnsignedInt(a) - toUnsignedInt(b);
  }

  static int toUnsignedInt(short x) {
    return x & 0xFFFF;
  }

  static long toUnsignedLong(short x) {
    return x & 0xFFFFL;
  }

  static short reverseBytes(short x) {
    return (short) Character.reverseBytes((char) x);
  }
}
