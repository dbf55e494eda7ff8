package dev.jptx.simulator.decoder;

import static dev.jptx.simulator.numeric.PtxType.B32;
import static dev.jptx.simulator.numeric.PtxType.B64;
import static dev.jptx.simulator.numeric.PtxType.PRED;
import static dev.jptx.simulator.numeric.PtxType.S32;
import static dev.jptx.simulator.numeric.PtxType.U32;

import dev.jptx.simulator.TiledTensor;
import dev.jptx.simulator.async.ClusterBarrier;
import dev.jptx.simulator.async.ProxyFence;
import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.numeric.LaneOp;
import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.numeric.ReductionOp;
import dev.jptx.simulator.program.Flow;
import dev.jptx.simulator.program.GridShape;
import dev.jptx.simulator.program.SpecialRegister;
import dev.jptx.simulator.steps.Barrier;
import dev.jptx.simulator.steps.Collective;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.steps.RegisterFile;
import dev.jptx.simulator.steps.Step;
import dev.jptx.simulator.steps.WarpCollective;
import dev.jptx.simulator.syntax.Literal;
import dev.jptx.simulator.syntax.Space;
import dev.jptx.simulator.syntax.Statement;
import java.util.function.IntConsumer;

/** Barriers, warp operations and fences. */
record SyncInstructions(Statement s, Operands o, Emitter e) {
  private static final int BARRIERS = 16;

  void decode() {
    switch (s.opcode) {
      case "bar", "barrier" -> {
        if (s.opcode.equals("bar") && s.has(".warp")) {
          e.markFinelyOrdered();
          warpCollective(WarpCollective.Kind.SYNC, "", 0, e.constant(0));
        } else if (s.opcode.equals("barrier") && s.has(".cluster")) {
          clusterBarrier();
        } else {
          barrier();
        }
      }
      case "shfl" -> shuffle();
      case "vote" -> vote();
      case "match" -> match();
      case "redux" -> reduce();
      case "activemask" -> {
        e.markCooperative();
        o.out(s.type(B32), e.add(new Step.ActiveMask()));
      }
      case "elect" -> elect();
      // Launches never overlap here.
      case "griddepcontrol" -> s.required(".launch_dependents", ".wait");
      case "nanosleep" -> o.in(0, s.type(U32));
      default -> {
        if (s.has(".proxy")) {
          proxyFence();
        } else {
          fence();
        }
      }
    }
  }

  private void fence() {
    MemoryOrder order;
    if (s.opcode.equals("membar")) {
      order = MemoryOrder.SEQUENTIAL.at(s.required(".cta", ".gl", ".sys"));
    } else {
      // These fences order less than they are taken to here.
      s.has(".mbarrier_init");
      s.ignore(".sync_restrict::");
      order =
          MemoryOrder.named(
                  s.optional(".sc", ".acq_rel", ".acquire", ".release"),
                  MemoryOrder.ACQUIRE_RELEASE)
              .at(s.required(".cta", ".cluster", ".gpu", ".sys"));
    }
    e.noteOrder(order, Space.GENERIC);
    e.add(new Step.Fence(order));
  }

  private void proxyFence() {
    String proxy = s.required(".async", ".async::generic", ".tensormap::generic", ".alias");
    if (proxy.contains("::")) {
      boolean acquires = s.required(".acquire", ".release").equals(".acquire");
      s.ignore(".sync_restrict::");
      s.required(".cta", ".cluster", ".gpu", ".sys");
      if (acquires && proxy.startsWith(".tensormap")) {
        o.place(0, Space.GENERIC);
        s.immediate(1, TiledTensor.MAP_BYTES);
      }
    }
    if (!proxy.startsWith(".async")) return;
    Space space = proxy.equals(".async") ? s.space() : Space.SHARED;
    if (space != Space.GLOBAL) e.add(new ProxyFence(Space.SHARED));
    if (!space.isShared()) e.add(new ProxyFence(Space.GLOBAL));
  }

  private void clusterBarrier() {
    s.has(".aligned");
    if (s.required(".arrive", ".wait").equals(".arrive")) {
      String order = s.optional(".release", ".relaxed");
      e.add(new ClusterBarrier.Arrive(MemoryOrder.named(order, MemoryOrder.RELEASE)));
    } else {
      s.has(".acquire");
      e.await(ClusterBarrier.Await::new, () -> {});
    }
  }

  /** Elects the lowest lane. */
  private void elect() {
    int members = warpCollective(WarpCollective.Kind.BALLOT, "", 1, e.constant(1)).members();
    int below = e.op(LaneOp.SUBTRACT, B32, members, e.constant(1));
    int leader = e.op(LaneOp.COUNT_ONES, B32, e.op(LaneOp.AND, B32, below, e.not(B32, members)));
    o.out(B32, leader, e.op(LaneOp.EQUAL, B32, leader, e.special(SpecialRegister.LANEID)));
  }

  private Collective.Rows rows() {
    return new Collective.Rows(
        e.row("offered"), e.row("source"), e.row("mask"), e.row("result"), e.row("members"));
  }

