package dev.jptx.conformance.fuzz;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Damages a class but keeps it readable, which changes to random bytes seldom do. */
final class Rewiring {
  private final Damage damage;
  private final SplittableRandom random;
  private final ClassNode type = new ClassNode();

  private Rewiring(Damage damage) {
    this.damage = damage;
    this.random = damage.random();
  }

  static byte[] of(byte[] bytes, Damage damage) {
    Rewiring rewiring = new Rewiring(damage);
    new ClassReader(bytes).accept(rewiring.type, 0);
    for (int i = damage.changes(); i > 0 && !rewiring.type.methods.isEmpty(); i--) {
      rewiring.change();
    }
    ClassWriter writer = new ClassWriter(0);
    rewiring.type.accept(writer);
    return writer.toByteArray();
  }

  private void change() {
    MethodNode method = damage.pick(type.methods);
    int flag = 1 << random.nextInt(15);
    List<AbstractInsnNode> code =
        instructions(method, AbstractInsnNode.class).stream()
            .filter(node -> node.getOpcode() >= 0)
            .toList();
    switch (code.isEmpty() ? random.nextInt(6) : random.nextInt(16)) {
      case 0 -> type.access ^= flag;
      case 1 -> method.access ^= flag;
      case 2 -> method.name = damage.pick(type.methods).name;
      case 3 -> type.methods.remove(method);
      case 4 ->
          type.superName =
              random.nextBoolean()
                  ? anyClass()
                  : damage.pick(List.of("java/lang/Object", "java/lang/Enum", "java/lang/Record"));
      case 5 -> type.fields.forEach(field -> field.access ^= random.nextInt(3) == 0 ? flag : 0);
      default -> change(method, damage.pick(code));
    }
  }

  private void change(MethodNode method, AbstractInsnNode node) {
    if (random.nextInt(8) == 0) {
      method.instructions.remove(node);
    } else if (node instanceof VarInsnNode variable) {
      variable.var = random.nextInt(method.maxLocals + 1);
    } else if (node instanceof JumpInsnNode jump) {
      jump.label = damage.pick(instructions(method, LabelNode.class));
    } else if (node instanceof FieldInsnNode field) {
      switch (random.nextInt(3)) {
        case 0 -> field.setOpcode(random.nextInt(Opcodes.GETSTATIC, Opcodes.INVOKEVIRTUAL));
        case 1 -> field.owner = anyClass();
        default -> field.name = damage.pick(instructions(method, FieldInsnNode.class)).name;
      }
    } else if (node instanceof MethodInsnNode call) {
      MethodNode other = damage.pick(type.methods);
      switch (random.nextInt(3)) {
        case 0 -> call.setOpcode(random.nextInt(Opcodes.INVOKEVIRTUAL, Opcodes.INVOKEDYNAMIC));
        case 1 -> call.owner = anyClass();
        default ->
            method.instructions.set(
                call, new MethodInsnNode(call.getOpcode(), type.name, other.name, other.desc));
      }
    } else if (node instanceof InvokeDynamicInsnNode dynamic) {
      dynamic.bsmArgs[random.nextInt(dynamic.bsmArgs.length)] =
          damage.pick(List.of(dynamic.bsmArgs));
    } else {
      method.instructions.set(node, new InsnNode(random.nextInt(Opcodes.IASTORE, Opcodes.IINC)));
    }
  }

  private String anyClass() {
    return Build.FOLDER + damage.pick(Build.CLASSES);
  }

  private static <T> List<T> instructions(MethodNode method, Class<T> kind) {
    return Arrays.stream(method.instructions.toArray())
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }
}
