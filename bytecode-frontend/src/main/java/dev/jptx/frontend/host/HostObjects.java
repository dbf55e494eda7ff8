package dev.jptx.frontend.host;

import static dev.jptx.frontend.classfile.Descriptors.STRING;

import dev.jptx.frontend.Finding;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Constructors;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.machine.Checks;
import dev.jptx.frontend.machine.Exceptions;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Refusal;
import dev.jptx.frontend.machine.ThrowSites;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.AbstractValue.Unusable;
import dev.jptx.frontend.state.Kind;
import dev.jptx.frontend.state.Kind.HostObject;
import dev.jptx.ir.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;

/**
 * Mutable objects that exist only on the host: string builders, exceptions and, on a throw path,
 * the JDK's other objects. Each is a {@link HostObject} that holds the recipe for its present
 * state.
 */
public final class HostObjects {
  private static final Set<String> BUILDERS =
      Set.of("Ljava/lang/StringBuilder;", "Ljava/lang/StringBuffer;");

  /** The methods of {@code Throwable} that change nothing. */
  private static final Set<String> QUERIES =
      Set.of("getMessage", "getLocalizedMessage", "toString", "getCause", "getSuppressed");

  private static final Set<String> READ_THE_STACK = Set.of("printStackTrace", "getStackTrace");

  private static final MethodCall REQUIRE_NON_NULL =
      MethodCall.ofStatic(
          "java/util/Objects", "requireNonNull", "(%s)%<s".formatted(Descriptors.OBJECT));

  private HostObjects() {}

  /** Whether it is a builder or an exception, which a kernel may make anywhere. */
  public static boolean isBuilderOrException(Machine machine, String type) {
    return BUILDERS.contains(type) || isException(machine, type);
  }

  static boolean isBuilder(String type) {
    return BUILDERS.contains(type);
  }

  private static boolean isException(Machine machine, String type) {
    return machine.classes().isAssignable(type, Descriptors.THROWABLE);
  }

  /** {@code new} */
  public static AbstractValue allocate(Machine machine, String type, List<AbstractValue> zeros) {
    List<AbstractValue> fields =
        new ArrayList<>(List.of(machine.nullReference(), machine.i32(ThrowSites.NONE)));
    fields.addAll(zeros);
    return machine.create(new HostObject(type, true), fields);
  }

  /** What a method of the host returns, as a mutable object if later calls may change it. */
  static AbstractValue wrapResult(Machine machine, String type, Reference result) {
    boolean changeable =
        isBuilderOrException(machine, type)
            || machine.classes().isAssignable(type, "Ljava/util/Collection;")
            || machine.classes().isAssignable(type, "Ljava/util/Map;");
    return changeable
        ? machine.create(
            new HostObject(type, BUILDERS.contains(type)),
            List.of(result, machine.i32(ThrowSites.NONE)))
        : result;
  }

  /** A field of an exception, if the GPU knows its value. */
  public static Optional<AbstractValue> field(
      Machine machine, AbstractObject object, FieldInsnNode access) {
    return indexOf(machine, object, access)
        .map(index -> machine.state().field(object, index))
        .filter(value -> !(value instanceof Unusable))
        .filter(value -> hasNoRecipe(machine, object) || !holdsMutableInstance(value));
  }

  /** The recipe of the exception that it is a part of would miss its changes. */
  private static boolean holdsMutableInstance(AbstractValue value) {
    return AbstractValue.objectsAmong(List.of(value)).stream()
        .anyMatch(part -> part.kind() instanceof Kind.Instance && !part.isValue());
  }

  /** Stores a field of an exception, unless its recipe would miss that. Returns whether it did. */
  public static boolean setField(
      Machine machine, AbstractObject object, FieldInsnNode access, AbstractValue value) {
    Optional<Integer> index =
        indexOf(machine, object, access).filter(any -> hasNoRecipe(machine, object));
    index.ifPresent(at -> machine.state().setField(object, at, value));
    return index.isPresent();
  }

  private static Optional<Integer> indexOf(
      Machine machine, AbstractObject object, FieldInsnNode access) {
    Classes classes = machine.classes();
    HostObject kind = (HostObject) object.kind();
    return classes
        .field(access)
        .filter(field -> kind.isExact())
        .map(classes.instanceFields(Descriptors.internalName(kind.type()))::indexOf)
        .map(index -> HostObject.DECLARED + index);
  }

  /** As while an exception's own code is inlined, since the host will replay that call whole. */
  private static boolean hasNoRecipe(Machine machine, AbstractObject object) {
    return machine.state().field(object, HostObject.RECIPE) instanceof Unusable;
  }

