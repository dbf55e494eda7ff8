package dev.jptx.ir.passes;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Edits a block's parameters together with the arguments that jumps pass to them. */
public final class BlockParameters {
  private BlockParameters() {}

  /** What each predecessor passes to one parameter. */
  public static List<Value> sources(BasicBlock block, int index, ControlFlow flow) {
    List<Value> sources = new ArrayList<>();
    for (BasicBlock predecessor : flow.predecessors(block)) {
      sources.add(((Exit.Jump) predecessor.exit()).argument(index));
    }
    return sources;
  }

  /**
   * Replaces a parameter by code that is emitted at the top of its block. The builder stays there.
   */
  public static void redefine(
      Builder out,
      BasicBlock block,
      ControlFlow flow,
      Value parameter,
      Supplier<Value> definition) {
    List<Value> body = List.copyOf(block.body());
    block.body().clear();
    out.enter(block);
    parameter.replaceWith(definition.get());
    block.body().addAll(body);
    removeIf(block, flow, parameter::equals);
  }

  /** Returns whether it removed any. */
  public static boolean removeIf(BasicBlock block, ControlFlow flow, Predicate<Value> unwanted) {
    List<Value> parameters = block.parameters();
    if (parameters.isEmpty() || parameters.stream().noneMatch(unwanted)) {
      return false;
    }
    for (BasicBlock predecessor : flow.predecessors(block)) {
      List<Value> arguments = predecessor.jumpArguments();
      List<Value> kept = new ArrayList<>();
      for (int i = 0; i < parameters.size(); i++) {
        if (!unwanted.test(parameters.get(i))) {
          kept.add(arguments.get(i));
        }
      }
      predecessor.exitBy(new Exit.Jump(block, kept));
    }
    return parameters.removeIf(unwanted);
  }
}
