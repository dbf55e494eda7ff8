package dev.jptx.simulator;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A thread trapped, or did something whose outcome hardware leaves undefined. */
public final class SimulationException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What went wrong. */
  public enum Kind {
    /** The kernel ran {@code trap}. */
    TRAP,
    /** An address is stray, misaligned or read-only. */
    BAD_ADDRESS,
    /** An operand is outside what its instruction defines. */
    BAD_OPERAND,
    /** A value that nothing defined reaches a result. */
    UNSET_VALUE,
    /** Two threads touch the same bytes, one of them writes, and nothing orders them. */
    RACE,
    /** A thread reads shared memory that nothing wrote. */
    UNWRITTEN_SHARED,
    /** A thread touches memory that an asynchronous copy uses, and that was not waited for. */
    PENDING_COPY,
    /** A thread touches the registers or tiles of a {@code wgmma} that was not waited for. */
    PENDING_PRODUCT,
    /** Asynchronous work uses what a thread wrote, with no proxy fence or {@code wgmma.fence}. */
    MISSING_FENCE,
    /** A block exits while asynchronous work or another block may use its shared memory. */
    EARLY_EXIT,
    /** Threads do not come to one barrier together, or break the rules of an mbarrier. */
    BARRIER_MISUSE,
    /** The lanes of a warp disagree about a warp operation. */
    WARP_MISUSE,
    /** Threads wait or spin for something that can never happen. */
    DEADLOCK
  }

  /** What a thread was doing to the memory that a report is about. */
  public enum Action {
    /** The report is not about an access. */
    NONE,
    READ,
    WRITE
  }

  /**
   * One thread at one instruction.
   *
   * @param line the instruction's line in the PTX text, counted from 1
   * @param instruction the instruction as it is written
   * @param sourceFile the file that {@code .loc} names; empty if there is none
   * @param sourceLine the line that {@code .loc} names; 0 if there is none
   */
  public record Side(
      Dim3 block,
      Dim3 thread,
      int line,
      String instruction,
      String sourceFile,
      int sourceLine,
      Action action) {
    private String describe(String entry) {
      return String.format(
          "in block %s, thread %s of %s at PTX line %s: %s%s",
          block,
          thread,
          entry,
          line,
          instruction,
          sourceLine == 0 ? "" : " (" + sourceFile + ":" + sourceLine + ")");
    }
  }

  /** The byte that a report is about. */
  public sealed interface Memory {}

  /** A byte of global memory. */
  public record Global(long address) implements Memory {
    @Override
    public String toString() {
      return "global memory at 0x" + Long.toHexString(address);
    }
  }

  /** A byte of a {@code .shared} variable. */
  public record Shared(String variable, int offset) implements Memory {
    @Override
    public String toString() {
      return "shared memory at offset " + offset + " of " + variable;
    }
  }

  private final Kind kind;
  private final String problem;
  private final String entry;
  private final transient Side side;
  private final transient @Nullable Side other;
  private final transient @Nullable Memory memory;

  SimulationException(
      Kind kind,
      String problem,
      String entry,
      Side side,
      @Nullable Side other,
      @Nullable Memory memory) {
    super(
        problem
            + (memory == null ? "" : ", on " + memory)
            + ", "
            + side.describe(entry)
            + (other == null ? "" : "; the other side is " + other.describe(entry)));
    this.kind = kind;
    this.problem = problem;
    this.entry = entry;
    this.side = side;
    this.other = other;
    this.memory = memory;
  }

  /** What went wrong. */
  public Kind kind() {
    return kind;
  }

  /** The start of the message, which names no thread or line. */
  public String problem() {
    return problem;
  }

  /** The name of the entry that was launched. */
  public String entry() {
    return entry;
  }

  /** The thread that was stopped. */
  public Side side() {
    return side;
  }

  /** The earlier access of a race, a pending copy, or a thread that is at another instruction. */
  public Optional<Side> other() {
    return Optional.ofNullable(other);
  }

  /** Where a race, a read of unwritten memory or a pending copy is. */
  public Optional<Memory> memory() {
    return Optional.ofNullable(memory);
  }

  /** The position of the block in the grid. */
  public Dim3 block() {
    return side.block;
  }

  /** The position of the thread in its block. */
  public Dim3 thread() {
    return side.thread;
  }

  /** The instruction's line in the PTX text, counted from 1. */
  public int line() {
    return side.line;
  }

  /** The instruction as it is written. */
  public String instruction() {
    return side.instruction;
  }

  /** The file that {@code .loc} names for the instruction; empty if there is none. */
  public String sourceFile() {
    return side.sourceFile;
  }

  /** The line that {@code .loc} names for the instruction; 0 if there is none. */
  public int sourceLine() {
    return side.sourceLine;
  }
}
