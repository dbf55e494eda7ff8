package dev.jptx.spi;

import dev.jptx.Grid;

/** One kernel on one device. Thread-safe. */
public interface KernelHandle {
  /** Starts a launch, which the calling thread completes in the same expression. */
  Launch begin(Grid grid);
}
