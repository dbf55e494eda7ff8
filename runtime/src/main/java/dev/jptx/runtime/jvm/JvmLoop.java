package dev.jptx.runtime.jvm;

import dev.jptx.runtime.device.KernelThread;
import dev.jptx.runtime.driver.Interrupts;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs numbered pieces of work on all cores. Pieces start in rising order, and none starts once one
 * has failed or the caller has been interrupted.
 */
public final class JvmLoop {
  /** Waking a core takes as long as this many spins. */
  private static final int SPINS = 1 << 10;

  private static final long NAP_NANOS = 50_000;

  /** Work that takes less is not worth waking another core for. */
  private static final long BRIEF_NANOS = 10_000;

  private final long start = System.nanoTime();
  private final boolean expectedBrief;
  private final boolean alone;
  private final boolean deviceArrays;
  private final Thread caller = Thread.currentThread();
  private final boolean wasInterrupted = caller.isInterrupted();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  /**
   * For the calling thread's loops, one after another.
   *
   * @param alone true inside a class's initializer, for which any other thread might wait
   * @param deviceArrays whether the pieces use any, which only a kernel's thread may
   * @param expectedBrief whether the caller starts by itself, and asks for help only if it is slow
   */
  JvmLoop(boolean alone, boolean deviceArrays, boolean expectedBrief) {
    this.expectedBrief = expectedBrief;
    this.alone = alone;
    this.deviceArrays = deviceArrays;
  }

  /** Whether the next such loop may be expected to be brief. Asking for help takes time too. */
  boolean wasBrief() {
    return System.nanoTime() - start < 4 * BRIEF_NANOS;
  }

  /** A power of two that gives each core several pieces of so many elements. */
  public static long pieceLength(long elements) {
    return Long.highestOneBit(Math.max(1, elements / (4L * JvmWorkers.CORES)));
  }

  /** What a piece has thrown, or an {@link InterruptedException}; otherwise null. */
  public @Nullable Throwable failure() {
    return failure.get();
  }

  /** A long piece asks this now and then, and returns if it is true. */
  public boolean hasFailed() {
    if (!wasInterrupted && caller.isInterrupted()) {
      failure.compareAndSet(null, new InterruptedException(Interrupts.PROBLEM));
    }
    return failure.get() != null;
  }

  /** Returns when all pieces are over. A piece that gives false keeps later ones from starting. */
  public void run(long pieces, LongPredicate piece) {
    if (pieces > 0) {
      new Round(pieces, piece).complete();
    }
  }

  /** Runs the work that joins the pieces' results, which may call the user's code too. */
  public void once(Runnable work) {
    run(
        1,
        only -> {
          work.run();
          return true;
        });
  }

  private final class Round {
    private final long pieces;
    private final LongPredicate piece;
    private final AtomicLong next = new AtomicLong();

    /** The workers that may be inside a piece. One that wakes late finds nothing left to claim. */
    private final AtomicInteger busy = new AtomicInteger();

    Round(long pieces, LongPredicate piece) {
      this.pieces = pieces;
      this.piece = piece;
    }

    void complete() {
      if (!deviceArrays || KernelThread.isCurrent()) {
        lead();
      } else if (alone) {
        while (!KernelThread.tryAsGuest(this::lead)) {
          LockSupport.parkNanos(NAP_NANOS);
        }
      } else if (!KernelThread.tryAsGuest(this::lead)) {
        startWorkers((int) Math.min(JvmWorkers.CORES, pieces));
      }
      boolean interrupted = false;
      for (int spin = 0; next.get() < pieces || busy.get() > 0; spin++) {
        if (spin < SPINS) {
          Thread.onSpinWait();
        } else {
          // The status is cleared meanwhile, or it would end every park at once.
          hasFailed();
          interrupted |= Thread.interrupted();
          LockSupport.park(this);
        }
      }
      if (interrupted) {
        caller.interrupt();
      }
    }

    /** Each worker wakes half of the rest, so that the caller wakes only one. */
    private void startWorkers(int count) {
      if (count > 0) {
        try {
          JvmWorkers.execute(
              () -> {
                startWorkers(count / 2);
                startWorkers((count - 1) / 2);
                work();
              });
        } catch (OutOfMemoryError noThread) {
          failure.compareAndSet(null, noThread);
          next.set(pieces);
        }
      }
    }

    private void lead() {
      boolean more = true;
      while (more && (alone || (expectedBrief && System.nanoTime() - start < BRIEF_NANOS))) {
        more = runNext();
      }
      if (more) {
        startWorkers((int) Math.min(JvmWorkers.CORES, pieces - next.get()) - 1);
        while (runNext()) {}
      }
    }

    private void work() {
      busy.incrementAndGet();
      while (runNext()) {}
      if (busy.decrementAndGet() == 0) {
        LockSupport.unpark(caller);
      }
    }

    /** False if no more are to start. */
    private boolean runNext() {
      try {
        long number = next.getAndIncrement();
        if (number < pieces && !hasFailed() && piece.test(number)) {
          return true;
        }
      } catch (Throwable thrown) {
        failure.compareAndSet(null, thrown);
      }
      next.set(pieces);
      return false;
    }
  }
}
