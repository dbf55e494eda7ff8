package dev.jptx.frontend.objects;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;

import dev.jptx.format.Reading;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.host.HostCode;
import dev.jptx.frontend.machine.Checks;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Calls on objects that stay on the host, and what is known of their classes. */
public final class InputObjects {
  private static final String OBJECTS = "[" + Descriptors.OBJECT;
  private static final Set<String> OF_EVERY_OBJECT = Set.of("equals", "getClass");

  private InputObjects() {}

  public static AbstractValue invoke(
      Machine machine, AbstractObject receiver, MethodCall call, List<AbstractValue> operands) {
    Kind.InputObject kind = (Kind.InputObject) receiver.kind();
    Classes classes = machine.classes();
    String className = Descriptors.internalName(kind.type());
    Method method = classes.dispatch(className, call.owner(), call.name(), call.descriptor());
    boolean isFixed = method != null && method.has(ACC_PRIVATE | ACC_FINAL);
    if (call.opcode() != INVOKESPECIAL && !isFixed) {
      machine.inputs().noteCall(kind.path(), kind.declared(), call.name());
    }
    if (Jdk.isCollection(classes, className)) {
      return invokeOnCollection(machine, receiver, call, operands);
    }
    if (Jdk.isAtomic(className) && !OF_EVERY_OBJECT.contains(call.name())) {
      if (!call.name().equals("get")) {
        throw machine.refusal(Problem.THREADS, call.toString());
      }
      return machine.usable(HostData.of(machine, receiver).content(className, call.resultType()));
    }
    boolean isAbstract =
        method != null
            ? method.has(ACC_ABSTRACT)
            : Jdk.owns(className) && !OF_EVERY_OBJECT.contains(call.name());
    if (isAbstract && call.opcode() != INVOKESPECIAL && !machine.position().onThrowPath()) {
      throw machine.refusal(Problem.UNKNOWN_CLASS, kind.path().name());
    }
    return machine.invokeAs(className, call, operands);
  }

  /** A substitute takes the elements as an array; of a map, its keys and its values. */
  private static AbstractValue invokeOnCollection(
      Machine machine, AbstractObject receiver, MethodCall call, List<AbstractValue> operands) {
    if (call.isGetClass() && machine.position().inLibrary()) {
      // The JDK asks only to take a shortcut for a class of its own, as in new ArrayList<>(list).
      return Identity.classOf(machine, Descriptors.OBJECT);
    }
    boolean isMap = machine.classes().isAssignable(receiver.kind().type(), "Ljava/util/Map;");
    List<String> steps =
        isMap ? List.of(Reading.ELEMENTS, Reading.VALUES) : List.of(Reading.ELEMENTS);
    // A library may declare an iterator class of its own.
    String descriptor =
        call.name().equals("iterator") && operands.size() == 1
            ? "()Ljava/util/Iterator;"
            : call.descriptor();
    Method substitute =
        machine
            .classes()
            .declared(
                Library.PACKAGE + (isMap ? "MapSubstitute" : "CollectionSubstitute"),
                call.name(),
                "(" + OBJECTS.repeat(steps.size()) + descriptor.substring(1));
    if (substitute == null) {
      return HostCode.invoke(machine, call, operands);
    }
    if (call.descriptor().startsWith("(" + Descriptors.OBJECT)) {
      checkKey(machine, receiver, machine.reference(operands.get(1)));
    }
    if (!isMap && call.name().equals("get")) {
      HostData list = HostData.of(machine, receiver);
      Checks.listIndex(machine, list.failsAsArray(), machine.value(operands.get(1)), list.length());
    }
    List<AbstractValue> arguments = new ArrayList<>();
    steps.forEach(step -> arguments.add(HostData.of(machine, receiver).table(OBJECTS, step)));
    arguments.addAll(operands.subList(1, operands.size()));
    return machine.inline(substitute, arguments);
  }

  /** {@code HashMap} can be searched for null, and {@code Map.of} cannot. */
  private static void checkKey(
      Machine machine, AbstractObject collection, AbstractValue.Reference key) {
    if (!key.present().isConstant(1)) {
      Value allowed =
          machine.out().emit(Op.OR, key.present(), HostData.of(machine, collection).findsNull());
      Checks.require(machine, allowed, "java/lang/NullPointerException", () -> Expression.NULL);
    }
  }

  /** Whether the value may be such an object. */
  static boolean isAmong(AbstractValue value) {
    return value instanceof AbstractValue.Reference reference
        && reference.choices().stream()
            .anyMatch(choice -> choice.entity().kind() instanceof Kind.InputObject);
  }

  /** Whether only the launch can tell if an object is also of that type. */
  static boolean mayAlsoBe(Machine machine, Kind kind, String type) {
    Classes classes = machine.classes();
    if (!(kind instanceof Kind.OnHost)
        || (kind instanceof Kind.InputObject object && object.declared().isEmpty())
        || classes.isAssignable(kind.type(), type)) {
      return false;
    }
    return classes.mayOverlap(kind.type(), type);
  }
}
