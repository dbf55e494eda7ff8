package dev.jptx.frontend.machine;

import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.recipe.RecipeTerm;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.function.Supplier;

/** The places where Java throws, with the JVM's own messages. */
public final class Checks {
  private static final String OUT_OF_BOUNDS = "java/lang/IndexOutOfBoundsException";

  private static final String OUT_OF_ARRAY = "java/lang/ArrayIndexOutOfBoundsException";

  private static final String ILLEGAL_ARGUMENT = "java/lang/IllegalArgumentException";

  private static final String NULL_POINTER = "java/lang/NullPointerException";

  private Checks() {}

  static void nonZero(Machine machine, Value divisor) {
    Builder out = machine.out();
    Value nonZero = out.not(out.emit(Op.EQ, divisor, 0));
    require(machine, nonZero, "java/lang/ArithmeticException", () -> Expression.text("/ by zero"));
  }

  public static void nonNull(Machine machine, Reference reference) {
    require(machine, isPresent(machine, reference), NULL_POINTER, () -> Expression.NULL);
  }

  /** The check that {@code boundsChecks = false} leaves out, unless the kernel catches it. */
  public static void element(Machine machine, Kind array, Value index, Value length) {
    String exception = array.type().startsWith("[") ? OUT_OF_ARRAY : OUT_OF_BOUNDS;
    // A constant index out of range has no element in registers to stand for.
    if (machine.spec().boundsChecks()
        || (index.isConstant() && length.isConstant())
        || Exceptions.isCaught(machine, Descriptors.of(exception))) {
      index(machine, machine.out().emit(Op.ULT, index, length), exception, index, length);
    }
  }

  /** The check of an index into a list. Some throw as an array does, such as {@code asList}'s. */
  public static void listIndex(Machine machine, Value failsAsArray, Value index, Value length) {
    Builder out = machine.out();
    Value inRange = out.emit(Op.ULT, index, length);
    if (Exceptions.isCaught(machine, Descriptors.of(OUT_OF_ARRAY))) {
      index(machine, out.emit(Op.OR, out.not(failsAsArray), inRange), OUT_OF_ARRAY, index, length);
      index(machine, inRange, OUT_OF_BOUNDS, index, length);
    } else if (!inRange.isConstant(1)) {
      // No handler tells them apart, so one check will do, and the host picks the class.
      Expression message = outOfBounds(index, length);
      Value flag = machine.value(Conditions.asInt(out, failsAsArray));
      Exceptions.throwUnless(
          machine,
          inRange,
          new Kind.HostObject(Descriptors.of(OUT_OF_BOUNDS), true),
          Expression.either(
              Expression.value(PrimitiveType.BOOLEAN, flag),
              create(OUT_OF_ARRAY, message),
              create(OUT_OF_BOUNDS, message)));
    }
  }

  public static void arrayLength(Machine machine, Value length) {
    Value natural = machine.out().not(machine.out().emit(Op.LT, length, 0));
    require(
        machine,
        natural,
        "java/lang/NegativeArraySizeException",
        () -> Expression.join(List.of(Expression.number(length))));
  }

  public static void aligned(Machine machine, Value address, int bytes, Value index) {
    aligned(
        machine,
        address,
        bytes,
        () ->
            Expression.join(
                List.of(
                    Expression.text("Index "),
                    Expression.number(index),
                    Expression.text(" is not aligned to " + bytes + " bytes"))));
  }

  public static void aligned(
      Machine machine, Value address, int bytes, Supplier<Expression> message) {
    Builder out = machine.out();
    Value excess = out.emit(Op.AND, out.emit(Op.BITCAST, address), bytes - 1L);
    argument(machine, out.emit(Op.EQ, excess, 0), message);
  }

  /** A check of a place in an array. It is left out as that of an {@link #element} is. */
  public static void argument(Machine machine, Value isLegal, Supplier<Expression> message) {
    if (machine.spec().boundsChecks()
        || Exceptions.isCaught(machine, Descriptors.of(ILLEGAL_ARGUMENT))) {
      require(machine, isLegal, ILLEGAL_ARGUMENT, message);
    }
  }

  /** {@code Objects.checkIndex}, whose length may be negative. */
  public static void checkIndex(Machine machine, Value index, Value length) {
    Builder out = machine.out();
    Value inRange =
        out.emit(Op.AND, out.not(out.emit(Op.LT, index, 0)), out.emit(Op.LT, index, length));
    index(machine, inRange, OUT_OF_BOUNDS, index, length);
  }

  private static void index(
      Machine machine, Value inRange, String exception, Value index, Value length) {
    require(machine, inRange, exception, () -> outOfBounds(index, length));
  }

  /** The JDK's message for a bad index. */
  public static Expression outOfBounds(Value index, Value length) {
    return Expression.join(
        List.of(
            Expression.text("Index "),
            Expression.number(index),
            Expression.text(" out of bounds for length "),
            Expression.number(length)));
  }

  public static void require(
      Machine machine, Value condition, String exception, Supplier<Expression> message) {
    if (!condition.isConstant(1)) {
      Kind.HostObject kind = new Kind.HostObject(Descriptors.of(exception), true);
      Exceptions.throwUnless(machine, condition, kind, create(exception, message.get()));
    }
  }

  /** For a limit that a JVM does not have, so that no handler may hide it. */
  static void requireUncaught(
      Machine machine, Value condition, String exception, Expression message) {
    if (!condition.isConstant(1)) {
      Exceptions.failUnless(machine, condition, create(exception, message));
    }
  }

  public static void initialized(Machine machine, Value succeeded, String className) {
    Exceptions.throwUnless(
        machine,
        succeeded,
        new Kind.HostObject("Ljava/lang/Error;", false),
        Expression.of(new RecipeTerm.InitializationError(Descriptors.of(className))));
  }

  /** An array in memory has no room for a null. Java would store it, so nothing catches this. */
  public static Reference storable(Machine machine, AbstractValue value) {
    Reference reference = machine.reference(value);
    if (!reference.present().isConstant(1)) {
      Exceptions.failUnless(
          machine, isPresent(machine, reference), create(NULL_POINTER, Expression.NULL));
    }
    return Reference.among(reference.choices(), machine.out().truth(true));
  }

  private static Value isPresent(Machine machine, Reference reference) {
    return reference.choices().isEmpty() ? machine.out().truth(false) : reference.present();
  }

  private static Expression create(String exception, Expression message) {
    return Expression.call(
        MethodCall.constructor(exception, "(Ljava/lang/String;)V"), List.of(message));
  }
}