  /** The recipe of a thrown exception. */
  public static Expression thrown(Machine machine, AbstractObject exception) {
    boolean isExact = exception.kind() instanceof HostObject kind && kind.isExact();
    if (isExact && hasNoRecipe(machine, exception)) {
      return withUnknownMessage(exception.kind().type());
    }
    Expression recipe = new RecipeBuilder(machine, true).object(Descriptors.OBJECT, exception);
    // What the host reads or computes may be null.
    return isExact || recipe.term().hasUnknown()
        ? recipe
        : Expression.call(REQUIRE_NON_NULL, List.of(recipe));
  }

  /** An exception whose changes cannot be replayed, as when a loop makes them, keeps its class. */
  private static Expression withUnknownMessage(String type) {
    return Expression.call(
        MethodCall.constructor(Descriptors.internalName(type), "(" + STRING + ")V"),
        List.of(Expression.UNKNOWN));
  }

  /** Adds a constructor or a method call to the recipe, for the host to replay. */
  public static AbstractValue invoke(
      Machine machine, AbstractObject object, MethodCall call, List<AbstractValue> operands) {
    String type = object.kind().type();
    if (BUILDERS.contains(type)) {
      return invokeOnBuilder(machine, object, call, operands);
    }
    Method code = codeOf(machine.classes(), type, call);
    Optional<AbstractValue> got =
        Optional.ofNullable(code)
            .flatMap(Method::returnedField)
            .flatMap(access -> field(machine, object, access));
    if (got.isPresent()) {
      return got.get();
    }
    boolean isException = isException(machine, type);
    if (isException && (READ_THE_STACK.contains(call.name()) || exposesItsState(machine, code))) {
      Finding finding = machine.finding(Problem.HOST_ONLY, call.toString());
      machine.report(finding); // leaving it out would lose output, or changes to the exception
      throw new Refusal(finding);
    }
    boolean isExact = ((HostObject) object.kind()).isExact();
    boolean isFluent =
        code == null ? isException && call.name().equals("initCause") : code.returnsThis();
    if (isException && code == null && call.name().equals("addSuppressed")) {
      checkSuppressed(machine, object, machine.reference(operands.get(1)));
    }
    if (isException && isExact && hasNoRecipe(machine, object)) {
      if (code != null) {
        return machine.inline(code, operands);
      }
      return isFluent ? operands.get(0) : machine.state().field(object, HostObject.RECIPE);
    }
    requireNoSideEffects(machine, call, code, operands);
    Expression made = new RecipeBuilder(machine, true).call(call, operands);
    if (!call.isConstructor() && !isException) {
      HostCode.invalidate(machine, call, operands.subList(1, operands.size()));
    }
    AbstractValue site =
        call.isConstructor()
            ? Exceptions.here(machine, object.kind())
            : machine.state().field(object, HostObject.SITE);
    AbstractValue computed =
        code != null && isExact ? runOwnCode(machine, object, call, code, operands) : null;
    machine.state().setField(object, HostObject.SITE, site);
    if (call.isConstructor()) {
      setRecipe(machine, object, machine.hostValue(type, made));
    } else if (!(isException && code == null && QUERIES.contains(call.name()))) {
      boolean isLost =
          isException && isExact && made.term().operands().get(0).equals(Expression.UNKNOWN.term());
      setRecipe(
          machine,
          object,
          machine.hostValue(type, isLost ? withUnknownMessage(type) : made.forItsReceiver()));
    }
    if (computed instanceof AbstractValue.Scalar) {
      return computed;
    }
    return isFluent ? operands.get(0) : HostCode.resultOf(machine, call, operands, made);
  }

  private static void checkSuppressed(Machine machine, AbstractObject exception, Reference other) {
    Checks.require(
        machine,
        other.present(),
        "java/lang/NullPointerException",
        () -> Expression.text("Cannot suppress a null exception."));
    for (AbstractValue.Choice choice : other.choices()) {
      if (choice.entity() == exception) {
        Checks.require(
            machine,
            machine.out().not(machine.out().emit(Op.AND, other.present(), choice.condition())),
            "java/lang/IllegalArgumentException",
            () -> Expression.text("Self-suppression not permitted"));
      }
    }
  }

