package dev.jptx.conformance;

/** JUnit tags of the tests that a GPU host, with only a Java runtime and the jars, leaves out. */
public final class Tags {
  /** Needs javac, ptxas, ASM or the processor. */
  public static final String TOOLCHAIN = "toolchain";

  /** Takes seconds on the simulator; on CUDA alone it is as quick as any. */
  public static final String SLOW = "slow";

  /** Runs last in the GPU check, so that code which no GPU has run cannot stop the other parts. */
  public static final String HOPPER = "hopper";

  private Tags() {}
}