  private void barrier() {
    s.has(".cta");
    boolean aligned = s.opcode.equals("bar") || s.has(".aligned");
    String action = s.required(".sync", ".arrive", ".red");
    Collective.Rows rows = action.equals(".red") ? rows() : null;
    int idOperand = rows == null ? 0 : 1;
    boolean counted = isCounted(idOperand + 1, action);
    IntConsumer arrive =
        id -> {
          int threads = counted ? e.row("threads of barrier " + id) : RegisterFile.UNSET;
          if (counted) e.copy(threads, o.in(idOperand + 1, U32));
          if (rows != null) e.copy(rows.offered(), o.in(s.operandCount() - 1, PRED));
          if (aligned) e.markAligned();
          e.collective(
              action.equals(".arrive") ? Flow.ARRIVE : Flow.WAIT,
              "barrier " + id + " " + counted + " " + (rows != null),
              new Barrier(threads, rows));
        };
    if (s.operand(idOperand) instanceof Literal) {
      arrive.accept(s.immediate(idOperand, BARRIERS - 1));
      if (rows != null) reduction(rows);
    } else {
      int[] skip = e.jumpUnlessGuarded();
      e.dispatch(o.in(idOperand, U32), BARRIERS, arrive);
      if (rows != null) reduction(rows);
      e.end(Flow.NEXT);
      skip[0] = e.pc();
    }
  }

  /** Whether a barrier is for a number of threads, rather than for the whole block. */
  private boolean isCounted(int operand, String action) {
    if (!action.equals(".arrive") && s.operandCount() <= (action.equals(".red") ? 3 : 1))
      return false;
    if (s.operand(operand) instanceof Literal) {
      int threads = s.immediate(operand, GridShape.MAX_THREADS);
      if (threads % Lanes.WARP != 0)
        throw s.error("a barrier's thread count must be a multiple of 32");
      if (threads == 0) return false;
    }
    e.markFinelyOrdered();
    return true;
  }

  private void reduction(Collective.Rows rows) {
    switch (s.required(".popc", ".and", ".or")) {
      case ".popc" -> o.out(s.type(U32), rows.result());
      case ".and" -> o.out(s.type(PRED), e.op(LaneOp.EQUAL, U32, rows.result(), rows.members()));
      default -> o.out(s.type(PRED), e.not(PRED, e.equal(rows.result(), 0)));
    }
  }

  private Collective.Rows warpCollective(
      WarpCollective.Kind kind, String mode, int maskOperand, int offered) {
    return warpCollective(
        new WarpCollective(kind, ReductionOp.ADD, U32, rows()), mode, maskOperand, offered);
  }

  private Collective.Rows warpCollective(
      WarpCollective collective, String mode, int maskOperand, int offered) {
    s.required(".sync");
    Collective.Rows rows = collective.rows();
    e.copy(rows.offered(), offered);
    e.copy(rows.mask(), o.in(maskOperand, B32));
    e.add(new WarpCollective.CheckMask(rows.mask()));
    e.collective(Flow.WAIT, s.opcode + mode, collective);
    return rows;
  }

  private void shuffle() {
    String mode = s.required(".up", ".down", ".bfly", ".idx");
    s.type(B32);
    int lane = e.special(SpecialRegister.LANEID);
    int b = e.and(o.in(2, B32), 31);
    int c = o.in(3, B32);
    int segmentBits = e.field(c, 8, 5);
    int withinBits = e.op(LaneOp.XOR, B32, segmentBits, e.constant(31));
    int segment = e.op(LaneOp.AND, B32, lane, segmentBits);
    int limit = e.op(LaneOp.OR, B32, segment, e.op(LaneOp.AND, B32, c, withinBits));
    int source =
        switch (mode) {
          case ".up" -> e.op(LaneOp.SUBTRACT, S32, lane, b);
          case ".down" -> e.op(LaneOp.ADD, S32, lane, b);
          case ".bfly" -> e.op(LaneOp.XOR, B32, lane, b);
          default -> e.op(LaneOp.OR, B32, segment, e.op(LaneOp.AND, B32, b, withinBits));
        };
    // A lane's temporaries are its own, so this one keeps its value while the lane waits.
    int valid =
        e.not(PRED, mode.equals(".up") ? e.less(S32, source, limit) : e.less(S32, limit, source));
    e.copy(rows().source(), e.select(valid, source, lane));
    o.out(B32, warpCollective(WarpCollective.Kind.SHUFFLE, mode, 4, o.in(1, B32)).result(), valid);
  }

  private void vote() {
    String mode = s.required(".all", ".any", ".uni", ".ballot");
    Collective.Rows rows = warpCollective(WarpCollective.Kind.BALLOT, mode, 2, o.in(1, PRED));
    if (mode.equals(".ballot")) {
      o.out(s.type(B32), rows.result());
      return;
    }
    int all = e.op(LaneOp.EQUAL, B32, rows.result(), rows.members());
    int none = e.equal(rows.result(), 0);
    o.out(
        s.type(PRED),
        mode.equals(".all")
            ? all
            : mode.equals(".any") ? e.not(PRED, none) : e.op(LaneOp.OR, PRED, all, none));
  }

  private void match() {
    String mode = s.required(".any", ".all");
    PtxType type = s.type(B32, B64);
    Collective.Rows rows = warpCollective(WarpCollective.Kind.MATCH, mode + type, 2, o.in(1, type));
    if (mode.equals(".any")) {
      o.out(B32, rows.result());
    } else {
      int all = e.op(LaneOp.EQUAL, B32, rows.result(), rows.members());
      o.out(B32, e.select(all, rows.members(), e.constant(0)), all);
    }
  }

  private void reduce() {
    String bitwise = s.optional(".and", ".or", ".xor");
    String mode = bitwise.isEmpty() ? s.required(".add", ".min", ".max") : bitwise;
    PtxType type = bitwise.isEmpty() ? s.type(U32, S32) : s.type(B32);
    WarpCollective collective =
        new WarpCollective(WarpCollective.Kind.REDUCE, ReductionOp.named(mode), type, rows());
    o.out(type, warpCollective(collective, mode + type, 2, o.in(1, type)).result());
  }
}