  /**
   * Runs an exception's constructor or method on the GPU too, for what it throws and stores. If it
   * is left to the host alone, the fields that it may have set become unusable.
   */
  private static @Nullable AbstractValue runOwnCode(
      Machine machine,
      AbstractObject exception,
      MethodCall call,
      Method code,
      List<AbstractValue> operands) {
    List<Field> fields =
        machine.classes().instanceFields(Descriptors.internalName(exception.kind().type()));
    if (Omissions.effectsCanBeSeen(machine, operands)) {
      setRecipe(machine, exception, new Unusable(machine.finding(Problem.STRING, call.toString())));
      int height = machine.state().height();
      machine.state().push(operands.get(0), 1); // lest a join drop it
      AbstractValue result = Omissions.inlineOrReplay(machine, code, operands);
      machine.state().setHeight(height);
      if (!(result instanceof Unusable)) {
        return result;
      }
    }
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      AbstractValue old = machine.state().field(exception, HostObject.DECLARED + i);
      if (call.isConstructor()
          || !field.isFinal()
          || !Omissions.areImmutable(machine, List.of(old))) {
        int argument =
            field.isFinal() && field.owner().equals(code.owner())
                ? Constructors.storedArgument(code, field)
                : -1;
        AbstractValue value =
            argument >= 0
                ? operands.get(1 + argument)
                : new Unusable(machine.finding(Problem.HOST_ONLY, field.toString()));
        machine.state().setField(exception, HostObject.DECLARED + i, value);
      }
    }
    return null;
  }

  /** Whether it returns a part of an exception, whose changes the recipe would miss. */
  private static boolean exposesItsState(Machine machine, @Nullable Method code) {
    if (code == null || code.returnsThis()) {
      return false;
    }
    String result = Descriptors.result(code.descriptor());
    return Descriptors.isReference(result)
        && !result.equals(STRING)
        && PrimitiveType.boxedBy(result).isEmpty()
        && (result.startsWith("[") || !machine.classes().isEnum(Descriptors.internalName(result)));
  }

  private static @Nullable Method codeOf(Classes classes, String type, MethodCall call) {
    if (Jdk.isCollection(classes, Descriptors.internalName(type))) {
      return null; // the host makes those whole
    }
    if (call.isConstructor()) {
      return classes.declared(call.owner(), call.name(), call.descriptor());
    }
    return call.opcode() == Opcodes.INVOKESPECIAL
        ? classes.resolve(call.owner(), call.name(), call.descriptor())
        : classes.dispatch(
            Descriptors.internalName(type), call.owner(), call.name(), call.descriptor());
  }

  private static void setRecipe(Machine machine, AbstractObject object, AbstractValue recipe) {
    machine.state().setField(object, HostObject.RECIPE, recipe);
  }

  /** The host makes an exception only if it ends the launch, so its code must not matter before. */
  private static void requireNoSideEffects(
      Machine machine, MethodCall call, @Nullable Method code, List<AbstractValue> operands) {
    if (code != null
        && !machine.position().onThrowPath()
        && !((Omissions.areImmutable(machine, operands) || Omissions.areUnshared(machine, operands))
            && Constructors.hasNoSideEffects(machine.classes(), code, false))) {
      throw machine.refusal(Problem.HOST_ONLY, call + ", away from a throw that ends the launch,");
    }
  }

  /** A builder's recipe is its text so far. */
  private static AbstractValue invokeOnBuilder(
      Machine machine, AbstractObject builder, MethodCall call, List<AbstractValue> operands) {
    List<String> types = call.operandTypes();
    if (call.name().equals("toString")) {
      return machine.state().field(builder, HostObject.RECIPE);
    }
    if (call.isConstructor()) {
      setRecipe(machine, builder, firstText(machine, types, operands));
    } else if (call.name().equals("append") && types.size() == 2 && !types.get(1).equals("[C")) {
      machine.state().push(operands.get(0), 1); // a toString may merge paths, or append to it
      AbstractValue more =
          HostCode.concatenate(machine, types.subList(1, 2), operands.subList(1, 2));
      machine.state().pop();
      AbstractValue text = machine.state().field(builder, HostObject.RECIPE);
      setRecipe(
          machine,
          builder,
          HostCode.concatenate(machine, List.of(STRING, STRING), List.of(text, more)));
    } else {
      Finding finding = machine.finding(Problem.STRING, call.toString());
      setRecipe(machine, builder, new Unusable(finding));
      throw new Refusal(finding);
    }
    return operands.get(0);
  }

  /** A builder's constructor takes nothing, a capacity or text. */
  private static AbstractValue firstText(
      Machine machine, List<String> types, List<AbstractValue> operands) {
    AbstractValue text = machine.hostValue(STRING, Expression.text(""));
    if (types.size() == 2 && operands.get(1) instanceof AbstractValue.Scalar capacity) {
      Checks.arrayLength(machine, capacity.value());
    } else if (types.size() == 2 && !types.get(1).equals("I")) {
      text = operands.get(1);
      if (text instanceof Reference reference) {
        Checks.nonNull(machine, reference);
      }
    }
    return HostCode.concatenate(machine, List.of(STRING), List.of(text));
  }
}
