package dev.jptx.ir.analysis;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A kernel's reachable blocks and their predecessors. Stale once an exit's targets change. */
public final class ControlFlow {
  private final List<BasicBlock> blocks = new ArrayList<>();
  private final int[] positions;
  private final List<List<BasicBlock>> predecessors = new ArrayList<>();

  private boolean hasLoops;
  private @Nullable Dominators dominators;

  /** The kernel's present flow, which is computed only if an edge has changed. */
  public static ControlFlow of(IrKernel kernel) {
    return kernel.edgeAnalysis(ControlFlow.class, ControlFlow::new);
  }

  public ControlFlow(IrKernel kernel) {
    this(kernel, kernel.entry());
  }

  /** Of the blocks that one of them reaches. */
  public ControlFlow(IrKernel kernel, BasicBlock start) {
    positions = new int[kernel.blockCount()];
    orderBlocks(kernel, start);
    for (int i = 0; i < blocks.size(); i++) {
      positions[blocks.get(i).id()] = i;
      predecessors.add(new ArrayList<>(2));
    }
    for (BasicBlock block : blocks) {
      for (BasicBlock successor : block.exit().successors()) {
        predecessors(successor).add(block);
        hasLoops |= isBackEdge(block, successor);
      }
    }
  }

  private void orderBlocks(IrKernel kernel, BasicBlock start) {
    int[] visits = new int[kernel.blockCount()];
    Deque<BasicBlock> path = new ArrayDeque<>(List.of(start));
    while (!path.isEmpty()) {
      BasicBlock block = path.element();
      List<BasicBlock> successors = block.exit().successors();
      int visit = visits[block.id()]++;
      if (visit == successors.size()) {
        blocks.add(path.pop());
        continue;
      }
      // The older block is visited last, so that it comes first: mostly the source's order.
      boolean swap = successors.size() == 2 && successors.get(0).id() < successors.get(1).id();
      BasicBlock next = successors.get(swap ? 1 - visit : visit);
      if (visits[next.id()] == 0) {
        path.push(next);
      }
    }
    Collections.reverse(blocks);
  }

  public Dominators dominators() {
    if (dominators == null) {
      dominators = new Dominators(this);
    }
    return dominators;
  }

  /** In reverse postorder: a block comes after its predecessors, except along back edges. */
  public List<BasicBlock> blocks() {
    return blocks;
  }

  /** The block's index in {@link #blocks}. */
  public int position(BasicBlock block) {
    return positions[block.id()];
  }

  /** In the order of {@link #blocks}, so a loop header's first is the one outside the loop. */
  public List<BasicBlock> predecessors(BasicBlock block) {
    return predecessors.get(position(block));
  }

  /** What each of the block's predecessors passes to a parameter of it, in their order. */
  public List<Value> incoming(BasicBlock block, Value parameter) {
    int index = block.parameters().indexOf(parameter);
    List<Value> passed = new ArrayList<>(2);
    for (BasicBlock from : predecessors(block)) {
      passed.add(from.jumpArguments().get(index));
    }
    return passed;
  }

  /** The blocks, and all that the edges lead to from them. */
  static Set<BasicBlock> closure(
      Collection<BasicBlock> start, Function<BasicBlock, List<BasicBlock>> edges) {
    Set<BasicBlock> reached = new HashSet<>();
    Deque<BasicBlock> pending = new ArrayDeque<>(start);
    while (!pending.isEmpty()) {
      BasicBlock block = pending.pop();
      if (reached.add(block)) {
        pending.addAll(edges.apply(block));
      }
    }
    return reached;
  }

  public boolean hasInstruction(Predicate<Value> kind) {
    for (BasicBlock block : blocks) {
      for (Value value : block.body()) {
        if (kind.test(value)) {
          return true;
        }
      }
    }
    return false;
  }

  public boolean hasLoops() {
    return hasLoops;
  }

  public boolean isBackEdge(BasicBlock from, BasicBlock to) {
    return position(from) >= position(to);
  }

  public boolean isLoopHeader(BasicBlock block) {
    List<BasicBlock> all = predecessors(block);
    return !all.isEmpty() && isBackEdge(all.get(all.size() - 1), block);
  }
}
