package dev.jptx.ir;

import java.util.List;
import java.util.regex.Pattern;

/**
 * PTX that a user or the runtime wrote. In its text {@code %0} and up are the results and then the
 * operands, and {@code %space1} is the state space of the address {@code %1}; so are {@code
 * %shared1} and {@code %global1}, which insist on theirs.
 *
 * @param target the lowest compute capability that runs it
 * @param version the lowest PTX version that has it, times ten; 0 if the target tells
 * @param feature its name in Java, for a launch on an older GPU
 */
public record Inline(
    String text,
    List<Type> results,
    Access access,
    Lanes lanes,
    int target,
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

  /** Which of the warp's lanes must run it. */
  public enum Lanes {
    ONE,
    MASKED,
    /** All 32, save those that have exited. */
    ALL,
    /** All 32, and none may have exited. */
    TOGETHER
  }

  /** Picks one of the results. */
  public record Result(int index, Type type) implements Aux {}

  /** The operation that leaves it as much freedom as is safe. */
  public Op op() {
    if (lanes == Lanes.ONE && access == Access.NONE) {
      return Op.PURE_PTX;
    }
    return lanes == Lanes.ONE && access == Access.READS ? Op.READING_PTX : Op.PTX;
  }
}
