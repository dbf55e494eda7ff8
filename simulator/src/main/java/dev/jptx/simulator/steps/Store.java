package dev.jptx.simulator.steps;

import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.syntax.Space;

/** Stores one element. Only local memory, which remembers it, may be given an unset value. */
public final class Store extends Access {
  /** Whether this is the writing half of a {@code cp.async}. */
  public final boolean asynchronous;

  final int source;

  public Store(Target target, int source, boolean asynchronous) {
    super(target, false, true, source);
    this.source = source;
    this.asynchronous = asynchronous;
  }

  /** Whether the lane would store what is there already. */
  public boolean isSilent(RegisterFile registers, Page page, int offset, int lane) {
    return Page.get(page.bytes, offset, target.bytes()) == registers.row(source)[lane];
  }

  @Override
  void prepare(StepContext context, Lanes lanes) {
    if (target.space() != Space.LOCAL) context.noteWrite(lanes);
  }

  @Override
  public int serve(StepContext context, Page page, int offset, int lane, int end) {
    RegisterFile registers = context.registers;
    int size = target.bytes();
    if (page.written != null)
      page.written.set(offset, offset + size, registers.isSet(source, lane));
    long[] addresses = registers.row(target.row());
    long[] values = registers.row(source);
    long bias = offset - addresses[lane];
    int last = page.bytes.limit() - size;
    int alignmentMask = target.alignment() - 1;
    int first = lane;
    long changes = 0;
    for (; lane < end; lane++) {
      long at = addresses[lane] + bias;
      if (!fits(at, offset, last, alignmentMask)) break;
      changes |= Page.get(page.bytes, (int) at, size) ^ values[lane];
      Page.put(page.bytes, (int) at, size, values[lane]);
    }
    if (changes != 0) context.noteChange();
    if (page.written == null) registers.require(source, first, lane, "the stored value");
    return lane;
  }
}
