package dev.jptx.simulator;

import dev.jptx.simulator.SimulationException.Kind;

/** {@code atom} and {@code red}, lane after lane. */
final class Atomic extends Access {
  private final Reduction reduction;
  private final Type type;
  private final int b;
  private final int c;

  Atomic(Target target, Reduction reduction, Type type, int b, int c) {
    super(target, true);
    this.reduction = reduction;
    this.type = type;
    this.b = b;
    this.c = c;
  }

  @Override
  void prepare(Registers registers, Lanes lanes) {
    registers.require(b, lanes, "the operand");
    registers.require(c, lanes, "the new value");
    registers.markSet(destination, lanes);
  }

  @Override
  int serve(Registers registers, Page page, int offset, int lane, int end) {
    if (page.space == Space.LOCAL)
      throw new Fault(Kind.BAD_ADDRESS, lane, "an atomic operation on local memory is undefined");
    long old = Page.get(page.bytes, offset, target.bytes());
    long updated =
        reduction.apply(
            type, flush(page, old), flush(page, registers.row(b)[lane]), registers.row(c)[lane]);
    // A failed compare-and-swap must not write, or it could undo another worker's plain store.
    if (flush(page, updated) != old)
      Page.put(page.bytes, offset, target.bytes(), flush(page, updated));
    registers.row(destination)[lane] = old;
    return lane + 1;
  }

  /** The f32 adder of global memory flushes subnormals; that of shared memory does not. */
  private long flush(Page page, long value) {
    return type == Type.F32 && page.space == Space.GLOBAL ? Floats.flush(type, value) : value;
  }
}
