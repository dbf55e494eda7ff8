package dev.jptx.simulator.steps;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.memory.Page;

/** The read of a {@code cp.async}: as many bytes as each lane asks for, padded with zeros. */
public final class CopySource extends Step {
  private final Access.Target whole;
  private final int size;
  private final int[] parts;

  public CopySource(Access.Target whole, int size, int[] parts) {
    super(whole.row(), size);
    this.whole = whole;
    this.size = size;
    this.parts = parts;
  }

  @Override
  public void run(StepContext context, Lanes lanes) {
    RegisterFile registers = context.registers;
    long[] sizes = registers.require(size, lanes, "the source size");
    long[] reading = new long[lanes.wordCount()];
    for (int word = 0; word < reading.length; word++)
      reading[word] = lanes.word(word) & ~registers.equalTo(size, word, 0);
    Lanes readers = lanes.subset(reading);
    long[] addresses = registers.require(whole.row(), readers, "the address");
    context.profile(whole, false, addresses, readers);
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
      if (sizes[lane] > whole.bytes()) {
        throw new LaneFault(
            Kind.BAD_OPERAND, lane, "the source size " + sizes[lane] + " exceeds the copy's");
      }
      for (int part : parts) registers.put(part, lane, 0, true);
      if (sizes[lane] != 0)
        fetch(context, lane, addresses[lane] + whole.offset(), (int) sizes[lane]);
    }
  }

  private void fetch(StepContext context, int lane, long address, int bytes) {
    Page page = context.resolve(whole.sized(bytes, whole.width()), address, lane, false);
    int offset = page.offset(address);
    AccessChecker checker = context.checker();
    if (checker != null) checker.read(page, offset, bytes, lane);
    for (int done = 0, piece; done < bytes; done += piece) {
      piece = Math.min(Long.BYTES, Integer.highestOneBit(bytes - done));
      context.registers.row(parts[done / Long.BYTES])[lane] |=
          Page.get(page.bytes, offset + done, piece) << (done % Long.BYTES * Byte.SIZE);
    }
  }
}
