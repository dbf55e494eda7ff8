package dev.jptx.ir.loops;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.WhileLoop;
import dev.jptx.ir.launch.Expectation;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.passes.ControlFlowSimplification;
import dev.jptx.ir.passes.DeadCodeElimination;
import java.util.List;

/** Replaces a small loop with a constant number of trips by that many copies of its body. */
public final class FullUnrolling {
  private static final int MOST_TRIPS = 32;
  private static final int LARGEST_RESULT = 1024;
  private static final int BLOCK_WEIGHT = 4;
  private static final int OUTLINED_WEIGHT = 128;
  private static final int DEEPEST_NEST = 3;

  /** By this the limits grow where unrolling also turns loads into constants. */
  private static final int TABLE_FACTOR = 2;

  private FullUnrolling() {}

  public static void run(KernelEntry entry) {
    IrKernel kernel = entry.kernel();
    boolean changed = ControlFlow.of(kernel).hasLoops();
    for (int depth = 0; changed && depth < DEEPEST_NEST; depth++) {
      changed = false;
      ControlFlow flow = ControlFlow.of(kernel);
      for (WhileLoop loop : WhileLoop.findAll(new Loops(flow), flow.dominators())) {
        long outlined = loop.instructions().stream().filter(value -> value.is(Op.OUTLINED)).count();
        int size =
            loop.cost() + BLOCK_WEIGHT * loop.body().size() + OUTLINED_WEIGHT * (int) outlined;
        int most = Math.min(MOST_TRIPS, LARGEST_RESULT / size);
        int trips = countTrips(kernel, loop, walksTable(entry, loop) ? TABLE_FACTOR * most : most);
        if (trips >= 0) {
          unroll(kernel, loop, trips);
          entry.remark(loop.test().site(), "unrolled all " + trips + " trips");
          changed = true;
        }
      }
      if (changed) {
        ControlFlowSimplification.run(kernel);
        DeadCodeElimination.run(kernel);
      }
    }
  }

  /** Whether a variable of the loop is the index into a table whose contents are expected. */
  private static boolean walksTable(KernelEntry entry, WhileLoop loop) {
    for (Expectation table : entry.preconditions().expectations()) {
      for (Value value : table.contents().isPresent() ? loop.instructions() : List.<Value>of()) {
        if (value.is(Op.ELEMENT)
            && table.parameter().equals(Aliasing.parameterOf(value))
            && loop.header().parameters().contains(value.operand(1))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Folds trip after trip into a block that is thrown away. Negative if there are too many. */
  private static int countTrips(IrKernel kernel, WhileLoop loop, int most) {
    Builder scratch = new Builder(kernel);
    scratch.enter(kernel.newBlock());
    List<Value> arguments = loop.loop().preheader().jumpArguments();
    for (int trips = 0; trips <= most; trips++) {
      Copier copier = new Copier(scratch);
      copier.bind(loop.header().parameters(), arguments);
      copier.copy(loop.header().body());
      Value condition = copier.get(loop.test().condition());
      if (!condition.isConstant() || condition.isConstant(1) != loop.staysIf()) {
        return condition.isConstant() ? trips : -1;
      }
      for (BasicBlock block : loop.body()) {
        // New in each trip, or they would seem equal to what the trip before has passed on.
        copier.bind(block.parameters(), kernel.newBlockLike(block).parameters());
        copier.copy(block.body());
      }
      arguments = copier.get(loop.latch().jumpArguments());
    }
    return -1;
  }

  /**
   * The header stays, for the last test, so that what follows the loop can still use its values.
   */
  private static void unroll(IrKernel kernel, WhileLoop loop, int trips) {
    Builder out = new Builder(kernel);
    out.enter(loop.loop().preheader());
    List<Value> arguments = List.copyOf(out.block().jumpArguments());
    for (int trip = 0; trip < trips; trip++) {
      BasicBlock next = kernel.newBlockLike(loop.header());
      Copier copier = new Copier(out);
      copier.bind(loop.header().parameters(), arguments);
      copier.redirect(loop.header(), next);
      copier.copy(loop.header().body());
      copier.copyRegion(loop.body());
      arguments = copier.get(loop.latch().jumpArguments());
      out.enter(next);
    }
    out.jump(loop.header(), arguments);
    loop.header().exitBy(new Exit.Jump(loop.exit(), List.of()));
  }
}
