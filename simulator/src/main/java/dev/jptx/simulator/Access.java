package dev.jptx.simulator;

/**
 * A step that touches memory. It finds a page once for as many neighbouring lanes as stay in it.
 */
abstract class Access extends Step {
  /**
   * Where each lane goes: to its value in {@code row} plus {@code offset}.
   *
   * @param ordered whether the access takes part in synchronization between threads
   */
  record Target(
      int id, Space space, int row, long offset, int bytes, int alignment, boolean ordered) {}

  final Target target;
  private final boolean writes;

  Access(Target target, boolean writes) {
    this.target = target;
    this.writes = writes;
  }

  /** Checks the operands and marks the result, before any lane goes to memory. */
  void prepare(Registers registers, Lanes lanes) {}

  /**
   * Serves {@code lane}, which is at {@code offset} in the page, and as many of the lanes after it
   * as it likes, short of {@code end}. Gives the first that it did not serve.
   */
  abstract int serve(Registers registers, Page page, int offset, int lane, int end);

  @Override
  final void run(Worker worker, Lanes lanes) {
    worker.registers.require(target.row, lanes, "the address");
    prepare(worker.registers, lanes);
    if (target.ordered) worker.mayBeWaiting = true;
    if (target.ordered && target.space != Space.SHARED) {
      synchronized (worker.launch.heap.order) {
        serveAll(worker, lanes);
      }
    } else {
      serveAll(worker, lanes);
    }
  }

  private void serveAll(Worker worker, Lanes lanes) {
    long[] addresses = worker.registers.row(target.row);
    int[] runs = lanes.runs();
    for (int r = 0; r < runs.length; r += 2) {
      for (int lane = runs[r]; lane < runs[r + 1]; ) {
        long address = addresses[lane] + target.offset;
        Page page = worker.memory.resolve(target, address, lane, writes);
        int end = page.space == Space.LOCAL ? lane + 1 : runs[r + 1];
        lane = serve(worker.registers, page, page.offset(address), lane, end);
      }
    }
  }

  /** Whether an offset is at most {@code last}, and aligned like the good offset {@code first}. */
  static boolean fits(long offset, int first, int last, int alignmentMask) {
    return (offset | (last - offset)) >= 0 && ((offset ^ first) & alignmentMask) == 0;
  }
}
