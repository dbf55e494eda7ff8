package dev.jptx.processor.ranges;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.NEW;

import dev.jptx.frontend.ClassSource;
import dev.jptx.processor.errors.ProcessorProblem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.SourceValue;

/** What the lambdas of a chain capture. These are its kernel's parameters. */
final class Captures {
  /**
   * One value that a lambda captures.
   *
   * @param signature its type, with the type argument if it is a {@code RecordArray}
   * @param first the number of the first capture that is the same value, which may be this one
   * @param known the instruction that makes it, if that tells the kernel what it is: it makes a
   *     lambda, or reads the stream of {@code System.out::println}
   */
  record Capture(
      String name, Type type, String signature, int first, @Nullable AbstractInsnNode known) {
    /** The kernel reads such a stream itself, so it is no parameter. */
    boolean isStandardStream() {
      return known instanceof FieldInsnNode;
    }

    /** Whether one kernel can take either. */
    boolean isLike(Capture other) {
      return signature.equals(other.signature) && meaning().equals(other.meaning());
    }

    /** The same for each copy that javac makes of a {@code finally} block or an initializer. */
    private List<Object> meaning() {
      if (known instanceof InvokeDynamicInsnNode lambda) {
        return List.of(lambda.name, lambda.desc, List.of(lambda.bsmArgs));
      }
      return known instanceof FieldInsnNode stream ? List.of(stream.name) : List.of();
    }
  }

  private final ClassNode owner;
  private final Producers code;
  private final ClassSource classes;
  private final List<Capture> all = new ArrayList<>();
  private final Map<List<Object>, Integer> seen = new HashMap<>();

  private Captures(ClassNode owner, Producers code, ClassSource classes) {
    this.classes = classes;
    this.owner = owner;
    this.code = code;
  }

  static List<Capture> of(ClassNode owner, WrittenChain chain, ClassSource classes)
      throws RangeError.Refused {
    Captures captures = new Captures(owner, chain.code(), classes);
    for (WrittenChain.Step step : chain.functions()) {
      InvokeDynamicInsnNode lambda = Objects.requireNonNull(step.lambda());
      for (int i = 0; i < Type.getArgumentCount(lambda.desc); i++) {
        captures.add(step.call(), lambda, i);
      }
    }
    return List.copyOf(captures.all);
  }

  private void add(MethodInsnNode call, InvokeDynamicInsnNode lambda, int number)
      throws RangeError.Refused {
    SourceValue value = code.operand(lambda, number);
    AbstractInsnNode producer = Producers.only(value);
    Type type =
        producer instanceof TypeInsnNode made
                && made.getOpcode() == NEW
                && extendsNoJdkClass(made.desc)
            ? Type.getObjectType(made.desc) // The variable's type may be abstract.
            : Type.getArgumentTypes(lambda.desc)[number];
    Optional<LocalVariableNode> variable = code.variable(value, lambda);
    String name = variable.map(local -> local.name).orElseGet(() -> unnamed(producer));
    String signature = type.getDescriptor();
    if (type.getInternalName().equals(RangeApi.RECORD_ARRAY)) {
      signature =
          variable
              .map(local -> local.signature)
              .or(() -> code.parameterSignature(value))
              .filter(generic -> generic.matches("[^<]*<\\+?L[^<]*;>;"))
              .or(() -> recordsUsedBy(lambda, number).map(Captures::recordArrayOf))
              .orElseThrow(
                  () -> new RangeError.Refused(call, ProcessorProblem.RANGE_RECORD_ARRAY, name));
    }
    int first =
        producer == null
            ? all.size()
            : seen.computeIfAbsent(List.of(producer, type), any -> all.size());
    boolean isKnown = Bytecode.isLambda(producer) || isStandardStream(producer);
    all.add(new Capture(name, type, signature, first, isKnown ? producer : null));
  }

  /**
   * A method reference tests its receiver for null at once. A variable may hold an older stream.
   */
  private static boolean isStandardStream(@Nullable AbstractInsnNode producer) {
    return producer instanceof FieldInsnNode field
        && field.owner.equals("java/lang/System")
        && field.desc.equals("Ljava/io/PrintStream;")
        && field.getNext().getOpcode() == DUP;
  }

  /** A kernel can read a collection of any class, but only through its interface. */
  private boolean extendsNoJdkClass(String className) {
    return ClassRanges.declarations(className, classes)
        .map(type -> type.superName)
        .filter(parent -> parent.matches("java/lang/(Object|Record)") || extendsNoJdkClass(parent))
        .isPresent();
  }

  private String unnamed(@Nullable AbstractInsnNode producer) {
    if (producer instanceof FieldInsnNode field) {
      return field.name;
    }
    boolean isThis =
        producer instanceof VarInsnNode parameter
            && parameter.var == 0
            && (code.method.access & ACC_STATIC) == 0;
    return isThis ? "this" : "capture" + (all.size() + 1);
  }

  /** A value may also have the type of an interface, or an erased one. */
  private boolean isRecord(Type type) {
    return ClassRanges.declarations(type.getInternalName(), classes)
        .filter(declared -> "java/lang/Record".equals(declared.superName))
        .isPresent();
  }

  static String recordArrayOf(Type record) {
    return "L" + RangeApi.RECORD_ARRAY + "<" + record.getDescriptor() + ">;";
  }

  /** Without debug data, only a lambda's gets and sets show what a local array holds. */
  private Optional<Type> recordsUsedBy(InvokeDynamicInsnNode lambda, int number) {
    Handle handle = WrittenChain.body(lambda);
    if (handle.getOwner().equals(RangeApi.RECORD_ARRAY)) {
      return Optional.of(WrittenChain.instantiatedType(lambda).getReturnType())
          .filter(type -> type.getSort() == Type.OBJECT);
    }
    int slot = 0;
    for (int i = 0; i < number; i++) {
      slot += Type.getArgumentTypes(lambda.desc)[i].getSize();
    }
    for (MethodNode method : owner.methods) {
      if (method.name.equals(handle.getName()) && method.desc.equals(handle.getDesc())) {
        return recordsUsedBy(new Producers(owner.name, method), slot);
      }
    }
    return Optional.empty();
  }

  private Optional<Type> recordsUsedBy(Producers body, int slot) {
    for (AbstractInsnNode instruction : body.method.instructions) {
      if (instruction instanceof MethodInsnNode call
          && call.owner.equals(RangeApi.RECORD_ARRAY)
          && body.isReachable(call)
          && Producers.only(body.operand(call, 0)) instanceof VarInsnNode parameter
          && parameter.var == slot) {
        Stream<Type> types =
            switch (call.name) {
              case "get" -> body.declaredTypes(new SourceValue(1, call));
              case "set" -> body.declaredTypes(body.operand(call, 2));
              default -> Stream.empty();
            };
        Optional<Type> record = types.filter(this::isRecord).findAny();
        if (record.isPresent()) {
          return record;
        }
      }
    }
    return Optional.empty();
  }
}
