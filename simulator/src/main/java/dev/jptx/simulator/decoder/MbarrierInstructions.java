package dev.jptx.simulator.decoder;

import static dev.jptx.simulator.numeric.PtxType.B64;
import static dev.jptx.simulator.numeric.PtxType.PRED;
import static dev.jptx.simulator.numeric.PtxType.U32;

import dev.jptx.simulator.async.MbarrierUpdate;
import dev.jptx.simulator.async.MbarrierUpdate.Change;
import dev.jptx.simulator.async.MbarrierWait;
import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.syntax.Space;
import dev.jptx.simulator.syntax.Statement;

/** {@code mbarrier}. */
record MbarrierInstructions(Statement s, Operands o, Emitter e) {
  void decode() {
    s.type(B64);
    s.optional(".cta", ".cluster");
    String action =
        s.required(
            ".init",
            ".inval",
            ".arrive",
            ".arrive_drop",
            ".expect_tx",
            ".complete_tx",
            ".test_wait",
            ".try_wait",
            ".pending_count");
    switch (action) {
      case ".init" -> update(Change.INITIALIZE, o.in(1, U32));
      case ".inval" -> update(Change.INVALIDATE, e.constant(1));
      case ".arrive" -> arrive(Change.ARRIVE);
      case ".arrive_drop" -> arrive(Change.DROP);
      case ".expect_tx", ".complete_tx" -> {
        s.has(".relaxed");
        update(
            action.equals(".expect_tx") ? Change.EXPECT_BYTES : Change.COMPLETE_BYTES,
            o.in(1, U32));
      }
      case ".pending_count" -> o.out(U32, e.field(o.in(1, B64), 0, Integer.SIZE));
      default -> await(action.equals(".try_wait"));
    }
  }

  /** {@code cp.async.mbarrier.arrive}, once the thread's copies are complete. */
  void arriveAfterCopies() {
    s.required(".arrive");
    s.type(B64);
    Change change = s.has(".noinc") ? Change.ARRIVE : Change.RELEASE;
    e.add(new MbarrierUpdate(change, barrier(0, MemoryOrder.RELEASE), e.constant(1)));
  }

  private Access.Target barrier(int operand, MemoryOrder order) {
    Space space = s.space();
    if (space != Space.GENERIC && !space.isShared())
      throw s.error("an mbarrier is in shared memory");
    return e.target(o.place(operand, space), Long.BYTES, 1, 0, order);
  }

  private void update(Change change, int count) {
    e.add(new MbarrierUpdate(change, barrier(0, MemoryOrder.RELAXED), count));
  }

  private void arrive(Change change) {
    s.has(".noComplete");
    Access.Target barrier =
        barrier(1, MemoryOrder.named(s.optional(".release", ".relaxed"), MemoryOrder.RELEASE));
    int count = e.constant(1);
    if (s.has(".expect_tx")) {
      e.add(new MbarrierUpdate(Change.EXPECT_BYTES, barrier, o.in(2, U32)));
    } else if (s.operandCount() > 2) {
      count = o.in(2, U32);
    }
    o.out(B64, e.add(new MbarrierUpdate(change, barrier, count)));
  }

  private void await(boolean suspends) {
    MemoryOrder order = MemoryOrder.named(s.optional(".acquire", ".relaxed"), MemoryOrder.ACQUIRE);
    int completed = e.row("phase completed");
    e.await(
        () -> {
          if (suspends && s.operandCount() > 3) o.in(3, U32);
          int parity = s.has(".parity") ? o.in(2, U32) : e.field(o.in(2, B64), Integer.SIZE, 1);
          return new MbarrierWait(barrier(1, order), parity, completed, suspends);
        },
        () -> o.out(PRED, completed));
  }
}
