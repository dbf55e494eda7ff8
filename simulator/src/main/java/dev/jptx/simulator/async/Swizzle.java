package dev.jptx.simulator.async;

/** The exchange of 16-byte chunks within a span, by which tiles avoid bank conflicts. */
final class Swizzle {
  static final int CHUNK = 16;

  private Swizzle() {}

  /**
   * Where a chunk lies. It depends on the address, not on the offset in a tile.
   *
   * @param span 32, 64 or 128 bytes; 16 for no swizzle
   * @param firstLine the 128-byte line at which the pattern starts
   */
  static long apply(long address, int span, int firstLine) {
    return address ^ (((address >> 7) - firstLine) * CHUNK & (span - 1));
  }
}
