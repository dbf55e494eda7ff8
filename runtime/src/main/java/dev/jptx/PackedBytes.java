package dev.jptx;

/**
 * Dot products of the four bytes in an {@code int}, each one instruction in a kernel. The sum wraps
 * as Java's does. The compiler also finds them in plain sums of products of bytes or nibbles.
 */
public final class PackedBytes {
  private PackedBytes() {}

  /** {@code sum} plus the four products of signed bytes. */
  public static int dp4a(int a, int b, int sum) {
    return sum
        + (byte) a * (byte) b
        + (byte) (a >> 8) * (byte) (b >> 8)
        + (byte) (a >> 16) * (byte) (b >> 16)
        + (a >> 24) * (b >> 24);
  }

  /** {@code sum} plus the four products of unsigned bytes. */
  public static int dp4aUnsigned(int a, int b, int sum) {
    return sum
        + (a & 0xFF) * (b & 0xFF)
        + (a >> 8 & 0xFF) * (b >> 8 & 0xFF)
        + (a >> 16 & 0xFF) * (b >> 16 & 0xFF)
        + (a >>> 24) * (b >>> 24);
  }

  /** {@code sum} plus the four products of an unsigned byte of {@code a} and a signed one of b. */
  public static int dp4aUnsignedSigned(int a, int b, int sum) {
    return sum
        + (a & 0xFF) * (byte) b
        + (a >> 8 & 0xFF) * (byte) (b >> 8)
        + (a >> 16 & 0xFF) * (byte) (b >> 16)
        + (a >>> 24) * (b >> 24);
  }
}
