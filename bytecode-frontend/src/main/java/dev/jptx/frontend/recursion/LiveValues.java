package dev.jptx.frontend.recursion;

import dev.jptx.frontend.recursion.Subroutine.Body;
import dev.jptx.frontend.recursion.Subroutine.Call;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.passes.BlockParameters;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Which of a subroutine's own values are live where each block starts. The optimizer cannot shrink
 * a frame, so dead code and parameters that have one source are removed first.
 */
final class LiveValues {
  private final ControlFlow flow;
  private final Map<BasicBlock, Call> calls = new HashMap<>();

  /** The blocks whose parameters get their values from jumps, and can be removed. */
  private final List<BasicBlock> joins;

  private final Map<BasicBlock, Set<Value>> live = new HashMap<>();

  LiveValues(Body body, ControlFlow flow) {
    this.flow = flow;
    Set<BasicBlock> fixed = new HashSet<>(List.of(body.entry(), body.exit()));
    for (Call call : body.calls()) {
      calls.put(call.block(), call);
      fixed.add(call.continuation());
    }
    joins = flow.blocks().stream().filter(block -> !fixed.contains(block)).toList();
    removeTrivialParameters();
    removeDeadCode(body);
    propagate();
  }

  /** In the order of their ids. */
  Set<Value> into(BasicBlock block) {
    return live.getOrDefault(block, Set.of());
  }

  private void removeTrivialParameters() {
    for (boolean removed = true; removed; ) {
      removed = false;
      for (BasicBlock block : joins) {
        for (int i = 0; i < block.parameters().size(); i++) {
          Value parameter = block.parameters().get(i);
          Set<Value> sources = new HashSet<>(BlockParameters.sources(block, i, flow));
          sources.remove(parameter);
          if (sources.size() == 1) {
            parameter.replaceWith(sources.iterator().next());
          }
        }
        removed |= BlockParameters.removeIf(block, flow, value -> value.current() != value);
      }
    }
  }

  private void removeDeadCode(Body body) {
    Map<Value, List<Value>> sources = new HashMap<>();
    for (BasicBlock block : joins) {
      for (int i = 0; i < block.parameters().size(); i++) {
        sources.put(block.parameters().get(i), BlockParameters.sources(block, i, flow));
      }
    }
    Deque<Value> pending = new ArrayDeque<>();
    for (BasicBlock block : flow.blocks()) {
      block.body().stream().filter(v -> !v.op().isRemovableWhenUnused()).forEach(pending::add);
      if (calls.containsKey(block)
          || !(block.exit() instanceof Exit.Jump jump && jump.target() != body.exit())) {
        pending.addAll(usedAtEnd(block));
      }
    }
    Set<Value> needed = new HashSet<>();
    while (!pending.isEmpty()) {
      Value value = pending.pop();
      if (needed.add(value)) {
        pending.addAll(sources.getOrDefault(value, value.operands()));
      }
    }
    flow.blocks().forEach(block -> block.body().retainAll(needed));
    joins.forEach(block -> BlockParameters.removeIf(block, flow, value -> !needed.contains(value)));
  }

  private List<Value> usedAtEnd(BasicBlock block) {
    Call call = calls.get(block);
    if (call == null) {
      return block.exit().operands();
    }
    List<Value> used = new ArrayList<>(call.arguments());
    used.add(call.frame());
    used.replaceAll(Value::current);
    return used;
  }

  private void propagate() {
    List<BasicBlock> blocks = flow.blocks();
    Set<Value> own = new HashSet<>();
    for (BasicBlock block : blocks) {
      own.addAll(block.parameters());
      own.addAll(block.body());
    }
    for (boolean grew = true; grew; ) {
      grew = false;
      for (int i = blocks.size() - 1; i >= 0; i--) {
        BasicBlock block = blocks.get(i);
        Set<Value> used = new TreeSet<>(Comparator.comparingInt(Value::id));
        block.exit().successors().forEach(next -> used.addAll(into(next)));
        used.addAll(usedAtEnd(block));
        block.body().forEach(value -> used.addAll(value.operands()));
        block.body().forEach(used::remove);
        block.parameters().forEach(used::remove);
        used.retainAll(own);
        grew |= used.size() > into(block).size();
        live.put(block, used);
      }
    }
  }
}
