package dev.jptx.frontend.interpreter;

import dev.jptx.frontend.KernelSpec.ParameterSpec;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.machine.Checks;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.ir.Builder;
import dev.jptx.ir.GpuTarget;
import dev.jptx.ir.Inline;
import dev.jptx.ir.Op;
import dev.jptx.ir.Site;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Calls the kernel's method. Where a parameter has to be a constant, it does so once for each of
 * the parameter's values, and the entry for a value later keeps only its own copy.
 */
final class KernelCall {
  /** Has no code. It raises the target, and keeps the optimizer from regrouping the threads. */
  private static final Inline IN_CLUSTERS =
      new Inline(
          "",
          List.of(),
          0,
          Inline.Access.NONE,
          Inline.Lanes.ONE,
          GpuTarget.from(90),
          0,
          "@Kernel(cluster)");

  private KernelCall() {}

  static void run(Machine machine, Method kernel) {
    if (machine.spec().resources().hasClusters()) {
      machine.out().emit(Op.PTX, IN_CLUSTERS, List.of());
    }
    List<AbstractValue> arguments = ParameterBinding.of(machine, kernel);
    List<Integer> constants = machine.spec().constants().stream().sorted().toList();
    for (int index : constants) {
      String owner = kernel.owner().replace('/', '.');
      machine.out().at(new Site(owner, kernel.name(), kernel.sourceFile(), 0, null));
      requireListed(
          machine, machine.spec().parameters().get(index), machine.value(arguments.get(index)));
    }
    split(machine, kernel, arguments, constants, 0);
  }

  private static void requireListed(Machine machine, ParameterSpec parameter, Value value) {
    Builder out = machine.out();
    Value isListed = out.truth(false);
    for (int listed : parameter.specialized()) {
      isListed = out.emit(Op.OR, isListed, out.emit(Op.EQ, value, listed));
    }
    String why =
        ", but the kernel needs it as a constant, and @Specialize lists only "
            + parameter.specialized();
    Checks.require(
        machine,
        isListed,
        "java/lang/IllegalArgumentException",
        () ->
            Expression.join(
                List.of(
                    Expression.text(parameter.name() + " is "),
                    Expression.number(value),
                    Expression.text(why))));
  }

  /** The first of the parameters has been tested against its values before {@code next}. */
  private static void split(
      Machine machine, Method kernel, List<AbstractValue> arguments, List<Integer> open, int next) {
    if (open.isEmpty()) {
      machine.inline(kernel, arguments);
      return;
    }
    int index = open.get(0);
    List<Integer> values = machine.spec().parameters().get(index).specialized();
    List<AbstractValue> bound = new ArrayList<>(arguments);
    bound.set(index, machine.i32(values.get(next)));
    Builder out = machine.out();
    machine.branch(
        next == values.size() - 1
            ? out.truth(true)
            : out.emit(Op.EQ, machine.value(arguments.get(index)), values.get(next)),
        () -> split(machine, kernel, bound, open.subList(1, open.size()), 0),
        () -> split(machine, kernel, arguments, open, next + 1));
  }
}
