package dev.jptx.fingerprint;

/** A running 64-bit hash. It detects accidents, not forgeries. */
final class Hash {
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  private long value = GOLDEN_RATIO;

  Hash add(long item) {
    value = (value ^ item) * GOLDEN_RATIO;
    value ^= value >>> 32;
    return this;
  }

  Hash add(String text) {
    for (int i = 0; i < text.length(); i++) {
      add(text.charAt(i));
    }
    return add(text.length());
  }

  long value() {
    return value;
  }
}
