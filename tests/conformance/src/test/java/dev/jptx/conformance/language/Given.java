package dev.jptx.conformance.language;

import static java.nio.charset.StandardCharsets.US_ASCII;

/** The host's data that calls of libraries work on, and the ways in which they report results. */
@SuppressWarnings("MutablePublicArray")
public class Given {
  public static final byte[] TEXT =
      "The quick brown fox jumps over the lazy dog. ".repeat(4).getBytes(US_ASCII);
  public static final double[] SAMPLE = {2.5, -1, 4, 0.125, 9, 3.75, 1e-3};

  protected Given() {}

  public static void exact(long[] out, double... results) {
    for (int i = 0; i < results.length; i++) {
      out[i] = Double.doubleToLongBits(results[i]);
    }
  }

  /**
   * To a float's precision, for what rests on functions whose last bit {@link Math} leaves open.
   */
  public static void near(long[] out, double... results) {
    for (int i = 0; i < results.length; i++) {
      out[i] = Math.abs(results[i]) < 1e-12 ? 0 : Float.floatToIntBits((float) results[i]);
    }
  }

  public static void pack(long[] out, byte[] bytes) {
    for (int i = 0; i < bytes.length; i++) {
      out[i / 8] = out[i / 8] << 8 | (bytes[i] & 0xff);
    }
  }
}
