package dev.jptx.ir.analysis;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Loops.Loop;
import java.util.ArrayList;
import java.util.List;

/**
 * A loop as {@code while} and {@code for} make it: one latch, and a test in the header that is the
 * only way out, except to return.
 *
 * @param body its blocks after the header, in reverse postorder, with those that only return
 */
public record WhileLoop(
    Loop loop, Exit.Branch test, boolean staysIf, List<BasicBlock> body, BasicBlock latch) {
  /** The innermost loops of that shape. */
  public static List<WhileLoop> findAll(Loops loops, Dominators dominators) {
    return findAll(loops, dominators, 0);
  }

  /** Those of that shape and {@linkplain Loop#height height}. */
  public static List<WhileLoop> findAll(Loops loops, Dominators dominators, int height) {
    List<WhileLoop> found = new ArrayList<>();
    ControlFlow flow = dominators.flow();
    for (BasicBlock header : flow.blocks()) {
      Loop loop = loops.around(header);
      if (loop == null
          || loop.header() != header
          || loop.height() != height
          || flow.predecessors(header).size() != 2
          || !(header.exit() instanceof Exit.Branch test)) {
        continue;
      }
      boolean staysIf = loops.contains(loop, test.ifTrue());
      List<BasicBlock> body = dominators.subtree(test.target(staysIf));
      if (!loops.contains(loop, test.target(!staysIf))
          && (height > 0
              || (body.stream().noneMatch(flow::isLoopHeader)
                  && body.stream().noneMatch(WhileLoop::allocates)))
          && body.stream()
              .flatMap(block -> block.exit().successors().stream())
              .allMatch(
                  next ->
                      next == header
                          || dominators.dominates(body.get(0), next)
                          || next.onlyReturns())) {
        found.add(new WhileLoop(loop, test, staysIf, body, flow.predecessors(header).get(1)));
      }
    }
    return found;
  }

  /** A copy of such a block would take memory of its own. */
  public static boolean allocates(BasicBlock block) {
    return block.body().stream().anyMatch(value -> value.is(Op.STACK));
  }

  public BasicBlock header() {
    return loop.header();
  }

  /** Unlike {@link Loops#defines}, it counts the blocks of the body that leave the loop. */
  public boolean defines(Loops loops, Value value) {
    return loops.defines(loop, value)
        || body.stream().anyMatch(block -> block == loops.homeOf(value));
  }

  public BasicBlock exit() {
    return test.target(!staysIf);
  }

  /**
   * Roughly how many machine instructions a trip takes. Most checks will go, or be tested together.
   */
  public int cost() {
    return instructions().stream()
        .filter(value -> !value.is(Op.CHECK) && value.type() != Type.BOOL)
        .mapToInt(value -> value.op().cost())
        .sum();
  }

  /** The header's instructions and the body's. */
  public List<Value> instructions() {
    List<Value> all = new ArrayList<>(header().body());
    body.forEach(block -> all.addAll(block.body()));
    return all;
  }
}
