package dev.jptx.frontend.classfile;

import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.DUP_X2;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Static analysis of class initializers: what they store in a field, and their switch maps. */
public final class Initializers {
  /** javac's name for the array that maps an enum's ordinals to the cases of a switch. */
  private static final String SWITCH_MAP = "$SwitchMap$";

  /** ECJ's name for the method that returns such an array. */
  private static final String SWITCH_TABLE = "$SWITCH_TABLE$";

  /** The case number of each constant that a switch names; the others have 0. */
  public record SwitchMap(String enumClass, Map<String, Integer> cases) {}

  private Initializers() {}

  /** The instruction that makes a static field's value, if it is always the same one. */
  public static Optional<AbstractInsnNode> producer(Classes classes, Field field) {
    Method initializer = classes.initializer(field);
    List<AbstractInsnNode> stores = accesses(classes, field, PUTSTATIC);
    if (initializer == null || stores.size() != 1) {
      return Optional.empty();
    }
    AbstractInsnNode previous = stores.get(0).getPrevious();
    for (; previous != null && previous.getOpcode() < 0; previous = previous.getPrevious()) {
      if (previous instanceof LabelNode label && initializer.graph().isJumpedTo(label)) {
        return Optional.empty();
      }
    }
    return Optional.ofNullable(previous);
  }

  /**
   * The instruction that makes the value of a field in a static field's object, if the constructor
   * just stores an argument there. That is how an enum's constants come by their lambdas.
   */
  public static Optional<AbstractInsnNode> producer(Classes classes, Field holder, Field field) {
    Method initializer = classes.initializer(holder);
    if (initializer == null
        || !(producer(classes, holder).orElse(null) instanceof MethodInsnNode call)
        || !call.owner.equals(field.owner())) {
      return Optional.empty();
    }
    Method constructor = classes.declared(call.owner, "<init>", call.desc);
    int argument = constructor == null ? -1 : Constructors.storedArgument(constructor, field);
    if (argument < 0) {
      return Optional.empty();
    }
    try {
      Frame<SourceValue> before =
          new Analyzer<>(new SourceInterpreter())
              .analyze(holder.owner(), initializer.node())[
              initializer.node().instructions.indexOf(call)];
      Set<AbstractInsnNode> sources =
          before.getStack(
                  before.getStackSize() - Descriptors.parameters(call.desc).size() + argument)
              .insns;
      return sources.size() == 1 ? sources.stream().findAny() : Optional.empty();
    } catch (AnalyzerException damaged) {
      return Optional.empty();
    }
  }

  /** Whether a static field's initializer makes an array on the spot. */
  static boolean isFreshArray(Classes classes, Field field) {
    // An array initializer ends with the new array, or with the store of its last element.
    // After DUP_X2, a store is an assignment such as in "FIELD = other[0] = null".
    int opcode =
        producer(classes, field)
            .filter(node -> node.getPrevious() == null || node.getPrevious().getOpcode() != DUP_X2)
            .map(AbstractInsnNode::getOpcode)
            .orElse(NOP);
    return opcode == NEWARRAY
        || opcode == ANEWARRAY
        || opcode == MULTIANEWARRAY
        || (IASTORE <= opcode && opcode <= SASTORE);
  }

  public static boolean isNeverNull(Classes classes, Field field) {
    return isFreshArray(classes, field)
        || constructedClass(classes, field).isPresent()
        || producer(classes, field).filter(InvokeDynamicInsnNode.class::isInstance).isPresent();
  }

  /** The class of a static field's object, if its initializer is a plain {@code new}. */
  public static Optional<String> constructedClass(Classes classes, Field field) {
    return producer(classes, field)
        .filter(node -> node instanceof MethodInsnNode call && call.name.equals("<init>"))
        .map(node -> ((MethodInsnNode) node).owner);
  }

  /** Reads the statements {@code map[E.CONSTANT.ordinal()] = n} that javac generates. */
  public static Optional<SwitchMap> switchMap(Classes classes, Field field) {
    if (!field.name().startsWith(SWITCH_MAP)) {
      return Optional.empty();
    }
    return switchMap(classes, accesses(classes, field, GETSTATIC));
  }

  /** ECJ puts the same statements in a method that returns the array. */
  public static Optional<SwitchMap> switchMap(Classes classes, Method method) {
    if (!method.name().startsWith(SWITCH_TABLE)) {
      return Optional.empty();
    }
    return switchMap(
        classes,
        Arrays.stream(method.node().instructions.toArray())
            .filter(node -> node.getOpcode() == ALOAD && node.getNext().getOpcode() == GETSTATIC)
            .toList());
  }

  /** Takes the first instruction of each statement. */
  private static Optional<SwitchMap> switchMap(Classes classes, List<AbstractInsnNode> statements) {
    String enumClass = null;
    Map<String, Integer> cases = new HashMap<>();
    for (AbstractInsnNode map : statements) {
      if (!(map.getNext() instanceof FieldInsnNode constant)
          || classes.enumConstants(constant.owner).isEmpty()) {
        return Optional.empty();
      }
      AbstractInsnNode number = constant.getNext().getNext();
      if (number.getNext().getOpcode() != IASTORE) {
        return Optional.empty();
      }
      enumClass = constant.owner;
      cases.put(
          constant.name,
          number instanceof IntInsnNode push ? push.operand : number.getOpcode() - ICONST_0);
    }
    return Optional.ofNullable(enumClass).map(name -> new SwitchMap(name, cases));
  }

  private static List<AbstractInsnNode> accesses(Classes classes, Field field, int opcode) {
    Method initializer = classes.initializer(field);
    List<AbstractInsnNode> accesses = new ArrayList<>();
    if (initializer != null) {
      for (AbstractInsnNode node : initializer.node().instructions) {
        if (node.getOpcode() == opcode
            && node instanceof FieldInsnNode access
            && access.owner.equals(field.owner())
            && access.name.equals(field.name())) {
          accesses.add(node);
        }
      }
    }
    return accesses;
  }
}
