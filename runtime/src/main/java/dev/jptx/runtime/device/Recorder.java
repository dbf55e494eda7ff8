package dev.jptx.runtime.device;

import java.util.List;

/** Takes the place of a device's queues for the thread that is capturing a graph. */
public interface Recorder {
  /** Whether the calling thread's present call belongs to the capture. */
  boolean coversCaller();

  /** Checks and records what would be submitted to that queue. */
  void add(WorkQueue queue, Command command);

  /** Records the commands of another graph, which has checked them. */
  void addReplay(WorkQueue queue, List<Command> commands);

  void allocated(Region array, boolean zeroed);

  /** Takes over an array that is being closed, if the capture allocated it. */
  boolean adopt(Region array);
}
