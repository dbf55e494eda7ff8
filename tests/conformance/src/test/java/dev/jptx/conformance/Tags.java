package dev.jptx.conformance;

/** JUnit tags of the tests that a GPU host, with only a Java runtime and the jars, leaves out. */
public final class Tags {
  /** Needs javac, ptxas, ASM or the processor. */
  public static final String TOOLCHAIN = "toolchain";

  /** Takes seconds on the simulator; on CUDA alone it is as quick as any. */
  public static final String SLOW = "slow";

  /** Needs an sm_90. The GPU check runs these in a part of their own. */
  public static final String HOPPER = "hopper";

  private Tags() {}
}
