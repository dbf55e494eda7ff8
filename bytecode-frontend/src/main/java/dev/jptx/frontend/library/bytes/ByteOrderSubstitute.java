package dev.jptx.frontend.library.bytes;

import java.nio.ByteOrder;

/** Serves {@link ByteOrder}. */
final class ByteOrderSubstitute {
  private ByteOrderSubstitute() {}

  /** That of every GPU, and of every host that CUDA runs on. */
  static ByteOrder nativeOrder() {
    return ByteOrder.LITTLE_ENDIAN;
  }
}
