package dev.jptx.frontend.calls;

import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.objects.HostData;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The strings whose characters a kernel can read: constants, numerals, and those that the launch
 * copies. Each has {@code length} and {@code charAt}, on which the library builds other methods.
 */
final class ReadableStrings {
  private static final MethodCall REPEAT =
      new MethodCall(INVOKEVIRTUAL, "java/lang/String", "repeat", "(I)" + Descriptors.STRING);

  private ReadableStrings() {}

  /** Null unless all strings among the operands can be read, and the method is one of those. */
  static @Nullable AbstractValue invoke(
      Machine machine, AbstractObject receiver, MethodCall call, List<AbstractValue> operands) {
    if (receiver.kind() instanceof Kind.HostValue && machine.position().onThrowPath()) {
      return null; // the host can make the call
    }
    HostData input = HostData.ofString(machine, receiver).orElse(null);
    if (input != null && call.name().equals("length")) {
      return new Scalar(input.length());
    }
    if (input != null && call.name().equals("charAt")) {
      return charAt(machine, input, machine.value(operands.get(1)));
    }
    return AbstractValue.objectsAmong(operands).stream()
            .anyMatch(object -> isUnreadable(machine, object))
        ? null
        : substitute(machine, call, operands);
  }

  private static AbstractValue charAt(Machine machine, HostData text, Value index) {
    Value length = text.length();
    // The exception's message depends only on the length.
    Expression blanks =
        Expression.call(REPEAT, List.of(Expression.text(" "), Expression.number(length)));
    ConstantStrings.checkIndex(machine, blanks, index, length);
    return text.character(index);
  }

  private static boolean isUnreadable(Machine machine, AbstractObject object) {
    return object.kind() instanceof Kind.HostValue
        && ConstantStrings.textOf(object) == null
        && !NumeralStrings.isNumeral(object)
        && HostData.ofString(machine, object).isEmpty();
  }

  private static @Nullable AbstractValue substitute(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    Method method =
        machine
            .classes()
            .declared(
                Library.PACKAGE + "StringSubstitute",
                call.name(),
                "(" + Descriptors.STRING + call.descriptor().substring(1));
    return method == null ? null : machine.inline(method, operands);
  }
}
