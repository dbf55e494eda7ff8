package dev.jptx.simulator;

import static dev.jptx.simulator.Type.PRED;
import static dev.jptx.simulator.Type.U32;

import dev.jptx.simulator.SimulationException.Kind;

/**
 * {@code cp.async} and its groups. A copy is made at once; only the sanitizer knows that it is
 * pending.
 */
record AsyncCopies(Statement s, Operands o, Emitter e) {
  /** The number of groups for a step that waits for none. */
  private static final int NO_WAIT = -1;

  void decode() {
    s.required(".async");
    switch (s.required(".ca", ".cg", ".commit_group", ".wait_group", ".wait_all")) {
      case ".ca" -> copy(4);
      case ".cg" -> copy(16);
      case ".commit_group" -> e.add(new Groups(true, NO_WAIT));
      case ".wait_group" -> e.add(new Groups(false, s.immediate(0, Integer.MAX_VALUE)));
      default -> e.add(new Groups(true, 0));
    }
  }

  private void copy(int leastBytes) {
    if (s.space() != Space.SHARED || s.space() != Space.GLOBAL)
      throw s.error("cp.async copies to .shared from .global");
    int bytes = s.immediate(2, 16);
    if (bytes < leastBytes || Integer.bitCount(bytes) != 1)
      throw s.error("cp.async copies 4, 8 or 16 bytes, and 16 with .cg");
    int operands = s.operandCount();
    if (s.has(".L2::cache_hint")) o.in(--operands, Type.B64);
    s.ignore(".L2::");
    int size = operands < 4 ? e.constant(bytes) : sourceSize(bytes);
    int[] parts = {e.row("copied 0"), e.row("copied 1")};
    e.add(new Fetch(e.target(o.place(1, Space.GLOBAL), bytes, 1, 0, Order.WEAK), size, parts));
    Operands.Place to = o.place(0, Space.SHARED);
    int count = Math.max(1, bytes / Long.BYTES);
    for (int i = 0; i < count; i++)
      e.add(new Store(e.target(to, bytes / count, count, i, Order.WEAK), parts[i], true));
  }

  /** The fourth operand is a number of bytes, or a predicate that says to read none. */
  private int sourceSize(int bytes) {
    return o.isPredicate(3)
        ? e.select(o.in(3, PRED), e.constant(0), e.constant(bytes))
        : o.in(3, U32);
  }

  /** Reads as many bytes as each lane asks for, and pads them with zeros. */
  private static final class Fetch extends Step {
    private final Access.Target whole;
    private final int size;
    private final int[] parts;

    Fetch(Access.Target whole, int size, int[] parts) {
      super(whole.row(), size);
      this.whole = whole;
      this.size = size;
      this.parts = parts;
    }

    @Override
    void run(Worker worker, Lanes lanes) {
      Registers registers = worker.registers;
      long[] sizes = registers.require(size, lanes, "the source size");
      long[] reading = new long[lanes.wordCount()];
      for (int word = 0; word < reading.length; word++)
        reading[word] = lanes.word(word) & ~registers.equalTo(size, word, 0);
      Lanes readers = lanes.subset(reading);
      long[] addresses = registers.require(whole.row(), readers, "the address");
      if (worker.profiler != null) worker.profiler.access(whole, false, addresses, readers);
      for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
        if (sizes[lane] > whole.bytes()) {
          throw new Fault(
              Kind.BAD_OPERAND, lane, "the source size " + sizes[lane] + " exceeds the copy's");
        }
        for (int part : parts) registers.put(part, lane, 0, true);
        if (sizes[lane] != 0)
          fetch(worker, lane, addresses[lane] + whole.offset(), (int) sizes[lane]);
      }
    }

    private void fetch(Worker worker, int lane, long address, int bytes) {
      Access.Target source =
          new Access.Target(
              whole.id(), whole.space(), whole.row(), 0, bytes, whole.width(), Order.WEAK);
      Page page = worker.memory.resolve(source, address, lane, false);
      int offset = page.offset(address);
      if (worker.sanitizer != null) worker.sanitizer.read(page, offset, bytes, lane);
      for (int done = 0, piece; done < bytes; done += piece) {
        piece = Math.min(Long.BYTES, Integer.highestOneBit(bytes - done));
        worker.registers.row(parts[done / Long.BYTES])[lane] |=
            Page.get(page.bytes, offset + done, piece) << (done % Long.BYTES * Byte.SIZE);
      }
    }
  }

  private static final class Groups extends Step {
    private final boolean commits;
    private final int leftPending;

    Groups(boolean commits, int leftPending) {
      this.commits = commits;
      this.leftPending = leftPending;
    }

    @Override
    void run(Worker worker, Lanes lanes) {
      Sanitizer sanitizer = worker.sanitizer;
      if (sanitizer == null) return;
      for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
        if (commits) sanitizer.commitCopies(lane);
        if (leftPending != NO_WAIT) sanitizer.awaitCopies(lane, leftPending);
      }
    }
  }
}
