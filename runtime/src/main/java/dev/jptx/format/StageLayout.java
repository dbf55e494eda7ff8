package dev.jptx.format;

/**
 * Offsets in the shared memory that tracks the loads of one stage of a pipeline. The runtime's code
 * keeps it current, so that the compiler's can wait for those loads after a fault.
 */
public final class StageLayout {
  /**
   * An mbarrier for one arrival, the producer's. The bytes of each load are expected before it
   * starts.
   */
  public static final int BARRIER = 0;

  /** {@link #READY}, plus the parity of the first phase that lacks its arrival. */
  public static final int PHASE = 8;

  /**
   * The bytes that multicasts have sent here, less those that the barrier was told to expect of
   * them. It is not 0 while the cluster's producers are at different points.
   */
  public static final int SURPLUS = 12;

  public static final int BYTES = 16;

  /** The bit that says that the barrier is initialized. */
  public static final int READY = 2;

  private StageLayout() {}
}
