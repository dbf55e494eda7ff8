package dev.jptx.simulator.decoder;

import static dev.jptx.simulator.numeric.PtxType.B16;
import static dev.jptx.simulator.numeric.PtxType.B64;
import static dev.jptx.simulator.numeric.PtxType.S32;
import static dev.jptx.simulator.numeric.PtxType.U32;

import dev.jptx.simulator.TiledTensor;
import dev.jptx.simulator.async.BulkCopy;
import dev.jptx.simulator.async.BulkGroups;
import dev.jptx.simulator.async.BulkRegion;
import dev.jptx.simulator.async.TensorBox;
import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.RegisterFile;
import dev.jptx.simulator.syntax.PtxOperand;
import dev.jptx.simulator.syntax.Space;
import dev.jptx.simulator.syntax.Statement;

/** {@code cp.async.bulk}, with and without a tensor map, and its groups. */
record BulkCopyInstructions(Statement s, Operands o, Emitter e) {
  private static final int CHUNK = 16;

  void decode() {
    switch (s.optional(".commit_group", ".wait_group", ".prefetch")) {
      case ".commit_group" -> e.add(new BulkGroups.Commit());
      case ".wait_group" ->
          e.add(new BulkGroups.Await(s.immediate(0, Integer.MAX_VALUE), s.has(".read")));
      case ".prefetch" -> {
        s.required(".L2");
        boolean tensor = s.has(".tensor");
        region(tensor, 0, s.space(), 1);
        cacheHint(tensor ? 1 : 2);
      }
      default -> copy();
    }
  }

  private void copy() {
    boolean tensor = s.has(".tensor");
    Space to = s.space();
    Space from = s.space();
    int next = tensor ? 2 : 3;
    if (to == Space.GLOBAL && from == Space.SHARED) {
      s.required(".bulk_group");
      e.add(
          new BulkCopy(
              region(tensor, 0, to, 2), chunk(o.place(1, from)), null, RegisterFile.UNSET));
    } else if (to.isShared() && (from == Space.GLOBAL || (from == Space.SHARED && !tensor))) {
      s.required(".mbarrier::complete_tx::bytes");
      Access.Target barrier = e.target(o.place(next++, to), Long.BYTES, 1, 0, MemoryOrder.RELEASE);
      int blocks = s.has(".multicast::cluster") ? o.in(next++, B16) : RegisterFile.UNSET;
      e.add(new BulkCopy(region(tensor, 1, from, 2), chunk(o.place(0, to)), barrier, blocks));
    } else {
      throw s.error("a bulk copy cannot go from " + from + " to " + to + " memory");
    }
    cacheHint(next);
  }

  private void cacheHint(int operand) {
    if (s.has(".L2::cache_hint")) o.in(operand, B64);
  }

  private Access.Target chunk(Operands.Place place) {
    return e.target(place, CHUNK, 1, 0, MemoryOrder.WEAK);
  }

  private BulkRegion region(boolean tensor, int operand, Space space, int sizeOperand) {
    if (!tensor)
      return new BulkRegion.Linear(chunk(o.place(operand, space)), o.in(sizeOperand, U32));
    int rank = s.required(".1d", ".2d", ".3d", ".4d", ".5d").charAt(1) - '0';
    s.has(".tile");
    if (!(s.operand(operand) instanceof PtxOperand.Group pair
        && pair.mark() == '['
        && pair.items().get(0) instanceof PtxOperand.Address address))
      throw s.error("operand " + (operand + 1) + " must be [map, {coordinates}]");
    Operands.Place map = o.place(address, Space.GENERIC);
    return new TensorBox(
        e.target(map, TiledTensor.MAP_ALIGNMENT, 1, 0, MemoryOrder.WEAK),
        o.readAll(o.elements(pair.items().get(1), rank), S32, false),
        chunk(new Operands.Place(space, RegisterFile.UNSET, 0, null)));
  }
}
