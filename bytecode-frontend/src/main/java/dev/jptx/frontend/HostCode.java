package dev.jptx.frontend;

import static dev.jptx.frontend.classfile.Descriptors.OBJECT;
import static dev.jptx.frontend.classfile.Descriptors.STRING;

import dev.jptx.frontend.Operand.Reference;
import dev.jptx.frontend.Operand.Scalar;
import dev.jptx.frontend.classfile.Constructors;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.ir.Op;
import dev.jptx.ir.Recipe;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Strings, exceptions and printing. None of that code runs on the GPU: it becomes a recipe, which
 * the host follows if a thread reports the values that go into it.
 */
final class HostCode {
  private static final Set<String> BUILDERS =
      Set.of("Ljava/lang/StringBuilder;", "Ljava/lang/StringBuffer;");

  /** Calls that only make text, and so can wait for the host anywhere. */
  private static final Set<String> TEXT_MAKERS =
      Set.of(
          "toString",
          "valueOf",
          "format",
          "formatted",
          "concat",
          "join",
          "repeat",
          "name",
          "toHexString",
          "toBinaryString",
          "toOctalString",
          "toUnsignedString",
          "lineSeparator");

  static final Expression STANDARD_OUT = Expression.field("java/lang/System", "out");
  static final Expression STANDARD_ERROR = Expression.field("java/lang/System", "err");

  private HostCode() {}

  static Reference hold(Machine machine, String type, Expression expression) {
    return machine.copy(
        new Kind.Hosted(type, expression.text()),
        expression.values().stream().map(Scalar::new).toList());
  }

  /** Whether objects of this class are made by the host. */
  static boolean makes(Machine machine, String type) {
    return BUILDERS.contains(type) || machine.classes().isAssignable(type, "Ljava/lang/Throwable;");
  }

  /** A call of a method that has no GPU version. */
  static Operand invoke(Machine machine, Call call, List<Operand> operands) {
    boolean makesText = call.resultType().equals(STRING) && TEXT_MAKERS.contains(call.name());
    if (!makesText && !Omissions.areFixed(machine, operands)) {
      return invokeOnChangeable(machine, call, operands);
    }
    if (!makesText && !machine.position().doomed()) {
      operands.forEach(machine::usable); // one error is enough for a chain of calls
      throw machine.refusal(problemWith(call.owner()), call.toString());
    }
    try {
      return resultOf(machine, call, new Describer(machine, false).call(call, operands));
    } catch (Refusal refusal) {
      return new Operand.Unusable(refusal.finding());
    }
  }

  /** The host would get a copy, and what it did to that would be lost. */
  private static Operand invokeOnChangeable(Machine machine, Call call, List<Operand> operands) {
    operands.forEach(machine::usable);
    Finding finding = machine.finding(problemWith(call.owner()), call.toString());
    Omissions.spoil(machine, operands, finding);
    throw new Refusal(finding);
  }

  static Problem problemWith(String className) {
    String home = Descriptors.packageOf(className);
    if (home.startsWith("dev/jptx")) {
      return Problem.HOST_ONLY;
    }
    if (className.startsWith("java/lang/String") || className.equals("java/lang/CharSequence")) {
      return Problem.STRING;
    }
    if (className.equals("java/lang/StrictMath")) {
      return Problem.STRICT_MATH;
    }
    if (home.matches("java/(io|nio/file|nio/channels|net|sql|util/logging).*")) {
      return Problem.INPUT_OUTPUT;
    }
    return className.matches(
            "java/util/(stream/.*|.*(List|Map|Set|Queue|Deque|Collections?|Iterator|Stack|Vector))")
        ? Problem.COLLECTION
        : Problem.JDK_MEMBER;
  }

  /** On the way to an exception, the host runs the user's methods that make text or exceptions. */
  static @Nullable Operand leaveToHost(Machine machine, Call call, List<Operand> operands) {
    String result = call.resultType();
    if (call.opcode() == Opcodes.INVOKESPECIAL
        || !(result.equals(STRING) || (result.startsWith("L") && makes(machine, result)))) {
      return null;
    }
    try {
      return resultOf(machine, call, new Describer(machine, false).call(call, operands));
    } catch (Refusal cannotBeSent) {
      return null;
    }
  }

  static Operand invokeOn(Machine machine, Entity receiver, Call call, List<Operand> operands) {
    if (receiver.kind() instanceof Kind.HostedCell cell) {
      if (BUILDERS.contains(cell.type())) {
        return invokeOnBuilder(machine, receiver, call, operands);
      }
      return invokeOnCell(machine, receiver, cell.type(), call, operands);
    }
    if (isStandardStream(receiver)
        && Set.of("print", "println", "printf", "format").contains(call.name())) {
      return print(machine, call, operands);
    }
    if (isStandardStream(receiver) && call.name().equals("flush")) {
      return machine.nothing(); // the host prints it all when it next waits
    }
    return invoke(machine, call, operands);
  }

