package dev.jptx.runtime.jvm;

/**
 * How long a kernel's last runs took for each element, on the thread that launched them. It is only
 * a hint, so threads may race to set it.
 */
final class Pace {
  /** Work that takes less is not worth waking another core for. */
  static final long BRIEF_NANOS = 30_000;

  /** Whether the kernel has no loop, so that all its elements take about as long in any run. */
  final boolean isSteady;

  private float nanos;

  Pace(boolean isSteady) {
    this.isSteady = isSteady;
    nanos = isSteady ? 1 : BRIEF_NANOS;
  }

  boolean isBrief(long elements) {
    return (double) elements * nanos < BRIEF_NANOS;
  }

  void set(double totalNanos, long elements) {
    if (elements > 0) {
      nanos = (float) (totalNanos / (double) elements);
    }
  }

  /** After a run that workers did alone. In time the caller tries again, with compiled code. */
  void decay() {
    nanos *= 0.9f;
  }
}
