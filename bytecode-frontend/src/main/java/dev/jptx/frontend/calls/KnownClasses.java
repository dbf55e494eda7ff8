package dev.jptx.frontend.calls;

import dev.jptx.frontend.arrays.ArrayAccess;
import dev.jptx.frontend.arrays.LocalArrays;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.objects.ClassInitialization;
import dev.jptx.frontend.objects.Enums;
import dev.jptx.frontend.objects.Identity;
import dev.jptx.frontend.recipe.RecipeTerm;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reflection that needs only a class which the compiler knows, as generic array code does. */
final class KnownClasses {
  private KnownClasses() {}

  /** The descriptor of the class that the value certainly is, or else null. */
  static @Nullable String typeOf(AbstractValue value) {
    return value instanceof AbstractValue.Reference reference
            && reference.isCertain()
            && reference.only().kind() instanceof Kind.HostValue hosted
            && hosted.recipe() instanceof RecipeTerm.ClassLiteral literal
        ? literal.type()
        : null;
  }

  /** Null unless the call is such a one. */
  static @Nullable AbstractValue invoke(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    return switch (call.owner()) {
      case "java/lang/Class", "java/lang/reflect/Array", "java/util/EnumSet", "java/util/EnumMap" ->
          operands.isEmpty() ? null : onClassOrArray(machine, call, operands);
      default -> null;
    };
  }

  /** Null if the array may be of a subtype, as the host's arrays of objects may. */
  static @Nullable AbstractValue classOfArray(Machine machine, AbstractObject array) {
    String type = array.kind().type();
    boolean isOwn =
        array.kind() instanceof Kind.LocalArray
            || (array.kind() instanceof Kind.MemoryArray memory && memory.space().isLocal());
    return isOwn || type.matches("\\[+.") ? Identity.classOf(machine, type) : null;
  }

  private static @Nullable AbstractValue onClassOrArray(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    AbstractValue first = operands.get(0);
    if (call.name().equals("getLength")) {
      return first instanceof AbstractValue.Reference reference
              && reference.choices().stream()
                  .allMatch(c -> c.entity().kind().type().startsWith("["))
          ? ArrayAccess.length(machine, first)
          : null;
    }
    String type = typeOf(first);
    if (type == null) {
      return null;
    }
    return switch (call.name()) {
      case "isArray" -> machine.i32(type.startsWith("[") ? 1 : 0);
      case "isPrimitive" -> machine.i32(Descriptors.isReference(type) ? 0 : 1);
      case "getComponentType" ->
          type.startsWith("[")
              ? Identity.classOf(machine, type.substring(1))
              : machine.nullReference();
      case "isInstance" ->
          Conditions.asInt(machine.out(), Identity.isInstance(machine, operands.get(1), type));
      case "newInstance" ->
          call.descriptor().endsWith(";I)" + Descriptors.OBJECT)
              ? LocalArrays.allocate(machine, "[" + type, operands.subList(1, 2))
              : null;
      case "getUniverse", "getKeyUniverse" -> constantsOf(machine, Descriptors.internalName(type));
      default -> null;
    };
  }

  private static AbstractValue constantsOf(Machine machine, String enumClass) {
    if (!machine.classes().isEnum(enumClass)) {
      return machine.nullReference(); // As the JDK does, whose callers then throw.
    }
    ClassInitialization.trigger(machine, enumClass);
    return Enums.values(machine, enumClass);
  }
}
