package dev.jptx.frontend.objects;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.host.HostCode;
import dev.jptx.frontend.machine.Checks;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.recipe.RecipeTerm;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Choice;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.HostPath;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.function.UnaryOperator;

/** Which object a reference holds: {@code ==}, {@code instanceof} and casts. */
public final class Identity {
  private Identity() {}

  public static Value same(Machine machine, AbstractValue left, AbstractValue right) {
    Builder out = machine.out();
    Reference x = machine.reference(left);
    Reference y = machine.reference(right);
    Value bothNull =
        out.emit(
            Op.AND,
            out.not(HostCode.isPresent(machine, x)),
            out.not(HostCode.isPresent(machine, y)));
    return out.emit(Op.OR, bothNull, sameObject(machine, x.choices(), y.choices()));
  }

  /** Whether both are one object, of a class whose {@code equals} is written by hand. */
  public static Value sameWithOwnEquals(Machine machine, AbstractValue left, AbstractValue right) {
    List<Choice> candidates =
        machine.reference(left).choices().stream()
            .filter(choice -> hasOwnEquals(machine, choice.entity().kind()))
            .toList();
    return sameObject(machine, candidates, machine.reference(right).choices());
  }

  private static boolean hasOwnEquals(Machine machine, Kind kind) {
    Method equals =
        kind.hasOwnClass()
            ? machine
                .classes()
                .resolve(
                    Descriptors.internalName(kind.type()),
                    "equals",
                    "(" + Descriptors.OBJECT + ")Z")
            : null;
    return equals != null && !equals.isGeneratedForRecord();
  }

  private static Value sameObject(Machine machine, List<Choice> left, List<Choice> right) {
    Builder out = machine.out();
    Value same = out.truth(false);
    for (Choice a : left) {
      for (Choice b : right) {
        Value chosen = out.emit(Op.AND, a.condition(), b.condition());
        same =
            out.emit(
                Op.OR,
                same,
                out.emit(Op.AND, chosen, same(machine, a.entity(), b.entity(), chosen)));
      }
    }
    return same;
  }

  private static Value same(Machine machine, AbstractObject a, AbstractObject b, Value chosen) {
    if (a != b && (a.kind() instanceof Kind.OnHost || b.kind() instanceof Kind.OnHost)) {
      return a.kind() instanceof Kind.OnHost
          ? sameOnHost(machine, a, b, chosen)
          : sameOnHost(machine, b, a, chosen);
    }
    if (a == b || !a.kind().type().equals(b.kind().type())) {
      return machine.out().truth(a == b);
    }
    if (a.kind() instanceof Kind.EnumConstant) {
      return machine.out().emit(Op.EQ, Enums.ordinal(machine, a), Enums.ordinal(machine, b));
    }
    if (a.kind() instanceof Kind.HostValue x
        && b.kind() instanceof Kind.HostValue y
        && x.recipe() instanceof RecipeTerm.ClassLiteral
        && y.recipe() instanceof RecipeTerm.ClassLiteral) {
      return machine.out().truth(x.equals(y));
    }
    if (JdkStatics.isSingleton(machine, a)) {
      return machine.out().truth(true);
    }
    if (a.kind().type().equals("Ljava/nio/ByteOrder;")
        && a.kind() instanceof Kind.Instance
        && b.kind() instanceof Kind.Instance) {
      return sameName(machine, a, b);
    }
    if (hasIdentity(machine, a) && hasIdentity(machine, b)) {
      return machine.out().emit(Op.EQ, identityOf(machine, a), identityOf(machine, b));
    }
    if (isOnStack(a) || isOnStack(b)) {
      return isOnStack(a) && isOnStack(b)
          ? machine.out().emit(Op.EQ, addressOf(machine, a), addressOf(machine, b))
          : machine.out().truth(false);
    }
    boolean inRegisters =
        a.kind() instanceof Kind.LocalArray || b.kind() instanceof Kind.LocalArray;
    if ((a.isCopy() || b.isCopy()) && !inRegisters) {
      machine.journal().add(new Journal.LostIdentity(a.kind().type()));
      throw machine.refusal(Problem.IDENTITY, Descriptors.display(a.kind().type()));
    }
    return machine.out().truth(false);
  }

