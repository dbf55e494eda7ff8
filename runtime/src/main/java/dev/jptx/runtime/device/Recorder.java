package dev.jptx.runtime.device;

/** Takes the place of a device's queues for the thread that is capturing a graph. */
public interface Recorder {
  /** Whether the calling thread's present call belongs to the capture. */
  boolean coversCaller();

  /** Checks and records what would be submitted to that queue. */
  void add(WorkQueue queue, Command command);

  void allocated(Region array, boolean zeroed);

  /** Takes over an array that is being closed, if the capture allocated it. */
  boolean adopt(Region array);
}
