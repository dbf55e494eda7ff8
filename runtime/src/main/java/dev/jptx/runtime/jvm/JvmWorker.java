package dev.jptx.runtime.jvm;

import dev.jptx.Gpu;
import dev.jptx.runtime.device.Daemons;
import dev.jptx.runtime.device.KernelThread;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.spi.JvmBody;
import org.jspecify.annotations.Nullable;

/**
 * A thread that runs kernels on the JVM. The position that {@link Gpu} reports lies in its fields,
 * which the JIT reaches without the lookup that a thread-local variable needs.
 */
public final class JvmWorker extends KernelThread implements JvmBody.Row {
  /** Holds the position of the guest, and is never started. */
  private static final JvmWorker GUEST = Daemons.of(() -> new JvmWorker(() -> {}));

  private static boolean hostHasAsked;

  public Shape shape = new Shape();

  /** The global x of the row's first thread. */
  public long firstX;

  public int placeInRow;
  public int globalY;
  public int globalZ;

  @Nullable JvmShared shared;
  JvmShared.Cursor cursor = new JvmShared.Cursor();

  /** Null in a {@link JvmRowRun}. */
  @Nullable JvmLane lane;

  public JvmWorker(Runnable work) {
    super(work);
  }

  public static boolean inKernel() {
    if (currentThread() instanceof JvmWorker || isGuest()) {
      return true;
    }
    hostHasAsked = true;
    return false;
  }

  /**
   * Once the host has used an element of a device array, the JIT compiles the host's way into every
   * loop over one. It can lift that out for a worker, whose class says what it is, but for a guest
   * only out of the outermost loop.
   */
  static boolean areGuestsSlow() {
    return hostHasAsked;
  }

  public static JvmWorker current() {
    if (currentThread() instanceof JvmWorker worker) {
      return worker;
    }
    if (isGuest()) {
      return GUEST;
    }
    throw new IllegalStateException(
        "Gpu's methods work only inside a launched kernel; to run one as plain Java, call it through"
            + " its launcher on Device.jvm()");
  }

  /** Does a job for a launch, and keeps none of its data alive afterwards. */
  void serve(JvmRun run, Runnable job) {
    shape = run.shape;
    cursor = new JvmShared.Cursor();
    try {
      job.run();
    } finally {
      shared = null;
      lane = null;
    }
  }

  /** A range's lambdas may use atomics too, and they run on any thread. */
  private static @Nullable JvmLane currentLane() {
    return inKernel() ? current().lane : null;
  }

  /** See {@link JvmLane#idle}. */
  public static void idle() {
    JvmLane lane = currentLane();
    if (lane != null) {
      lane.idle();
    }
  }

  /** Ends the kernel's thread if the launch has failed. */
  static void stopIfFailed() {
    JvmLane lane = currentLane();
    if (lane != null) {
      lane.stopIfFailed();
    }
  }

  @Override
  public void enter(int i) {
    // Written through current(), as Gpu reads it, so that the JIT can forward the store to the
    // load.
    current().placeInRow = i;
  }

  public long globalX() {
    // A sum of ints lets the JIT lift the checks of an index out of the row's loop.
    return firstX < 1 << 30 ? (int) firstX + placeInRow : firstX + placeInRow;
  }

  public int blockX() {
    int size = shape.blockX;
    boolean powerOfTwo = (size & (size - 1)) == 0;
    return (int) (powerOfTwo ? globalX() >> Integer.numberOfTrailingZeros(size) : globalX() / size);
  }
}
