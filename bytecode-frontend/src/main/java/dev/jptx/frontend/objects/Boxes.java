package dev.jptx.frontend.objects;

import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.host.HostCode;
import dev.jptx.frontend.machine.Arithmetic;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Op;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code Integer} and its kin. A box is its primitive; its methods are the class's static ones. */
public final class Boxes {
  private Boxes() {}

  /** Null unless the call is one such as {@code Integer.valueOf(int)}. */
  public static @Nullable AbstractValue valueOf(
      Machine machine, MethodCall call, AbstractValue value) {
    return PrimitiveType.boxedBy(Descriptors.of(call.owner()))
        .filter(primitive -> call.operandTypes().get(0).equals(primitive.descriptor()))
        .map(primitive -> box(machine, primitive, value))
        .orElse(null);
  }

  public static AbstractValue box(Machine machine, PrimitiveType primitive, AbstractValue value) {
    return machine.copy(new Kind.Box(primitive), List.of(value));
  }

  /** Null throws, as it would in Java. */
  public static AbstractValue unbox(Machine machine, AbstractValue boxed, PrimitiveType target) {
    if (InputObjects.isAmong(boxed)) {
      String name = Descriptors.display(target.descriptor()) + "Value";
      String descriptor = "(" + Descriptors.OBJECT + ")" + target.descriptor();
      return machine.invoke(
          MethodCall.ofStatic(Library.PACKAGE + "Unboxing", name, descriptor), List.of(boxed));
    }
    return machine.dispatch(
        boxed,
        box -> {
          if (!(box.kind() instanceof Kind.Box)) {
            throw HostCode.refusal(machine, box);
          }
          AbstractValue held = machine.state().field(box, 0);
          return new Scalar(Arithmetic.convert(machine.out(), machine.value(held), target));
        });
  }

  public static AbstractValue invoke(
      Machine machine, PrimitiveType primitive, MethodCall call, List<AbstractValue> operands) {
    if (call.name().endsWith("Value")) {
      return unbox(machine, operands.get(0), PrimitiveType.of(call.resultType()));
    }
    AbstractValue value = unbox(machine, operands.get(0), primitive);
    return switch (call.name()) {
      case "hashCode", "isNaN", "isInfinite" ->
          callStatic(machine, primitive, call.name(), call.resultType(), List.of(value));
      case "getClass" -> Identity.classOf(machine, primitive.boxType());
      case "compareTo" -> compare(machine, primitive, value, operands.get(1));
      case "equals" ->
          machine.either(
              Identity.isInstance(machine, operands.get(1), primitive.boxType()),
              () -> {
                AbstractValue order = compare(machine, primitive, value, operands.get(1));
                return Conditions.asInt(
                    machine.out(), machine.out().emit(Op.EQ, machine.value(order), 0));
              },
              () -> machine.i32(0));
      default -> HostCode.invoke(machine, call, operands);
    };
  }

  private static AbstractValue compare(
      Machine machine, PrimitiveType primitive, AbstractValue value, AbstractValue boxed) {
    AbstractValue other =
        unbox(machine, Identity.cast(machine, boxed, primitive.boxType()), primitive);
    return callStatic(machine, primitive, "compare", "I", List.of(value, other));
  }

  private static AbstractValue callStatic(
      Machine machine,
      PrimitiveType primitive,
      String name,
      String result,
      List<AbstractValue> values) {
    String descriptor = "(" + primitive.descriptor().repeat(values.size()) + ")" + result;
    return machine.invoke(
        MethodCall.ofStatic(Descriptors.internalName(primitive.boxType()), name, descriptor),
        values);
  }
}
