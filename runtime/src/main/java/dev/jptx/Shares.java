package dev.jptx;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Splits a large copy among threads, since one core moves memory more slowly than the bus. */
final class Shares {
  private static final long LEAST_BYTES = 1 << 20;
  private static final int MOST = Math.min(8, Runtime.getRuntime().availableProcessors());

  /** Copies a range of elements that is not empty. */
  interface Share {
    void run(int from, int count);
  }

  private Shares() {}

  /** Returns, or throws, only when every share is over. */
  static void run(int count, int elementSize, Share share) {
    int shares = (int) Math.min(MOST, (long) count * elementSize / LEAST_BYTES);
    if (shares >= 2) {
      split(count, shares, share, Helpers.POOL);
    } else if (count > 0) {
      share.run(0, count);
    }
  }

  static void split(int count, int shares, Share share, Executor helpers) {
    CompletableFuture<?>[] running = new CompletableFuture<?>[shares];
    for (int i = 0; i < shares; i++) {
      int from = (int) ((long) count * i / shares);
      int to = (int) ((long) count * (i + 1) / shares);
      Executor executor = i == shares - 1 ? Runnable::run : work -> delegate(work, helpers);
      running[i] = CompletableFuture.runAsync(() -> share.run(from, to - from), executor);
    }
    try {
      CompletableFuture.allOf(running).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  private static void delegate(Runnable work, Executor helpers) {
    try {
      helpers.execute(work);
    } catch (OutOfMemoryError noThread) {
      work.run();
    }
  }

  private static final class Helpers {
    static final Executor POOL = Executors.newCachedThreadPool(Helpers::thread);

    private static Thread thread(Runnable work) {
      Thread thread = new Thread(null, work, "jptx-copy", 0, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(null);
      return thread;
    }
  }
}
