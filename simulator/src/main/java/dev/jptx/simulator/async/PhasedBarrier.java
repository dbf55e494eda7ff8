package dev.jptx.simulator.async;

/** A barrier at which arriving and waiting are separate, and which starts again when complete. */
public abstract class PhasedBarrier implements Awaited {
  long phase;

  /** How many phases have completed. */
  public final long phase() {
    return phase;
  }
}
