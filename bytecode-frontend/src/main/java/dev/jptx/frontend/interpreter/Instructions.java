package dev.jptx.frontend.interpreter;

import static org.objectweb.asm.Opcodes.*;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.arrays.ArrayAccess;
import dev.jptx.frontend.arrays.LocalArrays;
import dev.jptx.frontend.calls.Bootstraps;
import dev.jptx.frontend.calls.FloatFunctions;
import dev.jptx.frontend.classfile.Bytecodes;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.host.Omissions;
import dev.jptx.frontend.machine.Arithmetic;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.LiveState;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Refusal;
import dev.jptx.frontend.objects.Identity;
import dev.jptx.frontend.objects.Instances;
import dev.jptx.frontend.objects.JdkStatics;
import dev.jptx.frontend.objects.PoolConstants;
import dev.jptx.frontend.objects.Statics;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.ir.Op;
import java.util.List;
import java.util.function.Function;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Pops each instruction's operands, calls the class that implements it, and pushes its result. */
final class Instructions {
  private final Machine machine;
  private final LiveState state;

  private Instructions(Machine machine) {
    this.machine = machine;
    this.state = machine.state();
  }

  /** Runs an instruction that does not end its block. */
  static void execute(Machine machine, AbstractInsnNode node) {
    Instructions instructions = new Instructions(machine);
    if (node instanceof VarInsnNode local) {
      instructions.local(local);
    } else if (node instanceof IincInsnNode increment) {
      instructions.increment(increment);
    } else if (node instanceof FieldInsnNode field) {
      instructions.field(field);
    } else if (node instanceof MethodInsnNode call) {
      int receivers = call.getOpcode() == INVOKESTATIC ? 0 : 1;
      Function<List<AbstractValue>, AbstractValue> meaning =
          x -> FloatFunctions.invoke(machine, call, x);
      instructions.invoke(
          call.desc,
          receivers,
          Omissions.onlyReads(call) ? meaning : instructions.writing(meaning));
    } else if (node instanceof InvokeDynamicInsnNode site) {
      instructions.invoke(site.desc, 0, x -> Bootstraps.link(machine, site, x));
    } else if (node instanceof TypeInsnNode typed) {
      instructions.typed(typed.getOpcode(), Descriptors.of(typed.desc));
    } else {
      instructions.other(node);
    }
  }

  /** The operands stay on the stack meanwhile, so that merges keep the objects among them. */
  private void apply(
      int operandCount, int resultSlots, Function<List<AbstractValue>, AbstractValue> meaning) {
    int top = state.height();
    List<AbstractValue> operands = state.pop(operandCount);
    int base = state.height();
    state.setHeight(top);
    AbstractValue result = machine.attempt(() -> meaning.apply(operands));

    state.setHeight(base);
    if (resultSlots > 0) {
      state.push(result, resultSlots);
    }
  }

  /** For a store or a call, which has effects that a refusal must not lose silently. */
  private Function<List<AbstractValue>, AbstractValue> writing(
      Function<List<AbstractValue>, AbstractValue> meaning) {
    return operands -> {
      try {
        return meaning.apply(operands);
      } catch (Refusal refusal) {
        Omissions.noteLostEffects(machine, operands, refusal.finding());
        throw refusal;
      }
    };
  }

  private void local(VarInsnNode node) {
    if (Bytecodes.isStore(node)) {
      state.setLocal(node.var, state.pop());
    } else {
      state.push(
          state.local(node.var), node.getOpcode() == LLOAD || node.getOpcode() == DLOAD ? 2 : 1);
    }
  }

  private void increment(IincInsnNode node) {
    AbstractValue old = state.local(node.var);
    state.setLocal(
        node.var,
        machine.attempt(
            () -> new Scalar(machine.out().emit(Op.ADD, machine.value(old), node.incr))));
  }

  private void field(FieldInsnNode node) {
    int slots = Descriptors.slots(node.desc);
    switch (node.getOpcode()) {
      case GETFIELD -> apply(1, slots, x -> Instances.get(machine, x.get(0), node));
      case PUTFIELD -> apply(2, 0, writing(x -> Instances.put(machine, x.get(0), node, x.get(1))));
      case GETSTATIC -> apply(0, slots, x -> staticField(node));
      default ->
          apply(
              1,
              0,
              x -> {
                throw machine.refusal(Problem.HOST_STORE, Statics.nameOf(node));
              });
    }
  }

