package dev.jptx.frontend.objects;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.host.HostCode;
import dev.jptx.frontend.host.HostObjects;
import dev.jptx.frontend.host.Omissions;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractObject.Phase;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.Kind;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.FieldInsnNode;

/** Objects of the user's classes: making them, and their fields. */
public final class Instances {
  /** The JDK's classes whose constructors do nothing that a kernel can see. */
  private static final Set<String> EMPTY_BASES =
      Set.of("java/lang/Object", "java/lang/Record", "java/lang/Number", "java/lang/Enum");

  private Instances() {}

  public static Kind.Instance kindOf(Machine machine, String className) {
    List<Field> fields = machine.classes().instanceFields(className);
    String type = Descriptors.of(className);
    return new Kind.Instance(
        type,
        fields.stream().allMatch(Field::isFinal) || machine.knowledge().isAssumedUnchanging(type));
  }

  public static AbstractValue zero(Machine machine, String type) {
    return Descriptors.isReference(type)
        ? machine.nullReference()
        : new Scalar(machine.out().constant(PrimitiveType.of(type).type(), 0));
  }

  public static AbstractValue allocate(Machine machine, String type) {
    String className = Descriptors.internalName(type);
    boolean foreign = Jdk.owns(className) && !EMPTY_BASES.contains(className);
    if (HostObjects.isBuilderOrException(machine, type)
        || (foreign && machine.position().onThrowPath())) {
      if (!machine.position().onThrowPath()) {
        ClassInitialization.trigger(machine, className);
      }
      return HostObjects.allocate(machine, type, zeros(machine, className));
    }
    if (!Library.madeFor(className).equals(className)) {
      return allocate(machine, Descriptors.of(Library.madeFor(className)));
    }
    if (foreign && !Jdk.isCompiled(className)) {
      // Its constructor, or else its first use, reports that.
      return new AbstractValue.Unusable(
          machine.finding(HostCode.problemWith(className), "new " + Descriptors.display(type)));
    }
    ClassInitialization.trigger(machine, className);
    Kind kind =
        machine.knowledge().needsIdentity(type)
            ? new Kind.Instance(type, false)
            : kindOf(machine, className);
    return machine.add(new AbstractObject(kind, false, Phase.ALLOCATED), zeros(machine, className));
  }

  private static List<AbstractValue> zeros(Machine machine, String className) {
    return machine.classes().instanceFields(className).stream()
        .map(field -> zero(machine, field.descriptor()))
        .toList();
  }

  public static AbstractValue construct(
      Machine machine,
      AbstractObject object,
      MethodCall constructor,
      List<AbstractValue> operands) {
    boolean outermost = object.phase() == Phase.ALLOCATED;
    object.advanceTo(Phase.CONSTRUCTING);
    try {
      String owner = constructor.owner();
      String made = Library.madeFor(owner);
      if (!made.equals(owner) && object.kind().type().equals(Descriptors.of(made))) {
        return outermost ? constructSubstitute(machine, constructor, operands) : machine.nothing();
      }
      return EMPTY_BASES.contains(owner)
          ? machine.nothing()
          : machine.invokeAs(owner, constructor, operands);
    } finally {
      object.advanceTo(outermost ? Phase.COMPLETE : Phase.CONSTRUCTING);
    }
  }

  /** Its subclass has the JDK's constructors, and needs nothing of theirs. */
  private static AbstractValue constructSubstitute(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    Method own =
        machine.classes().declared(Library.madeFor(call.owner()), call.name(), call.descriptor());
    return own == null ? HostCode.invoke(machine, call, operands) : machine.inline(own, operands);
  }

  public static AbstractValue get(Machine machine, AbstractValue receiver, FieldInsnNode node) {
    return machine.dispatch(
        receiver,
        object -> {
          if (object.kind() instanceof Kind.HostObject) {
            return HostObjects.field(machine, object, node)
                .orElseThrow(() -> machine.refusal(Problem.HOST_ONLY, Statics.nameOf(node)));
          }
          Field field = resolve(machine, object, node);
          return object.kind() instanceof Kind.EnumConstant
              ? Enums.field(machine, object, field)
              : fieldOf(machine, object, field);
        });
  }

  private static AbstractValue fieldOf(Machine machine, AbstractObject object, Field field) {
    return object.kind() instanceof Kind.InputObject
        ? HostData.of(machine, object).field(field)
        : machine.state().field(object, indexOf(machine, object, field));
  }

  /** A record's component, by its position; or an enum constant's ordinal. */
  public static AbstractValue component(Machine machine, AbstractObject object, int position) {
    String className = Descriptors.internalName(object.kind().type());
    return object.kind() instanceof Kind.InputObject
        ? fieldOf(machine, object, machine.classes().instanceFields(className).get(position))
        : machine.state().field(object, position);
  }

  public static AbstractValue put(
      Machine machine, AbstractValue receiver, FieldInsnNode node, AbstractValue value) {
    return machine.dispatch(
        receiver,
        object -> {
          if (object.kind() instanceof Kind.HostObject) {
            if (HostObjects.setField(machine, object, node, value)) {
              return machine.nothing();
            }
            Omissions.invalidate(
                machine,
                List.of(machine.referenceTo(object)),
                machine.finding(Problem.HOST_ONLY, Statics.nameOf(node)));
          }
          Field field = resolve(machine, object, node);
          if (object.isValue()) {
            if (machine.knowledge().isAssumedUnchanging(object.kind().type())) {
              machine.journal().add(new Journal.LostIdentity(object.kind().type()));
            }
            throw machine.refusal(
                Problem.HOST_STORE,
                object.kind() instanceof Kind.InputObject input
                    ? input.path().then(field).name()
                    : field.toString());
          }
          set(machine, object, indexOf(machine, object, field), value);
          return machine.nothing();
        });
  }

  /** Stores to a field of an object that the kernel made. */
  public static void set(Machine machine, AbstractObject object, int index, AbstractValue value) {
    if (object.phase() == Phase.COMPLETE) {
      machine.journal().add(Journal.Effect.CHANGES);
    }
    machine.state().setField(object, index, value);
  }

  private static Field resolve(Machine machine, AbstractObject object, FieldInsnNode node) {
    String name = Statics.nameOf(node);
    if (object.kind() instanceof Kind.HostValue) {
      throw HostCode.refusal(machine, object);
    }
    if (!(object.kind() instanceof Kind.Instance
        || object.kind() instanceof Kind.InputObject
        || object.kind() instanceof Kind.EnumConstant)) {
      throw machine.refusal(Problem.HOST_ONLY, name);
    }
    return machine
        .classes()
        .field(node)
        .orElseThrow(() -> machine.refusal(Problem.JDK_MEMBER, name));
  }

  private static int indexOf(Machine machine, AbstractObject object, Field field) {
    return machine
        .classes()
        .instanceFields(Descriptors.internalName(object.kind().type()))
        .indexOf(field);
  }
}
