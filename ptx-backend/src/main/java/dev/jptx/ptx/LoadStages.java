package dev.jptx.ptx;

import static dev.jptx.format.StageLayout.BARRIER;
import static dev.jptx.format.StageLayout.BYTES;
import static dev.jptx.format.StageLayout.PHASE;
import static dev.jptx.format.StageLayout.SURPLUS;
import static dev.jptx.ptx.InstructionSelection.at;

import dev.jptx.ir.Aux;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.List;

/**
 * The memory that tracks an entry's bulk loads. After a fault no thread may be left to wait for
 * them, and they must not land in shared memory that another block has by then.
 */
final class LoadStages {
  private final List<Value> allocations;
  private final Assembly out;
  private int labels;

  LoadStages(List<Value> allocations, Assembly out) {
    this.allocations = allocations;
    this.out = out;
  }

  boolean isEmpty() {
    return allocations.isEmpty();
  }

  String variableOf(Value allocation) {
    return out.declare(
        Type.SHARED, "stages_" + allocations.indexOf(allocation), bytesOf(allocation));
  }

  private static int bytesOf(Value allocation) {
    return ((Aux.Bytes) allocation.aux()).count();
  }

  /** Marks all as unused, since the block may fail before it has made its pipelines. */
  void clear(String guard) {
    for (Value allocation : allocations) {
      String start = out.compute(Type.I32, "mov.u32", variableOf(allocation));
      String zero = out.compute(Type.I32, "mov.b32", 0);
      for (int stage = 0; stage < bytesOf(allocation); stage += BYTES) {
        out.emit(guard + "st.shared.u32", at(start, stage + PHASE), zero);
      }
    }
  }

  /** Waits for all loads into the block. No thread of the cluster may start any more. */
  void awaitAll() {
    for (Value allocation : allocations) {
      String stage = out.compute(Type.I32, "mov.u32", variableOf(allocation));
      String end = out.compute(Type.I32, "add.s32", stage, bytesOf(allocation));
      String again = newLabel();
      out.label(again);
      await(stage);
      out.emit("add.s32", stage, stage, BYTES);
      out.emit(unless("setp.eq.s32", stage, end) + "bra", again);
    }
  }

  /** The last phase that the producer arrived in may still be open, and it may be amid the next. */
  private void await(String stage) {
    String done = newLabel();
    String phase = out.compute(Type.I32, "ld.shared.u32", at(stage, PHASE));
    out.emit(unless("setp.ne.s32", phase, 0) + "bra", done);
    expectWhatWasSent(stage);
    String parity = out.compute(Type.I32, "and.b32", phase, 1);
    awaitPhase(stage, out.compute(Type.I32, "xor.b32", parity, 1));
    out.emit("mbarrier.arrive.shared::cta.b64", "_", at(stage, BARRIER));
    awaitPhase(stage, parity);
    out.label(done);
  }

  private void expectWhatWasSent(String stage) {
    String surplus = out.compute(Type.I32, "ld.shared.u32", at(stage, SURPLUS));
    String bytes = out.compute(Type.I32, "abs.s32", surplus);
    String change = "mbarrier.%s.relaxed.cta.shared::cta.b64";
    String barrier = at(stage, BARRIER);
    out.emit(unless("setp.le.s32", surplus, 0) + change.formatted("expect_tx"), barrier, bytes);
    out.emit(unless("setp.ge.s32", surplus, 0) + change.formatted("complete_tx"), barrier, bytes);
  }

  private void awaitPhase(String stage, String parity) {
    String again = newLabel();
    out.label(again);
    String over =
        out.compute(
            Type.BOOL, "mbarrier.try_wait.parity.shared::cta.b64", at(stage, BARRIER), parity);
    out.emit("@!" + over + " bra", again);
  }

  private String unless(String comparison, String left, Object right) {
    return "@!" + out.compute(Type.BOOL, comparison, left, right) + " ";
  }

  private String newLabel() {
    return "$loads" + labels++;
  }
}
