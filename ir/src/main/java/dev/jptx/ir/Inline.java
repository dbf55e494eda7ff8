package dev.jptx.ir;

import java.util.List;
import java.util.regex.Pattern;

/**
 * PTX that a user or the runtime wrote. In its text {@code %0} and up are the results and then the
 * operands, and {@code %space1} is the state space of the address {@code %1}; so are {@code
 * %shared1} and {@code %global1}, which insist on theirs.
 *
 * @param tied so many of the first results are in the registers of as many first operands
 * @param target the GPUs that run it
 * @param version the lowest PTX version that has it, times ten; 0 if the target tells
 * @param feature its name in Java, for a launch on an older GPU
 */
public record Inline(
    String text,
    List<Type> results,
    int tied,
    Access access,
    Lanes lanes,
    GpuTarget target,
    int version,
    String feature)
    implements Aux {
  /** Its groups are the word, if there is one, and the number. */
  public static final Pattern PLACEHOLDER = Pattern.compile("%(space|shared|global)?(\\d{1,4})");

  /** What it does to memory. */
  public enum Access {
    NONE,
    /** Reads through its addresses. */
    READS,
    /** Writes through its first address, and reads through the others. */
    WRITES,
    /** Reads and writes through its addresses, and may order other accesses or wait. */
    ANY
  }

  /** Which threads must run it. */
  public enum Lanes {
    ONE,
    MASKED,
    /** All 32, save those that have exited. */
    ALL,
    /** All 32, and none may have exited. */
    TOGETHER,
    /** The 128 threads of a warpgroup, and none may have exited. */
    WARPGROUP,
    /** All threads of the block, and none may have exited. */
    BLOCK,
    /** The threads of the cluster that have not exited. */
    CLUSTER;

    public boolean isBlockWide() {
      return this == BLOCK || this == CLUSTER;
    }

    public boolean needsWholeWarps() {
      return this == ALL || this == TOGETHER || this == WARPGROUP;
    }
  }

  /** Picks one of the results. */
  public record Result(int index, Type type) implements Aux {}

  /** The operation that leaves it as much freedom as is safe. */
  public Op op() {
    // Text without a result is there for an effect that no program can see, as a prefetch is.
    if (results.isEmpty()) {
      return Op.PTX;
    }
    if (lanes == Lanes.ONE && access == Access.NONE) {
      return Op.PURE_PTX;
    }
    return lanes == Lanes.ONE && access == Access.READS ? Op.READING_PTX : Op.PTX;
  }
}
