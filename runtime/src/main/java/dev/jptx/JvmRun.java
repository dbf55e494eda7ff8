package dev.jptx;

import dev.jptx.spi.JvmBody;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One launch on the JVM: its workers, and its first failure. Subclasses share out the grid. */
abstract sealed class JvmRun permits JvmRowRun, JvmBlockRun {
  record Failure(Dim3 block, Dim3 thread, Throwable cause) {}

  final Shape shape;
  final JvmBinding binding;
  final JvmBody body;
  private final AtomicReference<Failure> failure = new AtomicReference<>();
  private final AtomicInteger busy = new AtomicInteger(1);
  private final Semaphore finished = new Semaphore(0);

  JvmRun(Shape shape, JvmBinding binding, JvmBody body) {
    this.shape = shape;
    this.binding = binding;
    this.body = body;
  }

  /** The number of pieces that workers can take at once. */
  abstract long pieces();

  /** Runs pieces on the calling worker. */
  abstract void work();

  final @Nullable Failure complete() {
    try {
      employTeam((int) Math.min(JvmWorkers.CORES, pieces()));
    } finally {
      leave();
      finished.acquireUninterruptibly();
    }
    return failure.get();
  }

  /**
   * Wakes one worker, who wakes the rest in two halves. If the caller woke them all, its own core
   * would look busy, and two of them would have to share another.
   */
  private void employTeam(int size) {
    if (size > 0) {
      employ(
          () -> {
            try {
              employTeam(size / 2);
              employTeam((size - 1) / 2);
            } catch (OutOfMemoryError noThread) {
              // Those who have started take all the pieces.
            }
            work();
          });
    }
  }

  /** Gives a job to another worker. The launch lasts until it is done. */
  final void employ(Runnable job) {
    busy.incrementAndGet();
    try {
      JvmWorkers.execute(
          () -> {
            try {
              JvmWorker.current().serve(this, job);
            } finally {
              leave();
            }
          });
    } catch (OutOfMemoryError noThread) {
      leave();
      throw noThread;
    }
  }

  private void leave() {
    if (busy.decrementAndGet() == 0) {
      finished.release();
    }
  }

  final boolean hasFailed() {
    return failure.get() != null;
  }

  /** Blames the kernel's thread that the calling worker runs, unless another failed first. */
  final void fail(Throwable thrown) {
    Dim3 block = new Dim3(Gpu.blockIdxX(), Gpu.blockIdxY(), Gpu.blockIdxZ());
    Dim3 thread = new Dim3(Gpu.threadIdxX(), Gpu.threadIdxY(), Gpu.threadIdxZ());
    failure.compareAndSet(null, new Failure(block, thread, thrown));
  }
}
