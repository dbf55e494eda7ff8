package dev.jptx.frontend.host;

import static dev.jptx.frontend.classfile.Descriptors.OBJECT;
import static dev.jptx.frontend.classfile.Descriptors.STRING;

import dev.jptx.frontend.Finding;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.classfile.RuntimeClasses;
import dev.jptx.frontend.machine.Checks;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Refusal;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.recipe.RecipeTerm;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Strings, exceptions and printing. None of that code runs on the GPU: it becomes a recipe, which
 * the host follows if a thread reports the values that go into it.
 */
public final class HostCode {
  /**
   * Of the JDK's methods that return a string, those known to do nothing else, which can wait for
   * the host anywhere. The others can only on the way to an exception.
   */
  private static final Set<String> TEXT_MAKERS =
      Set.of(
          "toString",
          "deepToString",
          "valueOf",
          "copyValueOf",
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

  private static final Expression STANDARD_OUT = Expression.field("java/lang/System", "out");
  private static final Expression STANDARD_ERROR = Expression.field("java/lang/System", "err");

  private HostCode() {}

  /** A call of a method that has no GPU version. */
  public static AbstractValue invoke(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    boolean namesAClass = call.owner().equals("java/lang/Class") && call.name().endsWith("Name");
    boolean makesText =
        call.resultType().equals(STRING) && (namesAClass || TEXT_MAKERS.contains(call.name()));
    if (!makesText
        && !(machine.position().onThrowPath() && resultCannotGoStale(machine, call, operands))) {
      operands.forEach(machine::usable); // one error is enough for a chain of calls
      invalidate(machine, call, operands);
      throw new Refusal(unsupported(machine, call, operands));
    }
    checkArguments(machine, call, operands);
    AbstractValue result;
    try {
      result =
          resultOf(machine, call, operands, new RecipeBuilder(machine, false).call(call, operands));
    } catch (Refusal refusal) {
      result = new AbstractValue.Unusable(refusal.finding());
    }
    if (!makesText) {
      invalidate(machine, call, operands);
    }
    return result;
  }

  /** The host may never make the text, so the kernel makes those checks of String's that it can. */
  private static void checkArguments(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    if (!call.owner().equals("java/lang/String")) {
      return;
    }
    if (call.name().equals("repeat") && operands.get(1) instanceof AbstractValue.Scalar count) {
      Checks.require(
          machine,
          machine.out().not(machine.out().emit(Op.LT, count.value(), 0)),
          "java/lang/IllegalArgumentException",
          () ->
              Expression.join(
                  List.of(
                      Expression.text("count is negative: "), Expression.number(count.value()))));
    } else if (call.name().equals("concat") && operands.get(1) instanceof Reference other) {
      Checks.nonNull(machine, other);
    }
  }

  /** A result may be a view of an array, and would miss what the kernel stores there later. */
  private static boolean resultCannotGoStale(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    return call.resultType().equals(STRING)
        || !Descriptors.isReference(call.resultType())
        || Omissions.areUnshared(machine, operands);
  }

  /** The host works on copies, so operands that the call might change become unusable. */
  static void invalidate(Machine machine, MethodCall call, List<AbstractValue> operands) {
    if (!Omissions.areImmutable(machine, operands)) {
      Omissions.invalidate(machine, operands, unsupported(machine, call, operands));
    }
  }

  private static Finding unsupported(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    if (!call.isStatic() && isHostsCollection(machine, operands.get(0))) {
      return machine.finding(Problem.HOST_COLLECTION, call.toString());
    }
    boolean draws = call.name().equals("random") && call.owner().endsWith("Math");
    return machine.finding(draws ? Problem.RANDOM : problemWith(call.owner()), call.toString());
  }

  private static boolean isHostsCollection(Machine machine, AbstractValue receiver) {
    return AbstractValue.objectsAmong(List.of(receiver)).stream()
        .anyMatch(
            object ->
                object.kind() instanceof Kind.InputObject input
                    && Jdk.isCollection(machine.classes(), Descriptors.internalName(input.type())));
  }

  /** The result of a call that was left to the host. The first cause of that is remembered. */
  static AbstractValue resultOf(
      Machine machine, MethodCall call, List<AbstractValue> operands, Expression made) {
    Finding cause =
        machine
            .knowledge()
            .deferredError(operands)
            .orElseGet(() -> unsupported(machine, call, operands));
    return HostObjects.wrapResult(
        machine, call.resultType(), deferError(machine, call.resultType(), made, cause));
  }

  /** A host value in place of an error, which is reported only if the GPU needs the value. */
  public static Reference deferError(
      Machine machine, String type, Expression expression, Finding error) {
    machine.knowledge().leftToHost.put(expression.term(), error);
    return machine.hostValue(type, expression);
  }

  public static Refusal refusal(Machine machine, AbstractObject hosted) {
    return new Refusal(machine.hostOnlyError(List.of(machine.referenceTo(hosted))));
  }

  public static Problem problemWith(String className) {
    String home = Descriptors.packageOf(className);
    if (home.startsWith("dev/jptx")) {
      return Problem.HOST_ONLY;
    }
    if (className.startsWith("java/lang/String") || className.equals("java/lang/CharSequence")) {
      return Problem.STRING;
    }
    if (className.matches("java/lang/(Class(Loader)?|reflect/.*|invoke/.*)|sun/misc/Unsafe")) {
      return Problem.REFLECTION;
    }
    if (className.matches("java/(util|security)/.*Random.*")) {
      return Problem.RANDOM;
    }
    if (home.matches("java/security.*|javax/crypto.*")) {
      return Problem.CRYPTOGRAPHY;
    }
    if (home.equals("java/math")) {
      return Problem.BIG_NUMBER;
    }
    if (className.matches(
        "java/(lang/Thread.*|util/concurrent/((atomic|locks)/.*|.*(Executor|Future|Pool|Latch|Barrier|Semaphore).*))")) {
      return Problem.THREADS;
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
  public static @Nullable AbstractValue leaveToHost(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    String result = call.resultType();
    if (call.opcode() == Opcodes.INVOKESPECIAL
        || !(result.equals(STRING) || HostObjects.isBuilderOrException(machine, result))) {
      return null;
    }
    try {
      return resultOf(
          machine, call, operands, new RecipeBuilder(machine, false).call(call, operands));
    } catch (Refusal cannotBeSent) {
      return null;
    }
  }

  public static AbstractValue invokeOn(
      Machine machine, AbstractObject receiver, MethodCall call, List<AbstractValue> operands) {
    if (isStandardStream(receiver)
        && Set.of("print", "println", "printf", "format").contains(call.name())) {
      return print(machine, call, operands);
    }
    if (isStandardStream(receiver) && call.name().equals("flush")) {
      return machine.nothing(); // the host prints it all when it next waits
    }
    return invoke(machine, call, operands);
  }

  private static boolean isStandardStream(AbstractObject object) {
    return object.kind() instanceof Kind.HostValue hosted
        && (hosted.recipe().equals(STANDARD_OUT.term())
            || hosted.recipe().equals(STANDARD_ERROR.term()));
  }

  /** Whether it is not null. Only the host knows that of what it was left to read or call. */
  public static Value isPresent(Machine machine, AbstractValue operand) {
    Reference reference = machine.reference(operand);
    for (AbstractValue.Choice choice : reference.choices()) {
      Kind kind = choice.entity().kind();
      if (kind instanceof Kind.HostValue hosted
          && hosted.recipe() instanceof RecipeTerm.FieldRead
          && machine.knowledge().leftToHost.containsKey(hosted.recipe())) {
        throw refusal(machine, choice.entity());
      }
      if (kind instanceof Kind.HostObject cell && !cell.isExact()) {
        throw machine.refusal(Problem.CATCH, "passes this test");
      }
      if (kind instanceof Kind.HostValue hosted && mayBeNull(hosted.recipe())) {
        throw machine.refusal(Problem.STRING, "a test of this " + Descriptors.display(kind.type()));
      }
    }
    return reference.present();
  }

  /** {@code String}'s own methods never return null, nor do those of a box that make text. */
  private static boolean mayBeNull(RecipeTerm recipe) {
    return recipe instanceof RecipeTerm.Invocation invocation
        && !invocation.call().isConstructor()
        && !invocation.call().owner().equals("java/lang/String")
        && !(invocation.call().resultType().equals(STRING)
            && PrimitiveType.boxedBy(Descriptors.of(invocation.call().owner())).isPresent());
  }

  public static AbstractValue concatenate(
      Machine machine, List<String> types, List<AbstractValue> parts) {
    List<String> asText =
        types.stream().map(type -> Descriptors.isReference(type) ? OBJECT : type).toList();
    int height = machine.state().height();
    parts.forEach(part -> machine.state().push(part, 1)); // a toString may merge paths
    try {
      return machine.hostValue(
          STRING,
          Expression.join(
              new RecipeBuilder(machine, machine.position().onThrowPath()).all(asText, parts)));
    } catch (Refusal refusal) {
      return new AbstractValue.Unusable(refusal.finding());
    } finally {
      machine.state().setHeight(height);
    }
  }

  public static AbstractValue printf(Machine machine, List<AbstractValue> operands) {
    MethodCall printf =
        MethodCall.ofStatic(RuntimeClasses.GPU, "printf", "(" + STRING + "[" + OBJECT + ")V");
    return print(machine, printf, operands);
  }

  private static AbstractValue print(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    machine.journal().add(Journal.Effect.PRINTS);
    Expression print;
    try {
      print = new RecipeBuilder(machine, false).call(call, operands);
      if (print.term().hasUnknown()) {
        throw machine.refusal(Problem.UNPRINTABLE, "a part of this text");
      }
    } catch (Refusal refusal) {
      machine.report(refusal.finding()); // output matters even on the way to an exception
      throw refusal;
    }
    machine.out().emit(Op.PRINT, print.print(), print.values());
    return operands.get(0);
  }
}
