package dev.jptx.frontend.objects;

import static dev.jptx.frontend.classfile.Descriptors.OBJECT;

import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.host.HostCode;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** The {@code equals}, {@code hashCode} and {@code toString} that a record gets for free. */
public final class RecordMethods {
  private static final String OBJECTS = "java/util/Objects";

  private RecordMethods() {}

  public static AbstractValue invoke(
      Machine machine, InvokeDynamicInsnNode site, List<AbstractValue> operands) {
    AbstractObject self = machine.reference(operands.get(0)).only();
    String type = self.kind().type();
    return switch (site.name) {
      case "hashCode" -> hash(machine, self);
      case "equals" ->
          machine.either(
              Identity.isInstance(machine, operands.get(1), type),
              () ->
                  machine.dispatch(
                      Identity.cast(machine, operands.get(1), type),
                      other -> equal(machine, self, other)),
              () -> machine.i32(0));
      default -> text(machine, self);
    };
  }

  private static AbstractValue text(Machine machine, AbstractObject self) {
    String opening =
        machine.classes().sourceName(Descriptors.internalName(self.kind().type())) + "[";
    List<String> types = new ArrayList<>(List.of(Descriptors.STRING));
    List<AbstractValue> parts = new ArrayList<>(List.of(PoolConstants.value(machine, opening)));
    List<Field> components = components(machine, self);
    for (int i = 0; i < components.size(); i++) {
      types.addAll(List.of(Descriptors.STRING, components.get(i).descriptor()));
      parts.add(
          PoolConstants.value(machine, (i == 0 ? "" : ", ") + components.get(i).name() + "="));
      parts.add(Instances.component(machine, self, i));
    }
    types.add(Descriptors.STRING);
    parts.add(PoolConstants.value(machine, "]"));
    return HostCode.concatenate(machine, types, parts);
  }

  private static AbstractValue hash(Machine machine, AbstractObject self) {
    Builder out = machine.out();
    Value hash = out.i32(0);
    List<Field> components = components(machine, self);
    for (int i = 0; i < components.size(); i++) {
      String type = components.get(i).descriptor();
      MethodCall call =
          Descriptors.isReference(type)
              ? MethodCall.ofStatic(OBJECTS, "hashCode", "(" + OBJECT + ")I")
              : MethodCall.ofStatic(boxOf(type), "hashCode", "(" + type + ")I");
      Value next =
          machine.value(machine.invoke(call, List.of(Instances.component(machine, self, i))));
      hash = out.emit(Op.ADD, out.emit(Op.MUL, hash, 31), next);
    }
    return new Scalar(hash);
  }

  /** As in the JDK, the last component comes first, and no {@code equals} follows a difference. */
  private static AbstractValue equal(Machine machine, AbstractObject self, AbstractObject other) {
    Builder out = machine.out();
    Value all = out.truth(true);
    List<Field> components = components(machine, self);
    machine.state().push(machine.referenceTo(other), 1); // lest a join drop it
    for (int i = components.size() - 1; i >= 0; i--) {
      String type = components.get(i).descriptor();
      List<AbstractValue> pair =
          List.of(Instances.component(machine, self, i), Instances.component(machine, other, i));
      if (Descriptors.isReference(type)) {
        MethodCall equals = MethodCall.ofStatic(OBJECTS, "equals", "(" + OBJECT + OBJECT + ")Z");
        AbstractValue isEqual =
            machine.either(all, () -> machine.invoke(equals, pair), () -> machine.i32(0));
        all = out.not(out.emit(Op.EQ, machine.value(isEqual), 0));
      } else {
        MethodCall compare = MethodCall.ofStatic(boxOf(type), "compare", "(" + type + type + ")I");
        all =
            out.emit(Op.AND, all, out.emit(Op.EQ, machine.value(machine.invoke(compare, pair)), 0));
      }
    }
    machine.state().pop();
    return Conditions.asInt(out, all);
  }

  private static List<Field> components(Machine machine, AbstractObject record) {
    return machine.classes().instanceFields(Descriptors.internalName(record.kind().type()));
  }

  private static String boxOf(String primitive) {
    return Descriptors.internalName(PrimitiveType.of(primitive).boxType());
  }
}
