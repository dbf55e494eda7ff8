package dev.jptx;

import org.jspecify.annotations.Nullable;

/** Refuses null as the API refuses any other bad argument. */
final class Require {
  private Require() {}

  static <T> T present(@Nullable T value, String name) {
    if (value == null) {
      throw new IllegalArgumentException(name + " is null");
    }
    return value;
  }
}