  /** For constants that are like an enum's, and have their name as their only field. */
  private static Value sameName(Machine machine, AbstractObject a, AbstractObject b) {
    Value same = machine.out().truth(false);
    AbstractValue other = machine.state().field(b, 0);
    for (Choice x : machine.reference(machine.state().field(a, 0)).choices()) {
      for (Choice y : machine.reference(other).choices()) {
        if (x.entity().kind().equals(y.entity().kind())) {
          Value both = machine.out().emit(Op.AND, x.condition(), y.condition());
          same = machine.out().emit(Op.OR, same, both);
        }
      }
    }
    return same;
  }

  private static Value sameOnHost(
      Machine machine, AbstractObject input, AbstractObject other, Value chosen) {
    Builder out = machine.out();
    HostData data = HostData.of(machine, input).onlyIf(chosen);
    if (other.kind() instanceof Kind.OnHost) {
      return out.emit(
          Op.EQ, data.identity(), HostData.of(machine, other).onlyIf(chosen).identity());
    }
    String type = other.kind().type();
    boolean mayBeOne =
        type.equals(input.kind().type()) || InputObjects.mayAlsoBe(machine, input.kind(), type);
    if (!mayBeOne || !other.isCopy() || other.kind() instanceof Kind.LocalArray) {
      return out.truth(false);
    }
    if (other.kind() instanceof Kind.EnumConstant) {
      return same(machine, data.read(type), machine.referenceTo(other));
    }
    machine.journal().add(new Journal.LostIdentity(type));
    throw machine.refusal(Problem.IDENTITY, Descriptors.display(type));
  }

  /** Whether it is an array of the host's that {@link HostData#arrayOf} has given one. */
  private static boolean hasIdentity(Machine machine, AbstractObject object) {
    return object.kind() instanceof Kind.MemoryArray array
        && array.space() == Kind.Space.GLOBAL
        && machine.state().fields(object).size() > HostData.ARRAY_IDENTITY;
  }

  private static Value identityOf(Machine machine, AbstractObject array) {
    return machine.value(machine.state().field(array, HostData.ARRAY_IDENTITY));
  }

  private static boolean isOnStack(AbstractObject object) {
    return object.kind() instanceof Kind.MemoryArray array && array.space().isLocal();
  }

  private static Value addressOf(Machine machine, AbstractObject array) {
    return machine.out().emit(Op.BITCAST, machine.value(machine.state().field(array, 0)));
  }

  public static AbstractValue classOf(Machine machine, String type) {
    return machine.hostValue(
        "Ljava/lang/Class;", Expression.of(new RecipeTerm.ClassLiteral(onJvm(type))));
  }

  public static Value isInstance(Machine machine, AbstractValue operand, String type) {
    Reference reference = machine.reference(operand);
    HostCode.isPresent(machine, reference);
    Value any = anyOf(machine, reference, instances(machine, reference, type));
    for (Choice choice : reference.choices()) {
      if (InputObjects.mayAlsoBe(machine, choice.entity().kind(), type)) {
        Value holds = HostData.of(machine, choice.entity()).onlyIf(choice.condition()).holds(type);
        any = machine.out().emit(Op.OR, any, machine.out().emit(Op.AND, choice.condition(), holds));
      }
    }
    return any;
  }

  private static List<Choice> instances(Machine machine, Reference reference, String type) {
    reference.choices().forEach(choice -> requireKnownClass(machine, choice.entity().kind(), type));
    return reference.choices().stream()
        .filter(
            choice ->
                machine.classes().isAssignable(choice.entity().kind().type(), type)
                    || (choice.entity().kind() instanceof Kind.Lambda lambda
                        && Lambdas.hasMarker(machine, lambda, type)))
        .toList();
  }

