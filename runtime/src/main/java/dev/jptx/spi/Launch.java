package dev.jptx.spi;

import org.jspecify.annotations.Nullable;

/** Collects a launch's arguments, one for each parameter of the kernel's method, in order. */
public interface Launch {
  Launch put(boolean value);

  /** Takes a {@code byte}, {@code short}, {@code char} or {@code int}. */
  Launch put(int value);

  Launch put(long value);

  Launch put(float value);

  Launch put(double value);

  /** Takes an {@code Int128}, an enum, a record, a device array or a Java array. */
  Launch put(@Nullable Object value);

  /**
   * Checks the arguments and queues the kernel. If any is a Java array, also waits for the kernel
   * and copies back. This object is then reused, and must not be touched again.
   */
  void launch();
}
