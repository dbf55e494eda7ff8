package dev.jptx.frontend.classfile;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Static analysis of constructors, to decide whether the host may run them in place of the GPU. */
public final class Constructors {
  private Constructors() {}

  /**
   * A record's canonical constructor, if running it again on the record's values gives the record.
   */
  public static @Nullable Method replayable(Classes classes, String className) {
    if (!classes.isRecord(className)) {
      return null;
    }
    List<Field> components = classes.instanceFields(className);
    String descriptor =
        components.stream().map(Field::descriptor).collect(Collectors.joining("", "(", ")V"));
    Method constructor = classes.declared(className, "<init>", descriptor);
    return constructor != null
            && IntStream.range(0, components.size())
                .allMatch(i -> storedArgument(constructor, components.get(i)) == i)
            && hasNoSideEffects(classes, constructor, true)
        ? constructor
        : null;
  }

  /** Which of its arguments a constructor stores in the field, unchanged; otherwise -1. */
  public static int storedArgument(Method constructor, Field field) {
    List<Integer> locals = new ArrayList<>();
    int next = 1;
    for (String type : Descriptors.parameters(constructor.descriptor())) {
      locals.add(next);
      next += Descriptors.slots(type);
    }
    Set<Integer> stored = new HashSet<>();
    Set<Integer> changed = new HashSet<>();
    for (AbstractInsnNode node : constructor.node().instructions) {
      Bytecodes.localWritten(node).ifPresent(changed::add);
      if (node.getOpcode() == PUTFIELD && ((FieldInsnNode) node).name.equals(field.name())) {
        stored.add(node.getPrevious() instanceof VarInsnNode load ? load.var : -1);
      }
    }
    return stored.size() == 1 && Collections.disjoint(stored, changed)
        ? locals.indexOf(stored.iterator().next())
        : -1;
  }

  /**
   * Whether neither it nor the user's code that it calls prints or sets a static. Unless it may
   * throw, it must not throw or reach a static object either.
   */
  public static boolean hasNoSideEffects(Classes classes, Method method, boolean mayThrow) {
    List<Method> reached = new ArrayList<>(List.of(method));
    for (int i = 0; i < reached.size(); i++) {
      for (AbstractInsnNode node : reached.get(i).node().instructions) {
        int opcode = node.getOpcode();
        boolean throwing = opcode == ATHROW || Bytecodes.dividesIntegers(opcode);
        if (opcode == PUTSTATIC || (!mayThrow && (throwing || readsMutableStatic(node)))) {
          return false;
        }
        if (node instanceof MethodInsnNode call) {
          if (call.name.startsWith("print")) {
            return false;
          }
          Method callee =
              call.owner.startsWith("[") ? null : classes.resolve(call.owner, call.name, call.desc);
          if (callee != null && !Jdk.owns(callee.owner()) && !reached.contains(callee)) {
            reached.add(callee);
          }
        }
      }
    }
    return true;
  }

  /** Such as a logger or a counter. Strings, enum constants and the JDK's constants are not. */
  private static boolean readsMutableStatic(AbstractInsnNode node) {
    return node.getOpcode() == Opcodes.GETSTATIC
        && node instanceof FieldInsnNode field
        && Descriptors.isReference(field.desc)
        && !field.desc.equals(Descriptors.STRING)
        && !field.desc.equals(Descriptors.of(field.owner))
        && !Jdk.owns(field.owner);
  }
}
