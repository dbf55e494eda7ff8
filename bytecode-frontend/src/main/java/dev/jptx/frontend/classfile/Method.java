package dev.jptx.frontend.classfile;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A method, and the class that declares it. {@link Classes} makes one of each. */
public final class Method {
  private final ClassNode owner;
  private final MethodNode node;
  private final Runnable onCodeRead;
  private @Nullable MethodGraph graph;

  Method(ClassNode owner, MethodNode node, Runnable onCodeRead) {
    this.owner = owner;
    this.node = node;
    this.onCodeRead = onCodeRead;
  }

  public String owner() {
    return owner.name;
  }

  public String sourceFile() {
    return Objects.requireNonNullElse(owner.sourceFile, "");
  }

  public String name() {
    return node.name;
  }

  public String descriptor() {
    return node.desc;
  }

  public MethodNode node() {
    onCodeRead.run();
    return node;
  }

  /** Whether it has any of these access flags. */
  public boolean has(int flags) {
    return (node.access & flags) != 0;
  }

  /** The attributes that an annotation of class retention sets, as ASM gives them. */
  public Optional<Map<String, Object>> annotation(String descriptor) {
    return Objects.requireNonNullElse(node().invisibleAnnotations, List.<AnnotationNode>of())
        .stream()
        .filter(annotation -> annotation.desc.equals(descriptor))
        .findFirst()
        .map(Method::attributes);
  }

  private static Map<String, Object> attributes(AnnotationNode annotation) {
    Map<String, Object> attributes = new HashMap<>();
    for (int i = 0; annotation.values != null && i < annotation.values.size(); i += 2) {
      attributes.put((String) annotation.values.get(i), annotation.values.get(i + 1));
    }
    return attributes;
  }

  /** Whether it always returns its receiver. */
  public boolean returnsThis() {
    return !has(Opcodes.ACC_STATIC | Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)
        && Descriptors.isReference(Descriptors.result(node.desc))
        && Arrays.stream(node().instructions.toArray())
            .filter(i -> i.getOpcode() == Opcodes.ARETURN)
            .allMatch(i -> i.getPrevious() instanceof VarInsnNode load && load.var == 0);
  }

  /** The field that it returns, if it is a plain getter. */
  public Optional<FieldInsnNode> returnedField() {
    List<AbstractInsnNode> code =
        Arrays.stream(node().instructions.toArray()).filter(i -> i.getOpcode() >= 0).toList();
    return code.size() == 3
            && code.get(0) instanceof VarInsnNode receiver
            && receiver.var == 0
            && code.get(1).getOpcode() == Opcodes.GETFIELD
            && Bytecodes.isReturn(code.get(2).getOpcode())
        ? Optional.of((FieldInsnNode) code.get(1))
        : Optional.empty();
  }

  /** Whether it is the {@code equals}, {@code hashCode} or {@code toString} that a record gets. */
  public boolean isGeneratedForRecord() {
    return Arrays.stream(node().instructions.toArray())
        .anyMatch(
            i ->
                i instanceof InvokeDynamicInsnNode site
                    && site.bsm.getOwner().equals(BootstrapClasses.RECORDS));
  }

  /** This method with its tail calls of itself as jumps. Empty if it has none. */
  public Optional<Method> asLoop() {
    return TailCalls.eliminate(owner, node).map(loop -> new Method(owner, loop, onCodeRead));
  }

  /** Other code in the same class. */
  Method withCode(MethodNode code) {
    return new Method(owner, code, onCodeRead);
  }

  boolean isInInterface() {
    return (owner.access & Opcodes.ACC_INTERFACE) != 0;
  }

  public MethodGraph graph() {
    onCodeRead.run();
    if (graph == null) {
      graph = new MethodGraph(node);
    }
    return graph;
  }

  @Override
  public String toString() {
    return Descriptors.simpleName(owner.name) + "." + node.name;
  }

  /** Whether a parameter has an annotation of class retention. */
  public boolean isAnnotated(int parameter, String descriptor) {
    List<AnnotationNode>[] all = node().invisibleParameterAnnotations;
    return all != null
        && parameter < all.length
        && all[parameter] != null
        && all[parameter].stream().anyMatch(annotation -> annotation.desc.equals(descriptor));
  }
}
