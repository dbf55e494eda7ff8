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

  /** The longest piece of work that is expected to be brief, in case it is not. */
  private static final int LONGEST_BRIEF_PIECE = 1 << 15;

  private final Pace pace;
  private final long elements;
  private final boolean expectedBrief;
  private final Thread caller = Thread.currentThread();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  /** Inside a class's initializer, for which any other thread might wait. */
  private boolean alone;

  private boolean needsKernelThread;
  private boolean interruptible;

  /** How long the caller would have taken by itself; NaN if it had no share to judge by. */
  private double soloNanos;

  private JvmLoop(Pace pace, long elements) {
    this.pace = pace;
    this.elements = elements;
    expectedBrief = pace.isBrief(elements);
  }

  /** For the calling thread's loops over a range, one after another. */
  static JvmLoop ofRange(Pace pace, long positions, boolean alone, boolean deviceArrays) {
    JvmLoop loop = new JvmLoop(pace, positions);
    loop.alone = alone;
    loop.needsKernelThread = deviceArrays;
    loop.interruptible = !loop.caller.isInterrupted();
    return loop;
  }

  /** For the rows of a kernel. It ignores interrupts. */
  static JvmLoop ofKernel(Pace pace, long threads) {
    JvmLoop loop = new JvmLoop(pace, threads);
    loop.needsKernelThread = true;
    return loop;
  }

  /** Whether the work for one element is short, and has no loop. */
  public boolean isSteady() {
    return pace.isSteady;
  }

  /** A power of two that gives each core several pieces, unless one core will do. */
  public long pieceLength() {
    return expectedBrief && pace.isSteady
        ? Long.highestOneBit(Math.max(1, 2 * Math.min(LONGEST_BRIEF_PIECE, elements) - 1))
        : Long.highestOneBit(Math.max(1, elements / (4L * JvmWorkers.CORES)));
  }

  /** Gives what a piece has thrown, or an {@link InterruptedException}; otherwise null. */
  @Nullable Throwable finish() {
    if (Double.isNaN(soloNanos)) {
      pace.decay();
    } else {
      pace.set(soloNanos, elements);
    }
    return failure.get();
  }

  /** A long piece asks this now and then, and returns if it is true. */
  public boolean hasFailed() {
    if (caller.isInterrupted()) {
      noteInterrupt();
    }
    return failure.get() != null;
  }

  private void noteInterrupt() {
    if (interruptible) {
      failure.compareAndSet(null, new InterruptedException(Interrupts.PROBLEM));
    }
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
      if (!needsKernelThread || KernelThread.isCurrent()) {
        lead();
      } else if (alone) {
        while (!KernelThread.tryAsGuest(this::lead)) {
          LockSupport.parkNanos(NAP_NANOS);
        }
      } else if (!KernelThread.tryAsGuest(this::lead)) {
        soloNanos = Double.NaN;
        JvmWorkers.share((int) Math.min(JvmWorkers.CORES, pieces), this::work);
      }
      boolean interrupted = false;
      for (int spin = 0; next.get() < pieces || busy.get() > 0; spin++) {
        if (spin < SPINS) {
          Thread.onSpinWait();
        } else {
          // The status is cleared meanwhile, or it would end every park at once.
          if (Thread.interrupted()) {
            interrupted = true;
            noteInterrupt();
          }
          LockSupport.park(this);
        }
      }
      if (interrupted) {
        caller.interrupt();
      }
    }

    private void lead() {
      long start = System.nanoTime();
      long own = 0;
      long reached = 0;
      boolean shared = alone;
      for (boolean more = true; more && next.get() < pieces; own++) {
        if (!shared
            && next.get() < pieces - 1
            && !(expectedBrief && (own == 0 || System.nanoTime() - start < Pace.BRIEF_NANOS))) {
          shared = true;
          if (handOver()) {
            break;
          }
        }
        more = runNext();
        reached = more ? Math.min(pieces, next.get()) : reached + 1;
      }
      soloNanos += (double) (System.nanoTime() - start) * (double) reached / (double) own;
    }

    /** Asks workers for help, and tells whether the caller should leave the rest to them. */
    private boolean handOver() {
      boolean all = KernelThread.isGuest() && !pace.isSteady && JvmWorker.areGuestsSlow();
      int workers = (int) Math.min(JvmWorkers.CORES, pieces - next.get()) - (all ? 0 : 1);
      return JvmWorkers.offer(workers, this::work) && all;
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
