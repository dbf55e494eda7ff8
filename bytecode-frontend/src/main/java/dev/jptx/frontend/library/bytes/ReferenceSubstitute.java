package dev.jptx.frontend.library.bytes;

import org.jspecify.annotations.Nullable;

/** Serves {@link java.lang.ref.Reference}. */
final class ReferenceSubstitute {
  private ReferenceSubstitute() {}

  /** A kernel has no garbage collector to keep an object from. */
  static void reachabilityFence(@Nullable Object object) {}
}
