package dev.jptx.frontend.classfile;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** A method, and the class that declares it. {@link Classes} makes one of each. */
public final class Method {
  private final ClassNode owner;
  private final MethodNode node;
  private @Nullable MethodGraph graph;

  public Method(ClassNode owner, MethodNode node) {
    this.owner = owner;
    this.node = node;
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
    return node;
  }

  /** Whether it has any of these access flags. */
  public boolean has(int flags) {
    return (node.access & flags) != 0;
  }

  boolean isInInterface() {
    return (owner.access & Opcodes.ACC_INTERFACE) != 0;
  }

  public MethodGraph graph() {
    if (graph == null) {
      graph = new MethodGraph(node);
    }
    return graph;
  }

  @Override
  public String toString() {
    return Descriptors.simpleName(owner.name) + "." + node.name;
  }
}
