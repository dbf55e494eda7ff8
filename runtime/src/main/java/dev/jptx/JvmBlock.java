package dev.jptx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A running block: which of its threads have ended, and which wait for each other. */
final class JvmBlock {
  /** In place of a warp's number, for a meeting of the whole block. */
  static final int EVERY_WARP = -1;

  /** Calls meet only if all of this is equal. */
  record Place(String operation, int warp, int mask) {}

  /** One barrier or warp operation, and the values that threads bring to it. */
  static final class Meeting {
    private final Place place;
    private final @Nullable Object[] values;
    private final List<Thread> waiters = new ArrayList<>();
    private volatile boolean over;
    private boolean deadlocked;
    private int count;

    private Meeting(Place place, int seats) {
      this.place = place;
      this.values = new Object[seats];
    }

    /** A value for each seat, or null if it stayed empty. */
    List<?> values() {
      return Arrays.asList(values);
    }

    /** How many of the values are {@code true}. */
    int count() {
      return count;
    }

    void await() {
      while (!over) {
        LockSupport.park(this);
      }
      if (deadlocked) {
        throw new IllegalStateException(
            "deadlock: this %s waits for threads that wait somewhere else"
                .formatted(place.operation));
      }
    }
  }

  final JvmBlockRun run;
  final Dim3 index;
  final JvmShared shared;
  final long[] scratch = new long[Warp.SIZE];

  private final int size;
  private final AtomicInteger started = new AtomicInteger();
  private final List<Meeting> meetings = new ArrayList<>();

  /** For each warp, the lanes that have not ended, started or not. */
  private final int[] liveLanes;

  private int live;
  private int waiting;
  private boolean hasSuccessor;

  JvmBlock(JvmBlockRun run, long number) {
    Shape shape = run.shape;
    long line = number / shape.gridX;
    this.run = run;
    index =
        new Dim3(
            (int) (number % shape.gridX), (int) (line % shape.gridY), (int) (line / shape.gridY));
    shared = new JvmShared(run);
    size = shape.threadsPerBlock();
    live = size;
    liveLanes = new int[(size + Warp.SIZE - 1) / Warp.SIZE];
    for (int warp = 0; warp < liveLanes.length; warp++) {
      liveLanes[warp] = -1 >>> Math.max(0, (warp + 1) * Warp.SIZE - size);
    }
  }

  /** The next thread's index, or -1. */
  int startThread() {
    int thread = started.getAndIncrement();
    return thread < size ? thread : -1;
  }

  boolean hasStartedAll() {
    return started.get() >= size;
  }

  /** Nobody waits for a thread that has ended. Tells whether it was the last. */
  synchronized boolean endThread(int thread) {
    liveLanes[thread / Warp.SIZE] &= ~(1 << (thread % Warp.SIZE));
    live--;
    for (int i = meetings.size() - 1; i >= 0; i--) {
      closeIfComplete(meetings.get(i));
    }
    breakDeadlock();
    return live == 0;
  }

  /** Seats the calling thread, which must then {@link Meeting#await}. */
  synchronized Meeting join(Place place, int seat, Object value) {
    Meeting meeting = meetingAt(place);
    meeting.values[seat] = value;
    meeting.count += value.equals(true) ? 1 : 0;
    meeting.waiters.add(Thread.currentThread());
    waiting++;
    closeIfComplete(meeting);
    breakDeadlock();
    return meeting;
  }

  private Meeting meetingAt(Place place) {
    for (Meeting meeting : meetings) {
      if (meeting.place.equals(place)) {
        return meeting;
      }
    }
    Meeting meeting = new Meeting(place, place.warp == EVERY_WARP ? size : Warp.SIZE);
    meetings.add(meeting);
    return meeting;
  }

  private void closeIfComplete(Meeting meeting) {
    Place place = meeting.place;
    int expected =
        place.warp == EVERY_WARP ? live : Integer.bitCount(liveLanes[place.warp] & place.mask);
    if (meeting.waiters.size() == expected) {
      close(meeting);
    }
  }

  private void breakDeadlock() {
    if (waiting == live && live > 0) {
      meetings.get(0).deadlocked = true;
      close(meetings.get(0));
    }
  }

  private void close(Meeting meeting) {
    meetings.remove(meeting);
    waiting -= meeting.waiters.size();
    meeting.over = true;
    meeting.waiters.forEach(LockSupport::unpark);
  }

  /** Lets the next block start before this one ends. */
  synchronized void admitSuccessor() {
    hasSuccessor = hasSuccessor || run.admitAnother();
  }

  synchronized boolean hasSuccessor() {
    return hasSuccessor;
  }
}
