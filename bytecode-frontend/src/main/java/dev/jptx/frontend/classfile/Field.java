package dev.jptx.frontend.classfile;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldNode;

/** A field, and the class that declares it. */
public record Field(String owner, FieldNode node) {
  public String name() {
    return node.name;
  }

  public String descriptor() {
    return node.desc;
  }

  public boolean isFinal() {
    return (node.access & Opcodes.ACC_FINAL) != 0;
  }

  public boolean isEnumConstant() {
    return (node.access & Opcodes.ACC_ENUM) != 0;
  }

  @Override
  public String toString() {
    return Descriptors.simpleName(owner) + "." + node.name;
  }
}
