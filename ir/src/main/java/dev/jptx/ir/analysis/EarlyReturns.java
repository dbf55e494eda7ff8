package dev.jptx.ir.analysis;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Which barriers and warp operations some threads may miss because they have returned. Threads that
 * have failed are not counted, since their launch has no result.
 */
public final class EarlyReturns {
  private final ControlFlow flow;
  private final Divergence divergence;
  private final Set<BasicBlock> afterReturns;

  public EarlyReturns(IrKernel kernel) {
    this(kernel, new Divergence(kernel));
  }

  /** Among the threads that the divergence is about. */
  public EarlyReturns(IrKernel kernel, Divergence divergence) {
    flow = ControlFlow.of(kernel);
    this.divergence = divergence;
    Set<BasicBlock> cooperating =
        leadingTo(block -> block.body().stream().anyMatch(value -> value.op().isConvergent()));
    Set<BasicBlock> returning =
        leadingTo(block -> block.exit().successors().isEmpty() && !block.endsInFault());
    List<BasicBlock> remaining = new ArrayList<>();
    for (BasicBlock block : flow.blocks()) {
      if (cooperating.contains(block)
          && block.exit() instanceof Exit.Branch branch
          && (divergence.differs(branch.condition()) || divergence.skippedAt(block).isPresent())
          && branch.successors().stream()
              .anyMatch(next -> returning.contains(next) && !cooperating.contains(next))) {
        // Threads on another side of an earlier branch go on without them too.
        remaining.addAll(divergence.skippedAt(block).orElse(branch).successors());
      }
    }
    afterReturns = ControlFlow.closure(remaining, block -> block.exit().successors());
  }

  /** Whether some threads may have returned while others run this block. */
  public boolean mayPrecede(BasicBlock block) {
    return afterReturns.contains(block);
  }

  /** Whether all threads that have not failed run this block together. */
  public boolean allThreadsReach(BasicBlock block) {
    return !mayPrecede(block) && divergence.skippedAt(block).isEmpty();
  }

  private Set<BasicBlock> leadingTo(Predicate<BasicBlock> target) {
    return ControlFlow.closure(flow.blocks().stream().filter(target).toList(), flow::predecessors);
  }
}
