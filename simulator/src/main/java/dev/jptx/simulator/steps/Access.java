package dev.jptx.simulator.steps;

import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.syntax.Space;
import java.util.Arrays;

/**
 * A step that touches memory. It finds a page once for as many neighbouring lanes as stay in it.
 */
public abstract class Access extends Step {
  /**
   * Where each lane goes: to its value in {@code row} plus {@code offset}.
   *
   * @param width the bytes of the whole vector if this is its first element, which is checked for
   *     the alignment and counted in the profile for all; otherwise 0
   */
  public record Target(
      int id, Space space, int row, long offset, int bytes, int width, MemoryOrder order) {
    public int alignment() {
      return Math.max(bytes, width);
    }

    public long addressOf(RegisterFile registers, int lane) {
      return registers.row(row)[lane] + offset;
    }

    /** The same place, for another number of bytes, which is at most their alignment. */
    public Target sized(int newBytes, int alignment) {
      return new Target(id, space, row, offset, newBytes, alignment, order);
    }

    /** Whether the access takes part in synchronization between threads. */
    public boolean ordered() {
      return order != MemoryOrder.WEAK;
    }
  }

  public final Target target;
  public final boolean reads;
  public final boolean writes;

  Access(Target target, boolean reads, boolean writes, int... operands) {
    super(withAddress(operands, target));
    this.target = target;
    this.reads = reads;
    this.writes = writes;
  }

  static int[] withAddress(int[] operands, Target target) {
    int[] rows = Arrays.copyOf(operands, operands.length + 1);
    rows[operands.length] = target.row;
    return rows;
  }

  /** Whether it is an error for the memory to hold nothing yet. */
  public boolean needsValue() {
    return reads;
  }

  /** Checks the operands and marks the result, before any lane goes to memory. */
  void prepare(StepContext context, Lanes lanes) {}

  /**
   * Serves {@code lane}, which is at {@code offset} in the page, and the lanes after it that are in
   * the page too, short of {@code end}. Gives the first that it did not serve.
   */
  public abstract int serve(StepContext context, Page page, int offset, int lane, int end);

  @Override
  public final void run(StepContext context, Lanes lanes) {
    long[] addresses = context.registers.require(target.row, lanes, "the address");
    prepare(context, lanes);
    context.profile(target, writes, addresses, lanes);
    int[] runs = lanes.runs();
    for (int r = 0; r < runs.length; r += 2) {
      for (int lane = runs[r]; lane < runs[r + 1]; ) {
        long address = addresses[lane] + target.offset;
        Page page = context.resolve(target, address, lane, writes);
        int offset = page.offset(address);
        int end = page.space == Space.LOCAL ? lane + 1 : runs[r + 1];
        if (target.ordered() && page.space == Space.GLOBAL) {
          // A lock for each page is enough to make these accesses sequentially consistent.
          synchronized (page) {
            lane = checkAndServe(context, page, offset, lane, end);
          }
        } else {
          lane = checkAndServe(context, page, offset, lane, end);
        }
      }
    }
  }

  private int checkAndServe(StepContext context, Page page, int offset, int lane, int end) {
    AccessChecker checker = context.checker();
    return checker == null
        ? serve(context, page, offset, lane, end)
        : checker.serve(this, page, offset, lane, end);
  }

  /** Whether an offset is at most {@code last}, and aligned like the good offset {@code first}. */
  public static boolean fits(long offset, int first, int last, int alignmentMask) {
    return (offset | (last - offset)) >= 0 && ((offset ^ first) & alignmentMask) == 0;
  }
}
