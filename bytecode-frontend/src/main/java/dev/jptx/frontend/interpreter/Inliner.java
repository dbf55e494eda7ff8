package dev.jptx.frontend.interpreter;

import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.calls.Calls;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.MethodGraph;
import dev.jptx.frontend.machine.InlinedCall;
import dev.jptx.frontend.machine.Linker;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.objects.ClassInitialization;
import dev.jptx.frontend.recursion.RecursiveCall;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.analysis.ControlFlow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Starts the interpreter on each method that a call resolves to, unless that would never end. */
final class Inliner implements Linker {
  /** The last one goes on while the machine is in a subroutine. */
  private final List<RecursiveCall> recursions = new ArrayList<>();

  final LargeCalls largeCalls = new LargeCalls();

  @Override
  public AbstractValue invoke(Machine machine, MethodCall call, List<AbstractValue> operands) {
    return Calls.invoke(machine, call, operands);
  }

  @Override
  public AbstractValue invokeAs(
      Machine machine, String className, MethodCall call, List<AbstractValue> operands) {
    return Calls.invokeAs(machine, className, call, operands);
  }

  @Override
  public AbstractValue inline(Machine machine, Method called, List<AbstractValue> operands) {
    Method method = machine.knowledge().asLoops.getOrDefault(called, called);
    if (method.has(ACC_NATIVE)) {
      throw machine.refusal(Problem.NATIVE_METHOD, method.toString());
    }
    // The JDK locks only the object at hand, which belongs to this thread.
    if (method.has(ACC_SYNCHRONIZED) && !Jdk.owns(method.owner())) {
      machine.report(machine.finding(Problem.SYNCHRONIZED));
    }
    if (method.has(ACC_STATIC)) {
      ClassInitialization.trigger(machine, method.owner());
    }
    if (!machine.knowledge().needsStack(method)) {
      return interpret(machine, method, operands);
    }
    if (machine.stack().isInSubroutine()) {
      return recursions.get(recursions.size() - 1).call(method, operands);
    }
    RecursiveCall outermost =
        new RecursiveCall(machine, (callee, arguments) -> interpret(machine, callee, arguments));
    recursions.add(outermost);
    return outermost.start(method, operands);
  }

  /** Comes last, for a kernel that has no errors. */
  void lowerRecursions(IrKernel kernel) {
    if (!recursions.isEmpty()) {
      Set<BasicBlock> blocks = new HashSet<>(new ControlFlow(kernel).blocks());
      recursions.forEach(recursion -> recursion.lower(blocks));
    }
  }

  private AbstractValue interpret(Machine machine, Method method, List<AbstractValue> operands) {
    InlinedCall call = new InlinedCall(machine, method, operands);
    Activation activation;
    try {
      activation = new Activation(machine, call);
    } catch (MethodGraph.Unsupported e) {
      throw machine.refusal(Problem.UNSUPPORTED_BYTECODE, e.getMessage() + " in " + method);
    }
    Recursion.check(machine, call);
    try {
      return activation.run(operands);
    } finally {
      if (machine.knowledge().prunesBranches) {
        largeCalls.note(machine, call);
      }
    }
  }
}
