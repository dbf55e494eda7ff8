package dev.jptx.simulator.steps;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.numeric.Floats;
import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.numeric.ReductionOp;
import dev.jptx.simulator.syntax.Space;

/** {@code atom} and {@code red}, lane after lane. */
public final class Atomic extends Access {
  private final ReductionOp reduction;
  private final PtxType type;
  private final int b;
  private final int c;

  /** Whether the program looks at the old value. Fixed once the program is decoded. */
  public boolean resultUsed;

  public Atomic(Target target, ReductionOp reduction, PtxType type, int b, int c) {
    super(target, true, true, b, c);
    this.reduction = reduction;
    this.type = type;
    this.b = b;
    this.c = c;
  }

  @Override
  void prepare(StepContext context, Lanes lanes) {
    RegisterFile registers = context.registers;
    context.noteWrite(lanes);
    context.profileAtomic(target, lanes);
    registers.require(b, lanes, "the operand");
    registers.require(c, lanes, "the new value");
    registers.markSet(destination, lanes);
  }

  /** Whether the lane is about to compare and not swap. */
  public boolean fails(RegisterFile registers, Page page, int offset, int lane) {
    return reduction == ReductionOp.CAS
        && Page.get(page.bytes, offset, target.bytes()) != registers.row(b)[lane];
  }

  /** An exchange alone may be the first write to a place. */
  @Override
  public boolean needsValue() {
    return reduction != ReductionOp.EXCH;
  }

  @Override
  public int serve(StepContext context, Page page, int offset, int lane, int end) {
    if (page.space == Space.LOCAL)
      throw new LaneFault(
          Kind.BAD_ADDRESS, lane, "an atomic operation on local memory is undefined");
    long[] addresses = context.registers.row(target.row());
    long bias = offset - addresses[lane];
    int last = page.bytes.limit() - target.bytes();
    for (; lane < end && fits(addresses[lane] + bias, offset, last, target.bytes() - 1); lane++)
      update(context, page, (int) (addresses[lane] + bias), lane);
    return lane;
  }

  private void update(StepContext context, Page page, int offset, int lane) {
    RegisterFile registers = context.registers;
    long old = Page.get(page.bytes, offset, target.bytes());
    long updated =
        flush(
            page,
            reduction.apply(
                type,
                flush(page, old),
                flush(page, registers.row(b)[lane]),
                registers.row(c)[lane]));
    // A failed compare-and-swap must not write, or it could undo another worker's plain store.
    if (updated != old) {
      Page.put(page.bytes, offset, target.bytes(), updated);
      context.noteChange();
    }
    context.noteRead(updated == old);
    registers.row(destination)[lane] = old;
  }

  /** The f32 adder of global memory flushes subnormals; that of shared memory does not. */
  private long flush(Page page, long value) {
    return type == PtxType.F32 && page.space == Space.GLOBAL ? Floats.flush(type, value) : value;
  }
}
