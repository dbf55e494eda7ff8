package dev.jptx.frontend.calls;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.objects.Instances;
import dev.jptx.frontend.recipe.RecipeTerm;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The JDK's {@code Unsafe}, as its atomic classes use it. A kernel's objects belong to one thread,
 * so each access is a plain one. A field's offset is its index, and an array has no header.
 */
final class UnsafeAccess {
  static final String CLASS = "jdk/internal/misc/Unsafe";
  static final String TYPE = Descriptors.of(CLASS);

  /** The operation, without its type and memory order. */
  private static final Pattern ACCESS = Pattern.compile("(\\w+)(Int|Long)[A-Za-z]*");

  private UnsafeAccess() {}

  static AbstractValue instance(Machine machine) {
    return machine.copy(new Kind.Instance(TYPE, true), List.of());
  }

  static AbstractValue invoke(Machine machine, MethodCall call, List<AbstractValue> operands) {
    if (call.name().equals("objectFieldOffset") && operands.size() == 3) {
      return offset(machine, operands.get(1), operands.get(2));
    }
    if (call.name().equals("arrayBaseOffset")) {
      return Instances.zero(machine, call.resultType());
    }
    if (call.name().equals("arrayIndexScale")) {
      String array = ((RecipeTerm.ClassLiteral) recipe(machine, operands.get(1))).type();
      return machine.i32(PrimitiveType.of(array.substring(1)).cell().bytes());
    }
    Matcher access = ACCESS.matcher(call.name());
    if (!access.matches()) {
      throw machine.refusal(Problem.JDK_MEMBER, call.toString());
    }
    return machine.dispatch(
        operands.get(1), object -> access(machine, access.group(1), object, operands));
  }

  /** Counts from the last field, since a subclass's come first. */
  private static AbstractValue offset(Machine machine, AbstractValue type, AbstractValue name) {
    String owner = ((RecipeTerm.ClassLiteral) recipe(machine, type)).type();
    List<String> fields =
        machine.classes().instanceFields(Descriptors.internalName(owner)).stream()
            .map(Field::name)
            .toList();
    int index = fields.indexOf(((RecipeTerm.Text) recipe(machine, name)).text());
    return new Scalar(machine.out().constant(Type.I64, (long) fields.size() - index));
  }

  static RecipeTerm recipe(Machine machine, AbstractValue constant) {
    return ((Kind.HostValue) machine.reference(constant).only().kind()).recipe();
  }

  private static AbstractValue access(
      Machine machine, String operation, AbstractObject object, List<AbstractValue> operands) {
    if (!(object.kind() instanceof Kind.Instance) || object.isValue()) {
      throw machine.refusal(Problem.THREADS, "an atomic variable of the host's");
    }
    Builder out = machine.out();
    int index = machine.state().fields(object).size() - (int) machine.value(operands.get(2)).bits();
    Value old = machine.value(machine.state().field(object, index));
    if (operation.equals("get")) {
      return new Scalar(old);
    }
    Value given = machine.value(operands.get(3));
    Value stored =
        switch (operation) {
          case "put", "getAndSet" -> given;
          case "getAndAdd" -> out.emit(Op.ADD, old, given);
          case "compareAndSet", "weakCompareAndSet", "compareAndExchange" ->
              out.emit(Op.SELECT, out.emit(Op.EQ, old, given), machine.value(operands.get(4)), old);
          default -> throw machine.refusal(Problem.JDK_MEMBER, "Unsafe." + operation);
        };
    Instances.set(machine, object, index, new Scalar(stored));
    return operation.endsWith("ompareAndSet")
        ? Conditions.asInt(out, out.emit(Op.EQ, old, given))
        : new Scalar(old);
  }
}
