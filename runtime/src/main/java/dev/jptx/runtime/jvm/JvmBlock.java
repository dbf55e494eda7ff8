package dev.jptx.runtime.jvm;

import dev.jptx.Dim3;
import dev.jptx.Warp;
import dev.jptx.runtime.metadata.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A running block: which of its threads have ended, and which wait for each other. */
public final class JvmBlock {
  /** In place of a warp's number, for a rendezvous of the whole block. */
  static final int EVERY_WARP = -1;

  /** Calls belong to one rendezvous only if all of this is equal. */
  record Place(String operation, int warp, int mask) {}

  /** One barrier or warp operation, and the values that threads bring to it. */
  static final class Rendezvous {
    private final Place place;
    private final @Nullable Object[] values;
    private final List<Thread> waiters = new ArrayList<>();
    private final AtomicInteger woken = new AtomicInteger();
    private volatile boolean over;
    private boolean deadlocked;
    private int count;

    private Rendezvous(Place place, int slots) {
      this.place = place;
      this.values = new Object[slots];
    }

    /** A value for each slot, or null if it stayed empty. */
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
      wakeNext();
      wakeNext();
      if (deadlocked) {
        throw new IllegalStateException(
            "deadlock: this %s waits for threads that wait somewhere else"
                .formatted(place.operation));
      }
    }

    /** The waiters wake each other. Woken under the block's lock, they would only queue for it. */
    private void wakeNext() {
      int next = woken.getAndIncrement();
      if (next < waiters.size()) {
        LockSupport.unpark(waiters.get(next));
      }
    }
  }

  final JvmBlockRun run;
  final Dim3 index;
  final JvmShared shared;
  public final long[] scratch = new long[Warp.SIZE];
  public final Record[] recordScratch = new Record[Warp.SIZE];

  private final int size;
  private final List<Rendezvous> pending = new ArrayList<>();

  /** For each warp, the lanes that have not ended, started or not. */
  private final int[] liveLanes;

  /** Only the worker that got the block last starts threads, so this needs no lock. */
  private int started;

  /** Until a thread hands the block over, one worker has it to itself. */
  private boolean isShared;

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
    return started < size ? started++ : -1;
  }

  /** Leaves the threads that have not started to another worker. False if there are none. */
  boolean handOver() {
    if (started == size) {
      return false;
    }
    isShared = true;
    run.handOver(this);
    return true;
  }

  /** Nobody waits for a thread that has ended. Tells whether it was the last. */
  boolean endThread(int thread) {
    if (!isShared) {
      return remove(thread);
    }
    synchronized (this) {
      boolean wasLast = remove(thread);
      for (int i = pending.size() - 1; i >= 0; i--) {
        closeIfComplete(pending.get(i));
      }
      breakDeadlock();
      return wasLast;
    }
  }

  private boolean remove(int thread) {
    liveLanes[thread / Warp.SIZE] &= ~(1 << (thread % Warp.SIZE));
    return --live == 0;
  }

  /** Adds the calling thread, which must then {@link Rendezvous#await}. */
  synchronized Rendezvous join(Place place, int slot, Object value) {
    Rendezvous rendezvous = rendezvousAt(place);
    rendezvous.values[slot] = value;
    rendezvous.count += value.equals(true) ? 1 : 0;
    rendezvous.waiters.add(Thread.currentThread());
    waiting++;
    closeIfComplete(rendezvous);
    breakDeadlock();
    return rendezvous;
  }

  private Rendezvous rendezvousAt(Place place) {
    for (Rendezvous rendezvous : pending) {
      if (rendezvous.place.equals(place)) {
        return rendezvous;
      }
    }
    Rendezvous rendezvous = new Rendezvous(place, place.warp == EVERY_WARP ? size : Warp.SIZE);
    pending.add(rendezvous);
    return rendezvous;
  }

  private void closeIfComplete(Rendezvous rendezvous) {
    Place place = rendezvous.place;
    int expected =
        place.warp == EVERY_WARP ? live : Integer.bitCount(liveLanes[place.warp] & place.mask);
    if (rendezvous.waiters.size() == expected) {
      if (place.warp == EVERY_WARP) {
        shared.passBarrier();
      }
      close(rendezvous);
    }
  }

  private void breakDeadlock() {
    if (waiting == live && live > 0) {
      pending.get(0).deadlocked = true;
      close(pending.get(0));
    }
  }

  private void close(Rendezvous rendezvous) {
    pending.remove(rendezvous);
    waiting -= rendezvous.waiters.size();
    rendezvous.over = true;
    rendezvous.wakeNext();
  }

  /** Lets the next block start before this one ends. */
  synchronized void admitSuccessor() {
    hasSuccessor = hasSuccessor || run.admitAnother();
  }

  synchronized boolean hasSuccessor() {
    return hasSuccessor;
  }
}
