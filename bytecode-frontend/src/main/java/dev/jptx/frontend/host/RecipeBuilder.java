package dev.jptx.frontend.host;

import static dev.jptx.frontend.classfile.Descriptors.OBJECT;
import static dev.jptx.frontend.classfile.Descriptors.STRING;

import dev.jptx.format.StatusLayout;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Constructors;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Refusal;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Choice;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.HostPath;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** Builds the recipes from which the host reconstructs values, as they are at this point. */
public final class RecipeBuilder {
  /** What the status block has room for. */
  private static final int MOST_VALUES = StatusLayout.MOST_VALUES;

  private static final int LONGEST_TEXT = 20_000;

  private final Machine machine;
  private final boolean lenient;

  /** If lenient, an operand that cannot be sent is left unknown; otherwise it is refused. */
  public RecipeBuilder(Machine machine, boolean lenient) {
    this.machine = machine;
    this.lenient = lenient;
  }

  Expression call(MethodCall call, List<AbstractValue> operands) {
    int first = call.isConstructor() ? 1 : 0;
    List<String> types = call.operandTypes();
    return Expression.call(
        call, all(types.subList(first, types.size()), operands.subList(first, types.size())));
  }

  List<Expression> all(List<String> types, List<AbstractValue> operands) {
    List<Expression> described = new ArrayList<>();
    int values = 0;
    int length = 0;
    Refusal first = null;
    for (int i = 0; i < types.size(); i++) {
      try {
        Expression next = operand(types.get(i), operands.get(i));
        int characters = next.print().text().length();
        machine.budget().spend(1 + characters / 64);
        if (values + next.values().size() > MOST_VALUES || length + characters > LONGEST_TEXT) {
          throw machine.refusal(
              Problem.UNPRINTABLE,
              "text that grows in a loop, or has more than " + MOST_VALUES + " values,");
        }
        values += next.values().size();
        length += characters;
        described.add(next);
      } catch (Refusal refusal) {
        first = first == null ? refusal : first; // A later operand's toString must still run.
        described.add(Expression.UNKNOWN);
      }
    }
    if (first != null && !lenient) {
      throw first;
    }
    return described;
  }

  private Expression operand(String type, AbstractValue operand) {
    if (operand instanceof Scalar scalar) {
      return Expression.value(PrimitiveType.of(type), scalar.value());
    }
    Reference reference = machine.reference(operand);
    Expression result = reference.present().isConstant(1) ? null : Expression.NULL;
    for (Choice choice : reference.choices()) {
      Expression chosen = choice(type, choice, reference.isCertain());
      if (result != null) {
        Value condition = machine.value(Conditions.asInt(machine.out(), choice.condition()));
        chosen =
            Expression.either(Expression.value(PrimitiveType.BOOLEAN, condition), chosen, result);
      }
      result = chosen;
    }
    return result == null ? Expression.NULL : result;
  }

  /**
   * Where any object will do, it is sent as its text, and its {@code toString} runs when Java's
   * would. An exception may keep what it is given, so it gets a record itself if that can be
   * rebuilt.
   */
  private Expression choice(String type, Choice choice, boolean certain) {
    AbstractObject object = choice.entity();
    String className = Descriptors.internalName(object.kind().type());
    Method toString =
        object.kind().hasOwnClass() && type.equals(OBJECT)
            ? machine.classes().resolve(className, "toString", "()" + STRING)
            : null;
    if (toString == null
        || machine.knowledge().describing.contains(object)
        || (machine.position().onThrowPath() && canBeRebuilt(object))) {
      return object(type, object);
    }
    List<AbstractValue> receiver = List.of(machine.referenceTo(object));
    MethodCall call =
        new MethodCall(Opcodes.INVOKEVIRTUAL, className, "toString", toString.descriptor());
    AbstractValue text =
        machine.either(
            certain ? machine.out().truth(true) : choice.condition(),
            () -> machine.invoke(call, receiver),
            machine::nullReference);
    return operand(STRING, text);
  }

  /** Whether it is a record that holds only such records, and values that cannot change. */
  private boolean canBeRebuilt(AbstractObject object) {
    List<AbstractValue> fields = machine.state().fields(object);
    return object.kind() instanceof Kind.Instance
        && Constructors.replayable(
                machine.classes(), Descriptors.internalName(object.kind().type()))
            != null
        && Omissions.areImmutable(machine, fields)
        && AbstractValue.objectsAmong(fields).stream()
            .allMatch(field -> !field.kind().hasOwnClass() || canBeRebuilt(field));
  }

  public Expression object(String type, AbstractObject object) {
    Kind kind = object.kind();
    List<AbstractValue> fields = machine.state().fields(object);
    if (kind instanceof Kind.HostValue hosted) {
      return new Expression(hosted.recipe(), fields.stream().map(machine::value).toList());
    }
    if (kind instanceof Kind.HostObject) {
      Expression recipe = operand(type, fields.get(Kind.HostObject.RECIPE));
      // A builder's recipe is its text, which will do unless the builder itself is wanted.
      return HostObjects.isBuilder(type)
          ? Expression.call(
              MethodCall.constructor(Descriptors.internalName(type), "(" + STRING + ")V"),
              List.of(recipe))
          : recipe;
    }
    if (kind instanceof Kind.Box box) {
      return operand(box.primitive().descriptor(), fields.get(0));
    }
    if (kind instanceof Kind.EnumConstant) {
      return Expression.enumConstant(kind.type(), machine.value(fields.get(0)));
    }
    if (kind instanceof Kind.OnHost data && kind.type().equals(STRING)) {
      // By the time of the report, the host's field may hold another.
      throw machine.refusal(Problem.STRING, "printing " + data.path().name());
    }
    if (kind instanceof Kind.OnHost data
        && data.path().isStaticChain()
        && machine.position().onThrowPath()) {
      return staticChain(data.path());
    }
    List<AbstractObject> enclosing = machine.knowledge().describing;
    if (enclosing.contains(object)) {
      throw machine.refusal(
          Problem.UNPRINTABLE,
          "an object of " + Descriptors.display(kind.type()) + " that holds itself");
    }
    enclosing.add(object);
    try {
      return aggregate(kind, fields);
    } finally {
      enclosing.remove(enclosing.size() - 1);
    }
  }

  /** What the host finds at the end of the path when it follows the recipe. */
  public static Expression staticChain(HostPath path) {
    List<Field> fields = path.fields();
    Expression value = Expression.field(fields.get(0).owner(), fields.get(0).name());
    for (Field next : fields.subList(1, fields.size())) {
      value = Expression.field(next.owner(), next.name(), value);
    }
    return value;
  }

  private Expression aggregate(Kind kind, List<AbstractValue> fields) {
    if (kind instanceof Kind.LocalArray) {
      List<String> types = Collections.nCopies(fields.size(), kind.type().substring(1));
      return Expression.array(
          kind.type(),
          new RecipeBuilder(
                  machine,
                  machine.position().onThrowPath()
                      && Descriptors.isReference(kind.type().substring(1)))
              .all(types, fields));
    }
    Method constructor =
        kind instanceof Kind.Instance
            ? Constructors.replayable(machine.classes(), Descriptors.internalName(kind.type()))
            : null;
    if (constructor == null) {
      throw machine.refusal(Problem.UNPRINTABLE, "this " + Descriptors.display(kind.type()));
    }
    List<Expression> components =
        new RecipeBuilder(machine, false)
            .all(Descriptors.parameters(constructor.descriptor()), fields);
    return Expression.call(
        MethodCall.constructor(constructor.owner(), constructor.descriptor()), components);
  }
}
