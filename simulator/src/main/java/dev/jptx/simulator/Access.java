package dev.jptx.simulator;

import java.util.Arrays;

/**
 * A step that touches memory. It finds a page once for as many neighbouring lanes as stay in it.
 */
abstract class Access extends Step {
  /**
   * Where each lane goes: to its value in {@code row} plus {@code offset}.
   *
   * @param width the bytes of the whole vector if this is its first element, which answers for the
   *     alignment and the cost of all; otherwise 0
   */
  record Target(int id, Space space, int row, long offset, int bytes, int width, Order order) {
    int alignment() {
      return Math.max(bytes, width);
    }

    /** Whether the access takes part in synchronization between threads. */
    boolean ordered() {
      return order != Order.WEAK;
    }
  }

  final Target target;
  final boolean reads;
  final boolean writes;

  Access(Target target, boolean reads, boolean writes, int... operands) {
    super(withAddress(operands, target));
    this.target = target;
    this.reads = reads;
    this.writes = writes;
  }

  private static int[] withAddress(int[] operands, Target target) {
    int[] rows = Arrays.copyOf(operands, operands.length + 1);
    rows[operands.length] = target.row;
    return rows;
  }

  /** Whether it is an error for the memory to hold nothing yet. */
  boolean needsValue() {
    return reads;
  }

  /** Checks the operands and marks the result, before any lane goes to memory. */
  void prepare(Worker worker, Lanes lanes) {}

  /**
   * Serves {@code lane}, which is at {@code offset} in the page, and the lanes after it that are in
   * the page too, short of {@code end}. Gives the first that it did not serve.
   */
  abstract int serve(Worker worker, Page page, int offset, int lane, int end);

  @Override
  final void run(Worker worker, Lanes lanes) {
    long[] addresses = worker.registers.require(target.row, lanes, "the address");
    prepare(worker, lanes);
    if (worker.profiler != null) worker.profiler.access(target, writes, addresses, lanes);
    int[] runs = lanes.runs();
    for (int r = 0; r < runs.length; r += 2) {
      for (int lane = runs[r]; lane < runs[r + 1]; ) {
        long address = addresses[lane] + target.offset;
        Page page = worker.memory.resolve(target, address, lane, writes);
        int offset = page.offset(address);
        int end = page.space == Space.LOCAL ? lane + 1 : runs[r + 1];
        if (target.ordered() && page.space == Space.GLOBAL) {
          // A lock for each page is enough to make these accesses sequentially consistent.
          synchronized (page) {
            lane = checkAndServe(worker, page, offset, lane, end);
          }
        } else {
          lane = checkAndServe(worker, page, offset, lane, end);
        }
      }
    }
  }

  private int checkAndServe(Worker worker, Page page, int offset, int lane, int end) {
    return worker.sanitizer == null
        ? serve(worker, page, offset, lane, end)
        : worker.sanitizer.serve(this, page, offset, lane, end);
  }

  /** Whether an offset is at most {@code last}, and aligned like the good offset {@code first}. */
  static boolean fits(long offset, int first, int last, int alignmentMask) {
    return (offset | (last - offset)) >= 0 && ((offset ^ first) & alignmentMask) == 0;
  }
}
