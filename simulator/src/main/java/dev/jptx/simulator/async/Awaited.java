package dev.jptx.simulator.async;

/** Something that threads wait for. */
public interface Awaited {
  /** What it is and what it still lacks, for the report of a deadlock. */
  String describe();
}
