package dev.jptx.ir.analysis;

import dev.jptx.ir.BasicBlock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where the paths from a block meet again, in a subgraph. The algorithm is {@link Dominators}'. */
public final class PostDominators {
  /** Number 0 stands for the end of all paths; the others are in postorder from it, reversed. */
  private final List<@Nullable BasicBlock> order = new ArrayList<>();

  private final Map<BasicBlock, Integer> numbers = new HashMap<>();
  private final int[] parents;

  /** The blocks are in reverse postorder. A loop that has no way out ends at its latch. */
  public PostDominators(
      List<BasicBlock> blocks, Function<BasicBlock, List<BasicBlock>> successors) {
    Map<BasicBlock, List<BasicBlock>> predecessors = new HashMap<>();
    blocks.forEach(block -> predecessors.put(block, new ArrayList<>()));
    blocks.forEach(
        block ->
            successors
                .apply(block)
                .forEach(next -> predecessors.getOrDefault(next, new ArrayList<>()).add(block)));

    Set<BasicBlock> ends =
        new LinkedHashSet<>(
            blocks.stream().filter(block -> successors.apply(block).isEmpty()).toList());
    List<BasicBlock> postorder = new ArrayList<>();
    ends.forEach(end -> walkBack(end, predecessors, postorder));
    while (!predecessors.isEmpty()) {
      BasicBlock latch = latchOfEndlessLoop(blocks, new HashMap<>(predecessors), successors);
      ends.add(latch);
      walkBack(latch, predecessors, postorder);
    }
    order.add(null);
    for (int i = postorder.size() - 1; i >= 0; i--) {
      numbers.put(postorder.get(i), order.size());
      order.add(postorder.get(i));
    }

    parents = new int[order.size()];
    Arrays.fill(parents, 1, parents.length, -1);
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int i = postorder.size() - 1; i >= 0; i--) {
        BasicBlock block = postorder.get(i);
        int parent = ends.contains(block) ? 0 : meet(successors.apply(block));
        changed |= parents[numberOf(block)] != parent;
        parents[numberOf(block)] = parent;
      }
    }
  }

  /**
   * Of the blocks in the map, which reach no end. Kosaraju's algorithm finds last a strongly
   * connected component that has no way out, and enters it at its header.
   */
  private static BasicBlock latchOfEndlessLoop(
      List<BasicBlock> blocks,
      Map<BasicBlock, List<BasicBlock>> predecessors,
      Function<BasicBlock, List<BasicBlock>> successors) {
    List<BasicBlock> component = new ArrayList<>();
    for (BasicBlock block : blocks) {
      if (predecessors.containsKey(block)) {
        component.clear();
        walkBack(block, predecessors, component);
      }
    }
    BasicBlock header = component.get(component.size() - 1);
    return component.stream()
        .filter(block -> successors.apply(block).contains(header))
        .findFirst()
        .orElse(header);
  }

  /** Takes the blocks that it visits out of the map. */
  private static void walkBack(
      BasicBlock start,
      Map<BasicBlock, List<BasicBlock>> predecessors,
      List<BasicBlock> postorder) {
    record Visit(BasicBlock block, Iterator<BasicBlock> rest) {}
    Deque<Visit> path = new ArrayDeque<>();
    for (BasicBlock next = start; next != null || !path.isEmpty(); ) {
      List<BasicBlock> before = predecessors.remove(next);
      if (next != null && before != null) {
        path.push(new Visit(next, before.iterator()));
      }
      while (!path.isEmpty() && !path.element().rest.hasNext()) {
        postorder.add(path.pop().block);
      }
      next = path.isEmpty() ? null : path.element().rest.next();
    }
  }

  private int meet(List<BasicBlock> successors) {
    int common = -1;
    for (BasicBlock successor : successors) {
      int other = numberOf(successor);
      if (parents[other] >= 0) {
        common = common < 0 ? other : Dominators.commonAncestor(parents, common, other);
      }
    }
    return common;
  }

  private int numberOf(BasicBlock block) {
    return numbers.getOrDefault(block, 0);
  }

  /** Null if the paths do not meet again. */
  public @Nullable BasicBlock meetingPoint(BasicBlock block) {
    return order.get(parents[numberOf(block)]);
  }
}