  private AbstractValue staticField(FieldInsnNode node) {
    AbstractValue constant = JdkStatics.get(machine, node);
    return constant != null ? constant : Statics.get(machine, node);
  }

  private void invoke(
      String descriptor, int receivers, Function<List<AbstractValue>, AbstractValue> meaning) {
    int count = receivers + Descriptors.parameters(descriptor).size();
    apply(count, Descriptors.slots(Descriptors.result(descriptor)), meaning);
  }

  private void typed(int opcode, String type) {
    switch (opcode) {
      case NEW -> apply(0, 1, x -> Instances.allocate(machine, type));
      case ANEWARRAY -> apply(1, 1, x -> LocalArrays.allocate(machine, "[" + type, x));
      case CHECKCAST -> apply(1, 1, x -> Identity.cast(machine, x.get(0), type));
      default ->
          apply(
              1,
              1,
              x -> Conditions.asInt(machine.out(), Identity.isInstance(machine, x.get(0), type)));
    }
  }

  private void other(AbstractInsnNode node) {
    int opcode = node.getOpcode();
    switch (opcode) {
      case NOP -> {}
      case ACONST_NULL -> state.push(machine.nullReference(), 1);
      case ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5 ->
          constant(opcode - ICONST_0);
      case LCONST_0, LCONST_1 -> constant((long) opcode - LCONST_0);
      case FCONST_0, FCONST_1, FCONST_2 -> constant((float) opcode - FCONST_0);
      case DCONST_0, DCONST_1 -> constant((double) opcode - DCONST_0);
      case BIPUSH, SIPUSH -> constant(((IntInsnNode) node).operand);
      case LDC -> constant(((LdcInsnNode) node).cst);
      case POP, POP2 -> state.drop(1 + opcode - POP);
      case DUP, DUP_X1, DUP_X2 -> state.duplicate(1, opcode - DUP);
      case DUP2, DUP2_X1, DUP2_X2 -> state.duplicate(2, opcode - DUP2);
      case SWAP -> {
        state.duplicate(1, 1);
        state.drop(1);
      }
      case IALOAD, LALOAD, FALOAD, DALOAD, AALOAD, BALOAD, CALOAD, SALOAD ->
          apply(
              2,
              opcode == LALOAD || opcode == DALOAD ? 2 : 1,
              x -> ArrayAccess.load(machine, x.get(0), x.get(1)));
      case IASTORE, LASTORE, FASTORE, DASTORE, AASTORE, BASTORE, CASTORE, SASTORE ->
          apply(3, 0, writing(x -> ArrayAccess.store(machine, x.get(0), x.get(1), x.get(2))));
      case ARRAYLENGTH -> apply(1, 1, x -> ArrayAccess.length(machine, x.get(0)));
      case NEWARRAY -> {
        PrimitiveType element = PrimitiveType.ofArrayCode(((IntInsnNode) node).operand);
        apply(1, 1, x -> LocalArrays.allocate(machine, "[" + element.descriptor(), x));
      }
      case MULTIANEWARRAY -> {
        MultiANewArrayInsnNode array = (MultiANewArrayInsnNode) node;
        apply(array.dims, 1, x -> LocalArrays.allocate(machine, array.desc, x));
      }
      case MONITORENTER -> {
        state.drop(1);
        // The JDK locks only its own objects, which belong to this thread.
        if (!machine.position().inLibrary()) {
          machine.report(machine.finding(Problem.SYNCHRONIZED));
        }
      }
      case MONITOREXIT -> state.drop(1);
      default ->
          apply(
              Arithmetic.operandCount(opcode),
              Arithmetic.resultSlots(opcode),
              x -> Arithmetic.evaluate(machine, opcode, x));
    }
  }

  private void constant(Object constant) {
    int slots =
        constant instanceof ConstantDynamic dynamic
            ? dynamic.getSize()
            : constant instanceof Long || constant instanceof Double ? 2 : 1;
    apply(0, slots, none -> PoolConstants.value(machine, constant));
  }
}
