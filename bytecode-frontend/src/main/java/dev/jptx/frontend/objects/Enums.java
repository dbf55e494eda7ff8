package dev.jptx.frontend.objects;

import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.Initializers;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.machine.IndexedSelect;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.UnreachableCode;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** An enum constant is its ordinal. Its fields are static data, which the launch supplies. */
public final class Enums {
  private Enums() {}

  public static AbstractValue withOrdinal(Machine machine, String className, Value ordinal) {
    return machine.copy(
        new Kind.EnumConstant(Descriptors.of(className)), List.of(new Scalar(ordinal)));
  }

  static AbstractValue named(Machine machine, String className, String name) {
    int ordinal = machine.classes().enumConstants(className).indexOf(name);
    return withOrdinal(machine, className, machine.out().i32(ordinal));
  }

  public static Value ordinal(Machine machine, AbstractObject constant) {
    return machine.value(machine.state().field(constant, 0));
  }

  public static AbstractValue values(Machine machine, String className) {
    List<AbstractValue> constants =
        IntStream.range(0, machine.classes().enumConstants(className).size())
            .mapToObj(ordinal -> withOrdinal(machine, className, machine.out().i32(ordinal)))
            .toList();
    return machine.create(
        new Kind.LocalArray("[" + Descriptors.of(className), constants.size()), constants);
  }

  /** The array by which a switch finds a constant's case. */
  public static AbstractValue switchMap(Machine machine, Initializers.SwitchMap map) {
    List<Integer> cases =
        machine.classes().enumConstants(map.enumClass()).stream()
            .map(name -> map.cases().getOrDefault(name, 0))
            .toList();
    return machine.create(new Kind.SwitchMap(cases), List.of());
  }

  static AbstractValue field(Machine machine, AbstractObject constant, Field field) {
    Value ordinal = ordinal(machine, constant);
    List<Field> constants = constantFields(machine, constant);
    if (constants.isEmpty()) {
      throw new UnreachableCode();
    }
    List<AbstractValue> values = new ArrayList<>();
    for (int i = 0; i < constants.size(); i++) {
      boolean hasField =
          (!ordinal.isConstant() || ordinal.isConstant(i))
              && machine
                  .classes()
                  .isSubclass(classOf(machine.classes(), constants.get(i)), field.owner());
      values.add(
          hasField
              ? fieldOf(machine, constants.get(i), field)
              : Instances.zero(machine, field.descriptor()));
    }
    return machine.usable(IndexedSelect.pick(machine, ordinal, values));
  }

  private static AbstractValue fieldOf(Machine machine, Field constant, Field field) {
    return Jdk.owns(constant.owner())
        ? JdkStatics.fieldOf(machine, constant, field)
        : Statics.fieldOf(machine, constant, field);
  }

  public static AbstractValue invoke(
      Machine machine, AbstractObject constant, MethodCall call, List<AbstractValue> operands) {
    Value ordinal = ordinal(machine, constant);
    String type = constant.kind().type();
    return switch (call.name() + call.descriptor()) {
      case "ordinal()I" -> new Scalar(ordinal);
      case "compareTo(Ljava/lang/Enum;)I", "compareTo(Ljava/lang/Object;)I" ->
          machine.dispatch(
              Identity.cast(machine, operands.get(1), type),
              other -> new Scalar(machine.out().emit(Op.SUB, ordinal, ordinal(machine, other))));
      case "getDeclaringClass()Ljava/lang/Class;" -> Identity.classOf(machine, type);
      default ->
          call.isGetClass() && machine.classes().isFinal(Descriptors.internalName(type))
              ? Identity.classOf(machine, type)
              : invokeAmong(machine, implementers(machine, constant, call), call, operands);
    };
  }

  /** A class that runs a method, and the condition under which the constant runs the same one. */
  private record Implementer(String className, Value condition) {}

  /** Constants with bodies have classes of their own. */
  private static List<Implementer> implementers(
      Machine machine, AbstractObject constant, MethodCall call) {
    Map<Optional<Method>, Implementer> byMethod = new LinkedHashMap<>();
    List<Field> constants = constantFields(machine, constant);
    for (int i = 0; i < constants.size(); i++) {
      String className = classOf(machine.classes(), constants.get(i));
      Method method =
          machine.classes().dispatch(className, call.owner(), call.name(), call.descriptor());
      byMethod.merge(
          Optional.ofNullable(method),
          new Implementer(className, machine.out().emit(Op.EQ, ordinal(machine, constant), i)),
          (a, b) ->
              new Implementer(a.className, machine.out().emit(Op.OR, a.condition, b.condition)));
    }
    // Inside a constant's body, the other constants lack the methods that only it declares.
    if (byMethod.size() > 1 && !Jdk.owns(call.owner())) {
      byMethod.remove(Optional.empty());
    }
    return List.copyOf(byMethod.values());
  }

  private static AbstractValue invokeAmong(
      Machine machine,
      List<Implementer> implementers,
      MethodCall call,
      List<AbstractValue> operands) {
    if (implementers.isEmpty()) {
      throw new UnreachableCode(); // an enum without constants
    }
    Implementer first = implementers.get(0);
    return machine.either(
        implementers.size() == 1 ? machine.out().truth(true) : first.condition,
        () -> machine.invokeAs(first.className, call, operands),
        () -> invokeAmong(machine, implementers.subList(1, implementers.size()), call, operands));
  }

  private static List<Field> constantFields(Machine machine, AbstractObject constant) {
    String className = Descriptors.internalName(constant.kind().type());
    return machine.classes().enumConstants(className).stream()
        .map(name -> machine.classes().field(className, name).orElseThrow())
        .toList();
  }

  private static String classOf(Classes classes, Field constant) {
    return classes.isFinal(constant.owner())
        ? constant.owner()
        : Initializers.constructedClass(classes, constant).orElse(constant.owner());
  }
}
