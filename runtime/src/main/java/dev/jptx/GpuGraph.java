package dev.jptx;

import dev.jptx.runtime.graph.RecordedGraph;
import java.lang.ref.Reference;

/**
 * Work that {@link GpuStream#capture} has recorded, to be replayed on that stream. On a GPU it is a
 * CUDA graph, which takes the host far less time than its launches would. Thread-safe.
 *
 * <p>Arguments, captured variables and grids are those of the capture. Device arrays, pinned
 * buffers, and the fields and static data that kernels read are as they are at each replay.
 */
public final class GpuGraph implements AutoCloseable {
  private final GpuStream stream;
  private final RecordedGraph graph;

  GpuGraph(GpuStream stream, RecordedGraph graph) {
    this.stream = stream;
    this.graph = graph;
  }

  /**
   * Queues all of the work once more. Its order, faults and printing are as without a graph.
   *
   * @throws IllegalStateException before anything runs, if this graph, its stream or one of its
   *     arrays is closed
   */
  public void launch() {
    try {
      graph.launch();
    } finally {
      Reference.reachabilityFence(stream);
    }
  }

  /**
   * Frees the graph and its temporary arrays. Replays that are already queued are unaffected.
   * Closing again does nothing.
   */
  @Override
  public void close() {
    graph.close();
  }

  @Override
  public String toString() {
    return "a graph on " + stream;
  }
}
