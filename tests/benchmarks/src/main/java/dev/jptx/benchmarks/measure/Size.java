package dev.jptx.benchmarks.measure;

/** How much work a launch does. */
public enum Size {
  /** Quick on the CPU, and no multiple of a block. */
  SMALL,

  /**
   * A scale model of {@link #LARGE} for the simulator, as divisible, so it takes the same entry.
   */
  MODEL,

  /** Fills a large GPU, and far exceeds its cache where the kernel is bound by memory. */
  LARGE;

  public int pick(int small, int model, int large) {
    return switch (this) {
      case SMALL -> small;
      case MODEL -> model;
      case LARGE -> large;
    };
  }
}
