package dev.jptx.frontend.objects;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.FieldInitializer;
import dev.jptx.frontend.classfile.Initializers;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Position;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * The constants of the JDK's classes whose code is compiled. The JDK that runs a kernel may have
 * other fields, so the launch cannot read them: each use evaluates the field's initializer.
 */
public final class JdkStatics {
  private JdkStatics() {}

  /** Null unless the field is one of them. */
  public static @Nullable AbstractValue get(Machine machine, FieldInsnNode node) {
    Field field = machine.classes().field(node).orElse(null);
    if (field != null && !Jdk.owns(field.owner())) {
      return machine.position().onThrowPath() ? null : ofUser(machine, field);
    }
    if (field == null
        || field.isEnumConstant()
        || field.node().value != null
        || Initializers.switchMap(machine.classes(), field).isPresent()) {
      return null;
    }
    if (field.name().equals("$assertionsDisabled")) {
      return machine.i32(1);
    }
    Position position = machine.position();
    return position.onThrowPath() && !position.inLibrary()
        ? machine.hostValue(node.desc, Expression.field(node.owner, node.name))
        : constant(machine, field, evaluate(machine, field));
  }

  /** A constant of the user's that holds one of the JDK's values, which a launch cannot read. */
  private static @Nullable AbstractValue ofUser(Machine machine, Field field) {
    if (!isJdkValue(machine, field.descriptor())
        || FieldInitializer.of(machine.classes(), field)
            .filter(code -> usesOnlyConstants(machine, code))
            .isEmpty()) {
      return null;
    }
    ClassInitialization.trigger(machine, field.owner());
    return constant(machine, field, evaluate(machine, field));
  }

  private static boolean isJdkValue(Machine machine, String type) {
    if (!type.startsWith("Ljava/")) {
      return false;
    }
    String name = Descriptors.internalName(type);
    return name.equals("java/lang/invoke/VarHandle")
        || (Jdk.isCompiled(name)
            && machine.classes().isFinal(name)
            && !machine.classes().isEnum(name)
            && Instances.kindOf(machine, name).isImmutable());
  }

  /** Whether it gives the same now as when its class was initialized. */
  private static boolean usesOnlyConstants(Machine machine, Method code) {
    for (AbstractInsnNode node : code.node().instructions) {
      boolean isConstant =
          node instanceof FieldInsnNode read
              ? Jdk.owns(read.owner) || isUsersValue(machine, read)
              : node instanceof MethodInsnNode call
                  ? Jdk.owns(call.owner)
                  : !(node instanceof InvokeDynamicInsnNode);
      if (!isConstant) {
        return false;
      }
    }
    return true;
  }

  private static boolean isUsersValue(Machine machine, FieldInsnNode read) {
    return read.getOpcode() == Opcodes.GETSTATIC
        && isJdkValue(machine, read.desc)
        && machine.classes().field(read).filter(Field::isFinal).isPresent();
  }

  /** Of a compiled class without fields, such as a query or an order, the JDK makes one object. */
  static boolean isSingleton(Machine machine, AbstractObject object) {
    return object.kind() instanceof Kind.Instance instance
        && Jdk.isCompiled(Descriptors.internalName(instance.type()))
        && machine.state().fields(object).isEmpty();
  }

  /** A field of an enum constant. */
  static AbstractValue fieldOf(Machine machine, Field constant, Field field) {
    AbstractObject made = machine.reference(evaluate(machine, constant)).only();
    int index =
        machine
            .classes()
            .instanceFields(Descriptors.internalName(made.kind().type()))
            .indexOf(field);
    return constant(machine, field, machine.state().field(made, index));
  }

  private static AbstractValue evaluate(Machine machine, Field field) {
    Method initializer =
        FieldInitializer.of(machine.classes(), field)
            .orElseThrow(() -> machine.refusal(Problem.JDK_MEMBER, field.toString()));
    Position position = machine.position();
    machine.moveTo(position.offThrowPath());
    AbstractValue value = machine.inline(initializer, List.of());
    machine.moveTo(position);
    return value;
  }

  /** Each use makes the value anew, so it must not be one that can change, and has no identity. */
  private static AbstractValue constant(Machine machine, Field field, AbstractValue value) {
    if (!Jdk.owns(field.owner())
        && AbstractValue.objectsAmong(List.of(value)).stream()
            .anyMatch(part -> !part.kind().isImmutable() || part.kind().type().startsWith("["))) {
      throw machine.refusal(
          Problem.UNSUPPORTED_DATA, field.toString(), Descriptors.display(field.descriptor()));
    }
    if (!(machine.usable(value) instanceof AbstractValue.Reference reference)
        || reference.choices().isEmpty()
        || !(reference.only().kind() instanceof Kind.Instance made)) {
      return value;
    }
    // A bare Object is a marker. As an object of its holder's class, it is a singleton.
    boolean isMarker = made.type().equals(Descriptors.OBJECT) && Jdk.owns(field.owner());
    Kind kind =
        Instances.kindOf(machine, isMarker ? field.owner() : Descriptors.internalName(made.type()));
    if (isMarker && !machine.classes().instanceFields(field.owner()).isEmpty()) {
      throw machine.refusal(Problem.JDK_MEMBER, field.toString());
    }
    if (!kind.isImmutable()) {
      throw machine.refusal(Problem.JDK_MEMBER, field.toString());
    }
    return machine.copy(
        kind,
        machine.state().fields(reference.only()).stream()
            .map(part -> constant(machine, field, part))
            .toList());
  }
}
