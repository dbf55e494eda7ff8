package dev.jptx.frontend.interpreter;

import dev.jptx.frontend.Input;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.classfile.RuntimeClasses;
import dev.jptx.frontend.classfile.Signatures;
import dev.jptx.frontend.machine.LaunchInputs;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.objects.Enums;
import dev.jptx.frontend.objects.HostData;
import dev.jptx.frontend.objects.Instances;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.ElementLayout;
import dev.jptx.frontend.state.HostPath;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Builder;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Turns one parameter of the kernel's method into one of the IR's, and into its Java value. */
final class ParameterBinding {
  private record Bound(KernelParameter parameter, AbstractValue value) {}

  private final Machine machine;
  private final int index;
  private final String name;

  private ParameterBinding(Machine machine, int index) {
    this.machine = machine;
    this.index = index;
    this.name = machine.spec().parameters().get(index).name();
  }

  static List<AbstractValue> of(Machine machine, Method kernel) {
    List<String> types = Descriptors.parameters(kernel.descriptor());
    List<AbstractValue> values = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      ParameterBinding argument = new ParameterBinding(machine, i);
      OptionalInt bits = machine.spec().parameters().get(i).bits();
      Bound bound =
          bits.isPresent() || types.get(i).equals(RuntimeClasses.INT128)
              ? argument.unsigned(types.get(i), bits.orElse(128))
              : argument.whole(types.get(i), Signatures.typeArgument(kernel.node().signature, i));
      machine
          .out()
          .kernel()
          .parameters()
          .add(i, bound.parameter); // Host data comes after them all.
      values.add(bound.value);
    }
    return values;
  }

  private Bound unsigned(String type, int bits) {
    Builder out = machine.out();
    Input input = input(List.of(), new KernelParameter.Unsigned(bits), null);
    List<AbstractValue> parts = LaunchInputs.read(machine, input);
    if (type.equals("I")) {
      return new Bound(input.leaf(), parts.get(0));
    }
    Value first = machine.value(parts.get(0));
    AbstractValue low = new Scalar(first.type() == Type.I32 ? out.emit(Op.ZEXT, first) : first);
    if (type.equals("J")) {
      return new Bound(input.leaf(), low);
    }
    AbstractValue high = parts.size() > 1 ? parts.get(1) : Instances.zero(machine, "J");
    return new Bound(
        input.leaf(),
        machine.copy(
            Instances.kindOf(machine, Descriptors.internalName(type)), List.of(high, low)));
  }

  private Bound whole(String type, Optional<String> typeArgument) {
    boolean isArray =
        type.startsWith("[") && ElementLayout.ofJavaArray(machine.classes(), type).isPresent();
    boolean isCaptured = machine.spec().parameters().get(index).isCaptured();
    if (!isCaptured && (isArray || isPassedByValue(type, typeArgument, new ArrayList<>()))) {
      return bind(List.of(), type, typeArgument);
    }
    return new Bound(
        new KernelParameter(name + ".object", new KernelParameter.Struct(List.of())),
        HostData.at(machine, HostPath.ofArgument(index, name)).read(type, typeArgument));
  }

  /** Whether it is a primitive, an enum, a device array, or a record of those. */
  private boolean isPassedByValue(
      String type, Optional<String> typeArgument, List<String> enclosing) {
    Classes classes = machine.classes();
    if (RuntimeClasses.isDeviceArray(type)) {
      return ElementLayout.ofDeviceArray(classes, type, typeArgument).isPresent();
    } else if (!type.startsWith("L")) {
      return !type.startsWith("[");
    }
    String className = Descriptors.internalName(type);
    if (!classes.isRecord(className) || enclosing.contains(type)) {
      return classes.isEnum(className);
    }
    enclosing.add(type);
    boolean all =
        classes.instanceFields(className).stream()
            .allMatch(
                field ->
                    isPassedByValue(
                        field.descriptor(),
                        Signatures.typeArgument(field.node().signature, 0),
                        enclosing));
    enclosing.remove(type);
    return all;
  }

  /** Here {@code typeArgument} is the {@code R} of a {@code RecordArray<R>}. */
  private Bound bind(List<String> path, String type, Optional<String> typeArgument) {
    if (!Descriptors.isReference(type)) {
      Input input = input(path, LaunchInputs.shapeOf(PrimitiveType.of(type)), null);
      return new Bound(input.leaf(), LaunchInputs.read(machine, input).get(0));
    }
    if (type.startsWith("[")) {
      return array(
          path, type, ElementLayout.ofJavaArray(machine.classes(), type).orElseThrow(), Type.I32);
    }
    if (RuntimeClasses.isDeviceArray(type)) {
      ElementLayout element =
          ElementLayout.ofDeviceArray(machine.classes(), type, typeArgument).orElseThrow();
      return array(path, type, element, Type.I64);
    }
    String className = Descriptors.internalName(type);
    if (machine.classes().isEnum(className)) {
      Bound ordinal = bind(path, "I", Optional.empty());
      return new Bound(
          ordinal.parameter, Enums.withOrdinal(machine, className, machine.value(ordinal.value)));
    }
    return record(path, className);
  }

  private Bound array(List<String> path, String type, ElementLayout element, Type indexType) {
    Input input =
        input(path, new KernelParameter.Array(element.size(), indexType), element.signature());
    HostData argument = HostData.at(machine, HostPath.ofArgument(index, name));
    return new Bound(
        input.leaf(), argument.arrayOf(type, element, LaunchInputs.read(machine, input)));
  }

  private Bound record(List<String> path, String className) {
    List<Bound> components = new ArrayList<>();
    for (Field field : machine.classes().instanceFields(className)) {
      List<String> longer = new ArrayList<>(path);
      longer.add(field.name());
      components.add(
          bind(longer, field.descriptor(), Signatures.typeArgument(field.node().signature, 0)));
    }
    KernelParameter.Shape shape =
        new KernelParameter.Struct(components.stream().map(Bound::parameter).toList());
    Kind kind = Instances.kindOf(machine, className);
    return new Bound(
        new KernelParameter(nameOf(path), shape),
        machine.copy(kind, components.stream().map(Bound::value).toList()));
  }

  private Input input(List<String> path, KernelParameter.Shape shape, @Nullable String element) {
    return new Input(
        new KernelParameter(nameOf(path), shape),
        nameOf(path),
        new Input.Argument(index),
        path,
        Optional.ofNullable(element),
        Optional.empty());
  }

  private String nameOf(List<String> path) {
    return path.isEmpty() ? name : name + "." + String.join(".", path);
  }
}