  /**
   * The object stands for its constructor and the calls made on it since, which the host repeats.
   */
  private static Operand invokeOnCell(
      Machine machine, Entity object, String type, Call call, List<Operand> operands) {
    requireHarmless(machine, call, operands);
    Expression made = new Describer(machine, true).call(call, operands);
    machine
        .state()
        .setField(
            object, 0, hold(machine, type, call.isConstructor() ? made : made.forItsReceiver()));
    return resultOf(machine, call, made);
  }

  private static Operand resultOf(Machine machine, Call call, Expression expression) {
    String type = call.resultType();
    Reference result = hold(machine, type, expression);
    return type.startsWith("L") && makes(machine, type)
        ? machine.create(new Kind.HostedCell(type), List.of(result))
        : result;
  }

  private static boolean isStandardStream(Entity object) {
    return object.kind() instanceof Kind.Hosted hosted
        && (hosted.recipe().equals(STANDARD_OUT.text())
            || hosted.recipe().equals(STANDARD_ERROR.text()));
  }

  /** Whether it is not null. Only the host knows that of what its methods return. */
  static Value isPresent(Machine machine, Operand operand) {
    Reference reference = machine.reference(operand);
    for (Operand.Choice choice : reference.choices()) {
      if (choice.entity().kind() instanceof Kind.Hosted hosted
          && Expression.mayBeNull(hosted.recipe())) {
        throw machine.refusal(
            Problem.STRING, "a test of this " + Descriptors.display(hosted.type()));
      }
    }
    return reference.present();
  }

  /** The host makes an exception only if it is thrown, so until then its code must not matter. */
  private static void requireHarmless(Machine machine, Call call, List<Operand> operands) {
    Method code = machine.classes().resolve(call.owner(), call.name(), call.descriptor());
    if (code != null
        && !machine.position().doomed()
        && !(Omissions.areFixed(machine, operands)
            && Constructors.isQuiet(machine.classes(), code, false))) {
      throw machine.refusal(Problem.HOST_ONLY, call + ", away from a throw,");
    }
  }

  /** A builder stands for its text so far. */
  private static Operand invokeOnBuilder(
      Machine machine, Entity builder, Call call, List<Operand> operands) {
    List<String> types = call.operandTypes();
    boolean takesText = types.size() == 2 && !types.get(1).equals("[C");
    Operand text = machine.state().field(builder, 0);
    if (call.name().equals("toString")) {
      return text;
    }
    if (call.isConstructor()) {
      boolean seeded = takesText && !types.get(1).equals("I");
      text = seeded ? operands.get(1) : hold(machine, STRING, Expression.text(""));
      machine.state().setField(builder, 0, concatenate(machine, List.of(STRING), List.of(text)));
    } else if (call.name().equals("append") && takesText) {
      machine
          .state()
          .setField(
              builder,
              0,
              concatenate(machine, List.of(STRING, types.get(1)), List.of(text, operands.get(1))));
    } else {
      Finding finding = machine.finding(Problem.STRING, call.toString());
      machine.state().setField(builder, 0, new Operand.Unusable(finding));
      throw new Refusal(finding);
    }
    return operands.get(0);
  }

  static Operand concatenate(Machine machine, List<String> types, List<Operand> parts) {
    List<String> asText =
        types.stream().map(type -> Descriptors.isReference(type) ? OBJECT : type).toList();
    int height = machine.state().frame().height();
    parts.forEach(part -> machine.state().frame().push(part, 1)); // a toString may merge paths
    try {
      return hold(
          machine,
          STRING,
          Expression.join(new Describer(machine, machine.position().doomed()).all(asText, parts)));
    } catch (Refusal refusal) {
      return new Operand.Unusable(refusal.finding());
    } finally {
      machine.state().frame().setHeight(height);
    }
  }

  static Operand printf(Machine machine, List<Operand> operands) {
    Call printf = Call.ofStatic(RuntimeTypes.GPU, "printf", "(" + STRING + "[" + OBJECT + ")V");
    return print(machine, printf, operands);
  }

  private static Operand print(Machine machine, Call call, List<Operand> operands) {
    machine.journal().add(Journal.Effect.PRINTS);
    Expression print;
    try {
      print = new Describer(machine, false).call(call, operands);
      if (print.hasUnknown()) {
        throw machine.refusal(Problem.UNPRINTABLE, "a part of this text");
      }
    } catch (Refusal refusal) {
      machine.report(refusal.finding()); // output matters even on the way to an exception
      throw refusal;
    }
    machine.out().emit(Op.PRINT, new Recipe(print.text()), print.values());
    return operands.get(0);
  }
}
