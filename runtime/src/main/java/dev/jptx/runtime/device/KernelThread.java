package dev.jptx.runtime.device;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A thread that runs kernels' Java methods, whose launches keep the memory that they use. One other
 * thread at a time can run a launch on itself, without a worker. That thread is called the
 * <i>guest</i>.
 */
public abstract class KernelThread extends Thread {
  private static final AtomicBoolean HAS_GUEST = new AtomicBoolean();

  /** Not volatile, so the JIT can lift it out of loops. A thread finds only its own store here. */
  private static @Nullable Thread guest;

  /**
   * A cache of the threads that are in kernels. It gives workers and the guest one test that never
   * fails, which the JIT lifts out of a loop over a device array.
   */
  private static final @Nullable Thread[] BY_ID = new Thread[1 << 10];

  protected KernelThread(Runnable work) {
    super(null, () -> runListed(work), "jptx-jvm", 0, false);
  }

  @SuppressWarnings("ReferenceEquality")
  public static boolean isCurrent() {
    Thread thread = currentThread();
    return BY_ID[slotOf(thread)] == thread || thread instanceof KernelThread || isGuest();
  }

  private static int slotOf(Thread thread) {
    return (int) thread.getId() & (BY_ID.length - 1);
  }

  private static void runListed(Runnable job) {
    int slot = slotOf(currentThread());
    BY_ID[slot] = currentThread();
    try {
      job.run();
    } finally {
      BY_ID[slot] = null;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  public static boolean isGuest() {
    return guest == currentThread();
  }

  /** Runs the job with the calling thread as the guest. False if there is one already. */
  public static boolean tryAsGuest(Runnable job) {
    if (!HAS_GUEST.compareAndSet(false, true)) {
      return false;
    }
    guest = currentThread();
    try {
      runListed(job);
      return true;
    } finally {
      guest = null;
      HAS_GUEST.set(false);
    }
  }
}
