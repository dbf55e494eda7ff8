package dev.jptx.frontend.classfile;

import static org.objectweb.asm.Opcodes.*;

import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.MethodInsnNode;

/** A method as a call names it, and the instruction that calls it. */
public record MethodCall(int opcode, String owner, String name, String descriptor) {
  public static MethodCall of(MethodInsnNode node) {
    return new MethodCall(node.getOpcode(), node.owner, node.name, node.desc);
  }

  public static MethodCall of(Handle handle) {
    int opcode =
        switch (handle.getTag()) {
          case H_INVOKESTATIC -> INVOKESTATIC;
          case H_INVOKESPECIAL, H_NEWINVOKESPECIAL -> INVOKESPECIAL;
          default -> INVOKEVIRTUAL;
        };
    return new MethodCall(opcode, handle.getOwner(), handle.getName(), handle.getDesc());
  }

  public static MethodCall ofStatic(String owner, String name, String descriptor) {
    return new MethodCall(INVOKESTATIC, owner, name, descriptor);
  }

  public static MethodCall constructor(String owner, String descriptor) {
    return new MethodCall(INVOKESPECIAL, owner, "<init>", descriptor);
  }

  public boolean isStatic() {
    return opcode == INVOKESTATIC;
  }

  public boolean isConstructor() {
    return name.equals("<init>");
  }

  /** Whether it is {@link Object#getClass}, and no overload of the user's. */
  public boolean isGetClass() {
    return name.equals("getClass") && descriptor.startsWith("()");
  }

  /** The types of its operands, the receiver's first. */
  public List<String> operandTypes() {
    List<String> types = Descriptors.parameters(descriptor);
    if (!isStatic()) {
      types.add(0, Descriptors.of(owner));
    }
    return types;
  }

  public String resultType() {
    return Descriptors.result(descriptor);
  }

  @Override
  public String toString() {
    String type = Descriptors.display(Descriptors.of(owner));
    return isConstructor() ? "new " + type : type + "." + name;
  }
}
