package dev.jptx.runtime.jvm;

import dev.jptx.runtime.device.Daemons;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gives each job a {@link JvmWorker} of its own. Waking a core takes as long as a short launch, so
 * a few workers stay awake for a moment after their job.
 */
final class JvmWorkers {
  static final int CORES = Runtime.getRuntime().availableProcessors();

  private static final long LINGER_NANOS = 200_000;
  private static final Executor THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          work -> Daemons.of(() -> new JvmWorker(work)));
  private static final Queue<Runnable> JOBS = new ConcurrentLinkedQueue<>();

  /** The workers that are awake, less those to whom a job has been promised. */
  private static final AtomicInteger SPARE = new AtomicInteger();

  private JvmWorkers() {}

  /** Throws {@link OutOfMemoryError} if there is no thread to be had. */
  static void execute(Runnable job) {
    if (!takeSpare()) {
      THREADS.execute(JvmWorkers::serve);
    }
    JOBS.add(job);
  }

  /**
   * Has up to so many workers run the job. It wakes one, who wakes the rest in two halves. If the
   * caller woke them all, its own core would look busy, and two of them would have to share
   * another. Throws as {@link #execute} does, if not even one can start.
   */
  static void share(int count, Runnable job) {
    if (count > 0) {
      execute(
          () -> {
            offer(count / 2, job);
            offer((count - 1) / 2, job);
            job.run();
          });
    }
  }

  /** As {@link #share}, for a job that someone else can do. Tells whether any worker will. */
  static boolean offer(int count, Runnable job) {
    try {
      share(count, job);
      return count > 0;
    } catch (OutOfMemoryError noThread) {
      return false;
    }
  }

  private static boolean takeSpare() {
    return SPARE.getAndUpdate(spare -> Math.max(0, spare - 1)) > 0;
  }

  private static void serve() {
    while (runNext() && SPARE.getAndUpdate(spare -> Math.min(CORES, spare + 1)) < CORES) {}
  }

  /** False if no job came. */
  @SuppressWarnings("ThreadPriorityCheck") // The caller that is to send it needs the core.
  private static boolean runNext() {
    long start = System.nanoTime();
    Runnable job;
    while ((job = JOBS.poll()) == null) {
      if (System.nanoTime() - start > LINGER_NANOS && takeSpare()) {
        return false;
      }
      Thread.yield();
    }
    job.run();
    return true;
  }
}