  /** On the JVM, a copy of the host's array has that array's class, which may be the type. */
  private static void requireKnownClass(Machine machine, Kind kind, String type) {
    HostPath original = machine.knowledge().copiedTables.get(kind.type());
    if (original != null
        && !(kind instanceof Kind.OnHost)
        && !type.equals(kind.type())
        && machine.classes().isAssignable(type, kind.type())) {
      throw machine.refusal(Problem.UNKNOWN_CLASS, "a copy of " + original.name());
    }
  }

  private static Value anyOf(Machine machine, Reference reference, List<Choice> some) {
    if (some.size() == reference.choices().size()) {
      return reference.present();
    }
    Value any = machine.out().truth(false);
    for (Choice choice : some) {
      any = machine.out().emit(Op.OR, any, choice.condition());
    }
    return any;
  }

  public static AbstractValue cast(Machine machine, AbstractValue operand, String type) {
    return narrow(
        machine,
        operand,
        type,
        "java/lang/ClassCastException",
        actual -> "class " + binaryName(actual) + " cannot be cast to class " + binaryName(type));
  }

  /** Throws for each choice that is not of the type, with a message about its own. */
  public static AbstractValue narrow(
      Machine machine,
      AbstractValue operand,
      String type,
      String exception,
      UnaryOperator<String> message) {
    if (!(operand instanceof Reference reference)) {
      return operand;
    }
    if (reference.choices().stream()
        .anyMatch(choice -> InputObjects.mayAlsoBe(machine, choice.entity().kind(), type))) {
      Reference present = Reference.among(reference.choices(), machine.out().truth(true));
      return machine.either(
          reference.present(),
          () ->
              machine.dispatch(
                  present, object -> narrowOne(machine, object, type, exception, message)),
          machine::nullReference);
    }
    List<Choice> certain = instances(machine, reference, type);
    List<Choice> passing =
        reference.choices().stream()
            .filter(
                choice ->
                    certain.contains(choice)
                        || mayBeOfSubtype(machine, choice.entity().kind(), type))
            .toList();
    if (!machine.position().onThrowPath()
        && passing.stream()
            .anyMatch(
                choice ->
                    !certain.contains(choice)
                        && choice.entity().kind() instanceof Kind.HostObject)) {
      throw machine.refusal(Problem.CATCH, "is a " + Descriptors.display(type));
    }
    for (Choice choice : reference.choices()) {
      if (!passing.contains(choice)) {
        Checks.require(
            machine,
            machine.out().not(choice.condition()),
            exception,
            () -> Expression.text(message.apply(choice.entity().kind().type())));
      }
    }
    return passing.isEmpty()
        ? machine.nullReference()
        : Reference.among(passing, reference.present());
  }

  /** Where only the launch knows the class, the object is read again as the narrower type. */
  private static AbstractValue narrowOne(
      Machine machine,
      AbstractObject object,
      String type,
      String exception,
      UnaryOperator<String> message) {
    if (!InputObjects.mayAlsoBe(machine, object.kind(), type)) {
      return narrow(machine, machine.referenceTo(object), type, exception, message);
    }
    HostData data = HostData.of(machine, object);
    Checks.require(
        machine,
        data.holds(type),
        exception,
        () -> Expression.text(message.apply(object.kind().type())));
    return data.read(type);
  }

  /** Whether the host makes the object, and only it can tell if that is of the type. */
  private static boolean mayBeOfSubtype(Machine machine, Kind kind, String type) {
    boolean isInexact =
        kind instanceof Kind.HostValue || (kind instanceof Kind.HostObject cell && !cell.isExact());
    return isInexact && machine.classes().mayOverlap(kind.type(), type);
  }

  public static String binaryName(String type) {
    return Descriptors.binaryName(Descriptors.internalName(onJvm(type)));
  }

  private static String onJvm(String type) {
    return type.startsWith("L")
        ? Descriptors.of(Library.standsFor(Descriptors.internalName(type)))
        : type;
  }
}
