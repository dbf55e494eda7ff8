package dev.jptx.processor.ranges;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.NEW;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.signature.SignatureReader;
import org.objectweb.asm.signature.SignatureVisitor;
import org.objectweb.asm.signature.SignatureWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Which instructions may have made each value in a method, seen through variables and casts. Two
 * values that one instruction alone has made are the same, even in a loop.
 */
final class Producers {
  final MethodNode method;
  private final Frame<SourceValue>[] frames;

  Producers(String owner, MethodNode method) {
    this.method = method;
    try {
      frames = new Analyzer<>(new Tracer()).analyze(owner, method);
    } catch (AnalyzerException e) {
      throw new IllegalArgumentException(owner + "." + method.name + " has damaged code", e);
    }
  }

  /** A parameter's value comes from a load that is in no method's code. */
  private static final class Tracer extends SourceInterpreter {
    Tracer() {
      super(ASM9);
    }

    @Override
    public SourceValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
      return new SourceValue(type.getSize(), new VarInsnNode(type.getOpcode(ILOAD), local));
    }

    @Override
    public SourceValue newExceptionValue(
        TryCatchBlockNode block, Frame<SourceValue> frame, Type type) {
      return new SourceValue(1, block.handler);
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
      return value;
    }

    @Override
    public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
      return instruction.getOpcode() == CHECKCAST
          ? value
          : super.unaryOperation(instruction, value);
    }
  }

  boolean isReachable(AbstractInsnNode instruction) {
    return frames[method.instructions.indexOf(instruction)] != null;
  }

  /** One of the values that a call takes, counted from its receiver or else its first argument. */
  SourceValue operand(AbstractInsnNode call, int number) {
    int operands =
        call instanceof MethodInsnNode named
            ? Type.getArgumentCount(named.desc) + (call.getOpcode() == INVOKESTATIC ? 0 : 1)
            : Type.getArgumentCount(((InvokeDynamicInsnNode) call).desc);
    Frame<SourceValue> frame = frames[method.instructions.indexOf(call)];
    return frame.getStack(frame.getStackSize() - operands + number);
  }

  /** Null if several instructions may have made it. */
  static @Nullable AbstractInsnNode only(SourceValue value) {
    return value.insns.size() == 1 ? value.insns.iterator().next() : null;
  }

  /** A variable that holds the value at an instruction, if the class file names one. */
  Optional<LocalVariableNode> variable(SourceValue value, AbstractInsnNode place) {
    int at = method.instructions.indexOf(place);
    return Stream.ofNullable(method.localVariables)
        .flatMap(List::stream)
        .filter(local -> method.instructions.indexOf(local.start) <= at)
        .filter(local -> at < method.instructions.indexOf(local.end))
        .filter(local -> value.equals(frames[at].getLocal(local.index)))
        .findFirst();
  }

  /** The generic signature of the parameter that the value is. It needs no debug data. */
  Optional<String> parameterSignature(SourceValue value) {
    if (method.signature == null || !(only(value) instanceof VarInsnNode parameter)) {
      return Optional.empty();
    }
    List<SignatureWriter> signatures = new ArrayList<>();
    new SignatureReader(method.signature)
        .accept(
            new SignatureVisitor(ASM9) {
              @Override
              public SignatureVisitor visitParameterType() {
                SignatureWriter signature = new SignatureWriter();
                signatures.add(signature);
                return signature;
              }
            });
    // A constructor's signature leaves out the parameters that javac adds.
    int number = parameterNumber(parameter);
    return number >= 0 && signatures.size() == Type.getArgumentCount(method.desc)
        ? Optional.of(signatures.get(number).toString())
        : Optional.empty();
  }

  /** The types that the code gives a reference where it is made, and in a cast right there. */
  Stream<Type> declaredTypes(SourceValue value) {
    return value.insns.stream()
        .flatMap(producer -> Stream.concat(typesMadeBy(producer), castAfter(producer)));
  }

  private static Stream<Type> castAfter(AbstractInsnNode producer) {
    return producer.getNext() instanceof TypeInsnNode cast && cast.getOpcode() == CHECKCAST
        ? Stream.of(Type.getObjectType(cast.desc))
        : Stream.empty();
  }

  private Stream<Type> typesMadeBy(AbstractInsnNode producer) {
    if (producer instanceof VarInsnNode parameter && parameterNumber(parameter) >= 0) {
      return Stream.of(Type.getArgumentTypes(method.desc)[parameterNumber(parameter)]);
    } else if (producer instanceof FieldInsnNode field) {
      return Stream.of(Type.getType(field.desc));
    } else if (producer instanceof MethodInsnNode call) {
      return Stream.of(Type.getReturnType(call.desc));
    } else if (producer instanceof TypeInsnNode made && made.getOpcode() == NEW) {
      return Stream.of(Type.getObjectType(made.desc));
    }
    return Stream.empty();
  }

  /** Negative for the receiver. */
  private int parameterNumber(VarInsnNode parameter) {
    int slot = (method.access & ACC_STATIC) == 0 ? 1 : 0;
    Type[] types = Type.getArgumentTypes(method.desc);
    for (int i = 0; i < types.length; slot += types[i++].getSize()) {
      if (slot == parameter.var) {
        return i;
      }
    }
    return -1;
  }

  /** 0 if the class file has no lines. */
  static int line(AbstractInsnNode instruction) {
    for (AbstractInsnNode at = instruction; at != null; at = at.getPrevious()) {
      if (at instanceof LineNumberNode number) {
        return number.line;
      }
    }
    return 0;
  }
}
