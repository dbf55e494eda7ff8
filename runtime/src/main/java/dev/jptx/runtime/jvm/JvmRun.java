package dev.jptx.runtime.jvm;

import dev.jptx.Dim3;
import dev.jptx.Gpu;
import dev.jptx.runtime.driver.Interrupts;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.spi.JvmBody;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One launch on the JVM: its workers, and its first failure. Subclasses share out the grid. */
abstract sealed class JvmRun permits JvmRowRun, JvmBlockRun {
  /** The kernel's thread is null if none is to blame. */
  record Failure(@Nullable Dim3 block, @Nullable Dim3 thread, Throwable cause) {}

  /** How long an interrupted launch waits for its workers to stop. */
  private static final long STOP_MILLIS = 200;

  final Shape shape;
  final JvmBinding binding;
  final JvmBody body;
  private final AtomicReference<Failure> failure = new AtomicReference<>();
  private volatile @Nullable Throwable aborted;
  private final AtomicInteger busy = new AtomicInteger(1);
  private final CountDownLatch finished = new CountDownLatch(1);

  JvmRun(Shape shape, JvmBinding binding, JvmBody body) {
    this.shape = shape;
    this.binding = binding;
    this.body = body;
  }

  /** Runs the launch on the calling worker, and on the others that it asks for help. */
  abstract void lead();

  /** Whether it may well end before a thread could go to sleep and be woken. */
  abstract boolean isExpectedBrief();

  /** Leaves the launch to workers, so that an interrupt can end the wait for them. */
  final @Nullable Failure complete() {
    try {
      startWorker(this::lead);
    } finally {
      leave();
      long end = System.nanoTime() + (isExpectedBrief() ? Pace.BRIEF_NANOS : 0);
      while (finished.getCount() > 0 && System.nanoTime() - end < 0) {
        Thread.onSpinWait();
      }
      if (!Interrupts.awaitKernel(finished::await)) {
        cancel();
      }
    }
    return failure();
  }

  final @Nullable Failure failure() {
    Failure first = failure.get();
    Throwable own = aborted;
    return first == null && own != null ? new Failure(null, null, own) : first;
  }

  /** Fails the launch for what no thread of the kernel threw. It allocates nothing. */
  final void abort(Throwable thrown) {
    aborted = thrown;
  }

  /** Does a job as one more worker, unless the launch has ended meanwhile. */
  final void join(Runnable job) {
    if (busy.getAndUpdate(workers -> workers == 0 ? 0 : workers + 1) > 0) {
      serve(job);
    }
  }

  /**
   * Workers stop at the next row, thread, barrier, warp operation or atomic. Java cannot stop one
   * in a loop that has none of these, so that worker runs on.
   */
  private void cancel() {
    failure.compareAndSet(
        null, new Failure(null, null, new InterruptedException(Interrupts.PROBLEM)));
    Thread.interrupted();
    try {
      finished.await(STOP_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException again) {
      // Interrupted again: stop waiting.
    }
    if (finished.getCount() > 0) {
      binding.abandon(finished);
    }
    Thread.currentThread().interrupt();
  }

  /** Gives a job to another worker. The launch lasts until it is done. */
  final void startWorker(Runnable job) {
    busy.incrementAndGet();
    try {
      JvmWorkers.execute(() -> serve(job));
    } catch (OutOfMemoryError noThread) {
      leave();
      throw noThread;
    }
  }

  private void serve(Runnable job) {
    try {
      JvmWorker.current().serve(this, job);
    } catch (RuntimeException | Error e) {
      abort(e);
    } finally {
      leave();
    }
  }

  private void leave() {
    if (busy.decrementAndGet() == 0) {
      finished.countDown();
    }
  }

  final boolean hasFailed() {
    return failure.get() != null || aborted != null;
  }

  /** Blames the kernel's thread that the calling worker runs, unless another failed first. */
  final void fail(Throwable thrown) {
    Dim3 block = new Dim3(Gpu.blockIdxX(), Gpu.blockIdxY(), Gpu.blockIdxZ());
    Dim3 thread = new Dim3(Gpu.threadIdxX(), Gpu.threadIdxY(), Gpu.threadIdxZ());
    failure.compareAndSet(null, new Failure(block, thread, thrown));
  }
}
