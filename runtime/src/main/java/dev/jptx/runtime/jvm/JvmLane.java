package dev.jptx.runtime.jvm;

import dev.jptx.Warp;
import dev.jptx.runtime.jvm.JvmBlock.Place;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A thread of a {@link JvmBlockRun}, and the ways in which it waits for others. */
public final class JvmLane {
  private static final int IDLE_ACCESSES_PER_TURN = 256;

  /** So many take longer than starting a worker, so a loop that is no spin loses little. */
  private static final int IDLE_ACCESSES_BEFORE_HANDOVER = 16 * IDLE_ACCESSES_PER_TURN;

  private static final long SPIN_NANOS_BEFORE_NEXT_BLOCK = TimeUnit.MILLISECONDS.toNanos(20);

  public final JvmBlock block;
  final int thread;
  private boolean hasHandedOver;
  private long idleAccesses;
  private long idleSince;

  JvmLane(JvmBlock block, int thread) {
    this.block = block;
    this.thread = thread;
  }

  public static JvmLane current() {
    JvmLane lane = JvmWorker.current().lane;
    if (lane == null) {
      throw new IllegalStateException(
          "the Java body of a @Ptx method deals with other threads, but its lanes and memory say that it does not");
    }
    return lane;
  }

  /** Counts the true conditions. */
  public int barrier(boolean condition) {
    JvmBlock.Rendezvous rendezvous =
        await(new Place("barrier", JvmBlock.EVERY_WARP, 0), thread, condition);
    return rendezvous.count();
  }

  /** The value that each lane of the warp brings, or null if it takes no part. */
  @SuppressWarnings("unchecked") // All callers of one operation bring one type.
  public <T> List<@Nullable T> exchange(String operation, int mask, T value) {
    int lane = thread % Warp.SIZE;
    if ((mask >>> lane & 1) == 0) {
      throw new IllegalStateException(
          "lane %s is not in its own mask 0x%08x".formatted(lane, mask));
    }
    return (List<@Nullable T>)
        await(new Place(operation, thread / Warp.SIZE, mask), lane, value).values();
  }

  /** An {@link #exchange} among all 32 lanes, of which none may have ended. */
  @SuppressWarnings("NullAway") // That there is no null is what it checks.
  public <T> List<T> gather(String operation, T value) {
    List<T> values = exchange(operation, -1, value);
    if (values.contains(null)) {
      throw new IllegalStateException(
          "this needs all 32 lanes of the warp, but some have returned");
    }
    return values;
  }

  private JvmBlock.Rendezvous await(Place place, int slot, Object value) {
    handOver();
    JvmBlock.Rendezvous rendezvous = block.join(place, slot, value);
    rendezvous.await();
    stopIfFailed();
    return rendezvous;
  }

  /**
   * Notes an atomic access that changed nothing. After many, the thread may be spinning, so it lets
   * others run: first those of its block, and in time the next block.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Whoever it waits for may need this very core.
  void idle() {
    if (++idleAccesses % IDLE_ACCESSES_PER_TURN != 0) {
      return;
    }
    stopIfFailed();
    if (idleAccesses == IDLE_ACCESSES_BEFORE_HANDOVER) {
      handOver();
      idleSince = System.nanoTime();
    } else if (idleAccesses > IDLE_ACCESSES_BEFORE_HANDOVER
        && System.nanoTime() - idleSince > SPIN_NANOS_BEFORE_NEXT_BLOCK) {
      block.admitSuccessor();
    }
    Thread.yield();
  }

  private void handOver() {
    hasHandedOver = hasHandedOver || block.handOver();
  }

  boolean hasHandedOver() {
    return hasHandedOver;
  }

  void stopIfFailed() {
    if (block.run.hasFailed()) {
      throw new CancellationException("the launch has failed");
    }
  }
}
