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

  protected KernelThread(Runnable work) {
    super(null, work, "jptx-jvm", 0, false);
  }

  public static boolean isCurrent() {
    return currentThread() instanceof KernelThread || isGuest();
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
      job.run();
      return true;
    } finally {
      guest = null;
      HAS_GUEST.set(false);
    }
  }
}
