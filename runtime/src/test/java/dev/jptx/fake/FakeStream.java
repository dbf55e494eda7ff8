package dev.jptx.fake;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;

/** Work that runs in order, and as late as it may. */
final class FakeStream {
  private final Queue<Work> pending = new ArrayDeque<>();
  private long queued;
  private long done;
  boolean held;

  /** Where its work goes while it is capturing. */
  FakeGraphs.Graph capture;

  /** Work, and the addresses that it may touch. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Work(Runnable body, Point after, long[] addresses) {}

  /** So much of a stream's work. */
  record Point(FakeStream stream, long count) {
    boolean isReached() {
      return stream.done >= count;
    }

    /** Runs what must come before, and nothing else. Returns false if that is being held. */
    boolean reach() {
      while (!isReached()) {
        Work next = stream.pending.element();
        if (stream.held || (next.after() != null && !next.after().reach())) {
          return false;
        }
        stream.pending.remove();
        stream.done++;
        next.body().run();
      }
      return true;
    }
  }

  void add(Runnable body, long... addresses) {
    if (capture != null) {
      capture.nodes.add(new Work(body, null, addresses));
      return;
    }
    pending.add(new Work(body, null, addresses));
    queued++;
  }

  void waitFor(Point point) {
    pending.add(new Work(() -> {}, point, new long[0]));
    queued++;
  }

  Point end() {
    return new Point(this, queued);
  }

  boolean mayTouch(long start, long bytes) {
    return pending.stream()
        .flatMapToLong(work -> Arrays.stream(work.addresses()))
        .anyMatch(address -> address >= start && address < start + bytes);
  }
}
