package dev.jptx.ir.analysis;

import dev.jptx.ir.Block;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Kernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Parameter;
import dev.jptx.ir.Special;
import dev.jptx.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a kernel can do, as far as its launch must know.
 *
 * @param used the leaves of its parameters that it reads at all
 * @param loaded the arrays whose elements it can read
 * @param stored the arrays whose elements it can write
 * @param axes those along which its threads can tell themselves apart
 */
public record Usage(
    Set<Parameter> used,
    Set<Parameter> loaded,
    Set<Parameter> stored,
    Set<Special.Axis> axes,
    boolean faults,
    boolean prints) {
  public static Usage of(Kernel kernel) {
    Map<Op, List<Value>> byOp = new HashMap<>();
    Map<Value, List<Value>> incoming = new HashMap<>();
    for (Block block : new ControlFlow(kernel).blocks()) {
      block
          .body()
          .forEach(value -> byOp.computeIfAbsent(value.op(), op -> new ArrayList<>()).add(value));
      if (block.exit() instanceof Exit.Jump jump) {
        List<Value> parameters = jump.target().parameters();
        for (int i = 0; i < parameters.size(); i++) {
          incoming
              .computeIfAbsent(parameters.get(i), value -> new ArrayList<>())
              .add(jump.argument(i));
        }
      }
    }
    Set<Parameter> used = new HashSet<>();
    byOp.getOrDefault(Op.ARGUMENT, List.of())
        .forEach(value -> used.add(((Parameter.Part) value.aux()).parameter()));
    Set<Special.Axis> axes = EnumSet.of(Special.Axis.X);
    byOp.getOrDefault(Op.SPECIAL, List.of())
        .forEach(value -> axes.add(((Special) value.aux()).axis()));
    return new Usage(
        used,
        arraysBehind(byOp.getOrDefault(Op.LOAD, List.of()), incoming),
        arraysBehind(byOp.getOrDefault(Op.STORE, List.of()), incoming),
        axes,
        byOp.containsKey(Op.CHECK),
        byOp.containsKey(Op.PRINT));
  }

  private static Set<Parameter> arraysBehind(
      List<Value> accesses, Map<Value, List<Value>> incoming) {
    Set<Parameter> arrays = new HashSet<>();
    Set<Value> seen = new HashSet<>();
    Deque<Value> pending = new ArrayDeque<>();
    accesses.forEach(access -> pending.add(access.operand(0)));
    while (!pending.isEmpty()) {
      Value value = pending.pop();
      if (value.type().isAddress() && seen.add(value)) {
        if (value.aux() instanceof Parameter.Part part) {
          arrays.add(part.parameter());
        }
        pending.addAll(incoming.getOrDefault(value, value.operands()));
      }
    }
    return arrays;
  }
}
