package dev.jptx.runtime.device;

import dev.jptx.KernelException;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Shows the text and the faults of a device that the program never closes, when that is garbage
 * collected or the JVM exits. It writes to standard error, since loggers shut down with the JVM.
 */
public final class FinalReport {
  /** How long a kernel can hold up the exit. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final String name;
  private final Faults faults;
  private final WeakReference<Backend> device;
  private final Runnable dispose;
  private final Thread hook = thread(this::atExit);
  private final Cleaner.Cleanable cleanable;
  private boolean disposed;

  /**
   * @param dispose adds the faults that only the driver still knows, and closes it. It must not
   *     hold a reference to the device
   */
  public FinalReport(Backend backend, Runnable dispose) {
    this.name = backend.name;
    this.faults = backend.faults;
    this.device = new WeakReference<>(backend);
    this.dispose = dispose;
    this.cleanable = Cleanups.register(backend, this::end);
    unlessExiting(() -> Runtime.getRuntime().addShutdownHook(hook));
  }

  /** For a device that the program closes. */
  public void close() {
    cleanable.clean();
  }

  private synchronized void end() {
    try {
      if (!disposed) {
        disposed = true;
        dispose.run();
      }
    } finally {
      showFaults();
      unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(hook));
    }
  }

  /** Each stream is awaited by a thread of its own, so that an endless one hides no other. */
  private void atExit() {
    Backend backend = device.get();
    List<Thread> waiters = new ArrayList<>();
    if (backend == null) {
      waiters.add(thread(this::end));
    } else {
      for (WorkQueue queue : backend.queues()) {
        waiters.add(thread(() -> backend.unlessClosed(queue::settle)));
      }
    }
    waiters.forEach(Thread::start);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      for (Thread waiter : waiters) {
        TimeUnit.NANOSECONDS.timedJoin(waiter, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    showFaults();
    if (waiters.stream().anyMatch(Thread::isAlive)) {
      System.err.printf(
          "jptx: work on %s was still running %s s after the program ended, so its text and faults"
              + " are unknown; close the device to wait for it%n",
          name, PATIENCE.toSeconds());
    }
  }

  private void showFaults() {
    KernelException failure = faults.takeUnreported();
    if (failure != null) {
      System.err.println("jptx: " + name + " was never closed, and no call has thrown this:");
      failure.printStackTrace(System.err);
    }
  }

  private static Thread thread(Runnable work) {
    return Daemons.of("jptx-exit", work);
  }

  private static void unlessExiting(Runnable change) {
    try {
      change.run();
    } catch (IllegalStateException exiting) {
      // The hooks are fixed from then on.
    }
  }
}
