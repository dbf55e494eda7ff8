package dev.jptx.frontend;

import static org.objectweb.asm.Opcodes.*;

import dev.jptx.frontend.classfile.Descriptors;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.MethodInsnNode;

/** A method as a call names it, and the instruction that calls it. */
record Call(int opcode, String owner, String name, String descriptor) {
  static Call of(MethodInsnNode node) {
    return new Call(node.getOpcode(), node.owner, node.name, node.desc);
  }

  static Call of(Handle handle) {
    int opcode =
        switch (handle.getTag()) {
          case H_INVOKESTATIC -> INVOKESTATIC;
          case H_INVOKESPECIAL, H_NEWINVOKESPECIAL -> INVOKESPECIAL;
          default -> INVOKEVIRTUAL;
        };
    return new Call(opcode, handle.getOwner(), handle.getName(), handle.getDesc());
  }

  static Call ofStatic(String owner, String name, String descriptor) {
    return new Call(INVOKESTATIC, owner, name, descriptor);
  }

  static Call constructor(String owner, String descriptor) {
    return new Call(INVOKESPECIAL, owner, "<init>", descriptor);
  }

  boolean isStatic() {
    return opcode == INVOKESTATIC;
  }

  boolean isConstructor() {
    return name.equals("<init>");
  }

  /** The types of its operands, the receiver's first. */
  List<String> operandTypes() {
    List<String> types = Descriptors.parameters(descriptor);
    if (!isStatic()) {
      types.add(0, Descriptors.of(owner));
    }
    return types;
  }

  String resultType() {
    return Descriptors.result(descriptor);
  }

  @Override
  public String toString() {
    String type = Descriptors.display(Descriptors.of(owner));
    return isConstructor() ? "new " + type : type + "." + name;
  }
}
