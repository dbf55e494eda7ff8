package dev.jptx.frontend.objects;

import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.Initializers;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.host.HostCode;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Unusable;
import dev.jptx.frontend.state.HostPath;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.tree.FieldInsnNode;

/** Static fields. What is not a constant of the class file is {@link HostData}. */
public final class Statics {
  public static final String CHARSETS = "java/nio/charset/StandardCharsets";

  /** Their constants serve only as arguments: of the host's methods, or of constant strings'. */
  private static final Set<String> OF_TEXT = Set.of("java/util/Locale", CHARSETS);

  private Statics() {}

  public static AbstractValue get(Machine machine, FieldInsnNode node) {
    Field field = machine.classes().field(node).orElse(null);
    if (field == null) {
      return ofJdk(machine, node);
    }
    if (field.isFinal() && field.node().value != null) {
      return PoolConstants.value(machine, field.node().value);
    }
    Optional<Initializers.SwitchMap> map = Initializers.switchMap(machine.classes(), field);
    if (map.isPresent()) {
      return Enums.switchMap(machine, map.get());
    }
    ClassInitialization.trigger(machine, field.owner());
    if (field.isEnumConstant()) {
      return Enums.named(machine, field.owner(), field.name());
    }
    AbstractValue value = HostData.at(machine, HostPath.ofStatic(field)).read(field);
    return value instanceof Unusable unusable && machine.position().onThrowPath()
        ? HostCode.deferError(
            machine, node.desc, Expression.field(field.owner(), node.name), unusable.finding())
        : machine.usable(value);
  }

  private static AbstractValue ofJdk(Machine machine, FieldInsnNode node) {
    return switch (node.owner + "." + node.name) {
      case "java/lang/Boolean.TRUE" -> Boxes.box(machine, PrimitiveType.BOOLEAN, machine.i32(1));
      case "java/lang/Boolean.FALSE" -> Boxes.box(machine, PrimitiveType.BOOLEAN, machine.i32(0));
      case "java/lang/System.out", "java/lang/System.err" -> leftToHost(machine, node);
      default -> {
        Optional<PrimitiveType> boxed = PrimitiveType.boxedBy(Descriptors.of(node.owner));
        if (boxed.isPresent() && node.name.equals("TYPE") && !machine.position().onThrowPath()) {
          yield Identity.classOf(machine, boxed.get().descriptor());
        }
        if (machine.position().onThrowPath() || OF_TEXT.contains(node.owner)) {
          yield leftToHost(machine, node);
        }
        throw machine.refusal(
            HostCode.problemWith(Descriptors.internalName(node.desc)), nameOf(node));
      }
    };
  }

  private static AbstractValue leftToHost(Machine machine, FieldInsnNode node) {
    return machine.hostValue(node.desc, Expression.field(node.owner, node.name));
  }

  public static String nameOf(FieldInsnNode node) {
    return Descriptors.simpleName(node.owner) + "." + node.name;
  }

  /** A field of an enum constant. */
  static AbstractValue fieldOf(Machine machine, Field constant, Field field) {
    return HostData.at(machine, HostPath.ofStatic(constant)).field(field);
  }
}
