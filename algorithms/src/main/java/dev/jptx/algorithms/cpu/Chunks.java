package dev.jptx.algorithms.cpu;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A range of indices, cut into {@code count} pieces for the common pool's threads. */
record Chunks(int length, int count) {
  private static final int MOST = 4 * Runtime.getRuntime().availableProcessors();

  /** Fewer cheap steps take less time than waking a thread. */
  private static final int LEAST_LENGTH = 1 << 13;

  interface Action {
    void run(int chunk, int from, int to);
  }

  static Chunks of(int length) {
    return of(length, 0);
  }

  /** For work that also costs so many steps for each piece. */
  static Chunks of(int length, long overhead) {
    long count = length / Math.max(LEAST_LENGTH, 4 * overhead);
    return new Chunks(length, (int) Math.max(1, Math.min(MOST, count)));
  }

  void forEach(Action action) {
    inParallel(count, chunk -> action.run(chunk, start(chunk), start(chunk + 1)));
  }

  private int start(int chunk) {
    return (int) ((long) length * chunk / count);
  }

  static void inParallel(int tasks, IntConsumer task) {
    if (tasks == 1) {
      task.accept(0);
    } else {
      IntStream.range(0, tasks).parallel().forEach(task);
    }
  }
}
