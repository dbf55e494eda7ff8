package dev.jptx.runtime.intrinsic;

import static dev.jptx.Ptx.Lanes.CLUSTER;
import static dev.jptx.Ptx.Memory.NONE;

import dev.jptx.Ptx;

/** Barriers in shared memory, by their addresses, and the cluster's own barrier. */
public final class AsyncBarriers {
  public static final int BYTES = 8;

  private AsyncBarriers() {}

  /** Where a shared array starts. */
  @Ptx(value = "mov.b32 %0, %1;", memory = NONE)
  public static native int addressOf(Object shared, int index);

  @Ptx(value = "mbarrier.init.shared::cta.b64 [%0], %1;", target = 90)
  public static native void init(int barrier, int arrivals);

  /** Shows new barriers to the copy engine and to other blocks, once a barrier has followed. */
  @Ptx(
      value = "fence.mbarrier_init.release.cluster;\nfence.proxy.async.shared::cta;",
      target = 90,
      version = 80)
  public static native void publish();

  @Ptx(value = "mbarrier.arrive.shared::cta.b64 _, [%0];", target = 90, version = 80)
  public static native void arrive(int barrier);

  /** Arrives at the barrier that has this address in a block of the cluster. */
  @Ptx(
      value =
          """
          .reg .b32 remote;
          mapa.shared::cluster.u32 remote, %0, %1;
          mbarrier.arrive.shared::cluster.b64 _, [remote];""",
      target = 90,
      version = 80)
  public static native void arriveAt(int barrier, int rank);

  /** Makes the phase wait for copies of so many bytes too. */
  @Ptx(
      value = "mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%0], %1;",
      target = 90,
      version = 80)
  public static native void expect(int barrier, int bytes);

  /** Sets a word of a {@code StageLayout}. */
  @Ptx("st.shared.u32 [%0], %1;")
  public static native void setWord(int address, int value);

  /** Adds to the word that has this address in a block of the cluster. */
  @Ptx(
      value =
          """
          .reg .b32 remote;
          mapa.shared::cluster.u32 remote, %0, %1;
          red.relaxed.cluster.shared::cluster.add.u32 [remote], %2;""",
      target = 90)
  public static native void addToWordAt(int address, int rank, int value);

  /** The loop is in Java, so that the compiler can make it end when another thread has failed. */
  public static void await(int barrier, int parity) {
    while (!hasPassed(barrier, parity)) {}
  }

  @Ptx(value = "mbarrier.try_wait.parity.shared::cta.b64 %0, [%1], %2;", target = 90)
  private static native boolean hasPassed(int barrier, int parity);

  @Ptx(value = "barrier.cluster.arrive;\nbarrier.cluster.wait;", lanes = CLUSTER, target = 90)
  public static native void clusterBarrier();
}
