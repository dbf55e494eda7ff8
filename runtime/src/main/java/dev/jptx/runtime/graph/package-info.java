/**
 * Graphs: records the commands that a thread queues on a stream, and replays them, as one CUDA
 * graph on a GPU and one by one elsewhere.
 */
@NullMarked
package dev.jptx.runtime.graph;

import org.jspecify.annotations.NullMarked;
