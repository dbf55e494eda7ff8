package dev.jptx.frontend.interpreter;

import static org.objectweb.asm.Opcodes.ACC_STATIC;

import dev.jptx.frontend.classfile.BytecodeBlock;
import dev.jptx.frontend.classfile.BytecodeBlock.Instruction;
import dev.jptx.frontend.classfile.BytecodeRegion;
import dev.jptx.frontend.classfile.Bytecodes;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.ExceptionHandler;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Loop;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.MethodGraph;
import dev.jptx.frontend.machine.Exceptions;
import dev.jptx.frontend.machine.InlinedCall;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Machine.Path;
import dev.jptx.frontend.machine.Position;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.ir.Site;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** One inlined call: walks the method's blocks in reverse postorder. */
final class Activation {
  private final Machine machine;
  private final Method method;
  private final MethodGraph graph;
  private final Position call;
  private final InlinedCall inlined;

  /** Whether a caller might catch what this method throws. */
  private final boolean isGuarded;

  private Site site = Site.UNKNOWN;

  Activation(Machine machine, InlinedCall inlined) {
    this.machine = machine;
    this.inlined = inlined;
    this.method = inlined.method();
    this.graph = method.graph();
    this.call = inlined.position();
    this.isGuarded =
        machine.calls().stream()
            .flatMap(caller -> caller.handlers().stream())
            .anyMatch(handler -> !handler.onlyCleansUp());
  }

  Position call() {
    return call;
  }

  /** Interprets the method, and goes on where its returns meet. */
  AbstractValue run(List<AbstractValue> arguments) {
    enter(arguments);
    Edges edges = new Edges();
    send(graph.entry(), edges);
    List<InlinedCall> active = machine.calls();
    machine.budget().checkDepth(active.size());
    active.add(inlined);
    try {
      for (BytecodeRegion region : graph.regions()) {
        interpret(region, edges);
      }
    } finally {
      active.remove(inlined); // absent if the budget ran out in a subroutine
      machine.moveTo(call);
    }
    List<Path> returns = edges.take(graph.exit());
    if (returns.isEmpty()) {
      machine.out().enter(machine.out().kernel().newBlock()); // the last block has its exit
    }
    machine.join(returns);
    return machine.state().pop();
  }

  private void enter(List<AbstractValue> arguments) {
    List<String> types = Descriptors.parameters(method.descriptor());
    if (!method.has(ACC_STATIC)) {
      types.add(0, Descriptors.OBJECT);
    }
    machine.state().call(method.node().maxLocals);
    for (int i = 0, local = 0; i < types.size(); local += Descriptors.slots(types.get(i++))) {
      machine.state().setLocal(local, arguments.get(i));
    }
  }

  void interpret(BytecodeRegion region, Edges edges) {
    BytecodeBlock first = region instanceof Loop loop ? loop.header() : (BytecodeBlock) region;
    List<Path> paths = edges.take(first);
    if (paths.isEmpty()) {
      return;
    }
    moveTo(first.instructions().get(0), first);
    machine.join(paths);
    if (region instanceof Loop loop) {
      int around = inlined.loops();
      inlined.setLoops(around + 1);
      new LoopTranslation(machine, this, loop).run().passOnTo(edges);
      inlined.setLoops(around);
      return;
    }
    if (first.isHandler()) {
      Exceptions.arrive(machine, inlined, first);
    }
    int mark = machine.journal().mark();
    inlined.setHandlers(first.handlers());
    machine.follow(() -> execute(first, edges));
    if (!first.handlers().isEmpty()) {
      for (Journal.Thrown thrown : machine.journal().since(mark, Journal.Thrown.class)) {
        if (thrown.catcher() == inlined) {
          edges.sendUncounted(thrown.handler(), thrown.path());
        }
      }
    }
  }

  private void execute(BytecodeBlock block, Edges edges) {
    machine.budget().spend(block.instructions().size());
    for (Instruction instruction : block.instructions()) {
      moveTo(instruction, block);
      int opcode = instruction.node().getOpcode();
      if (Bytecodes.isReturn(opcode)) {
        AbstractValue result = opcode == Opcodes.RETURN ? machine.nothing() : machine.state().pop();
        machine.state().returnTo(inlined.depth() - 1);
        machine.state().push(result, 1);
        edges.send(graph.exit(), machine.path());
        return;
      }
      if (Bytecodes.endsBlock(instruction.node())) {
        new Jumps(machine, graph, target -> send(target, edges)).execute(instruction.node(), block);
        return;
      }
      Instructions.execute(machine, instruction.node());
    }
    send(block.next(), edges);
  }

  private void send(BytecodeBlock target, Edges edges) {
    machine.state().keepOnlyNeededBy(target);
    edges.send(target, machine.path());
  }

  /** Whether it is certain to throw, with no handler that could recover or needs the class. */
  private boolean endsTheLaunch(BytecodeBlock block) {
    return (call.onThrowPath() || (block.alwaysThrows() && !isGuarded))
        && block.handlers().stream().noneMatch(ExceptionHandler::isSelective);
  }

  private void moveTo(Instruction instruction, BytecodeBlock block) {
    boolean onThrowPath = endsTheLaunch(block);
    if (Library.isOpaque(method.owner())) {
      // In errors and stack traces, it counts as the line that called it.
      machine.moveTo(
          new Position(call.site(), call.instruction(), call.caller(), onThrowPath, true));
      return;
    }
    boolean isKernel = call.instruction() == null;
    if (site.line() != instruction.line() || site.method().isEmpty()) {
      String owner = Descriptors.binaryName(method.owner());
      Site caller = isKernel ? null : call.site();
      site = new Site(owner, method.name(), method.sourceFile(), instruction.line(), caller);
    }
    machine.moveTo(
        new Position(site, instruction.node(), isKernel ? null : call, onThrowPath, false));
  }
}
