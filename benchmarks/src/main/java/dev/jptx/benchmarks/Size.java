package dev.jptx.benchmarks;

/** How much work a launch does. */
enum Size {
  /** Quick on the CPU, and no multiple of a block. */
  SMALL,

  /** Fills a large GPU, and far exceeds its cache where the kernel is bound by memory. */
  LARGE;

  int pick(int small, int large) {
    return this == SMALL ? small : large;
  }
}
