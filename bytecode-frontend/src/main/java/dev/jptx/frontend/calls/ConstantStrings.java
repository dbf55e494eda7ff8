package dev.jptx.frontend.calls;

import dev.jptx.frontend.arrays.ArrayAccess;
import dev.jptx.frontend.arrays.LocalArrays;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.RuntimeClasses;
import dev.jptx.frontend.machine.Checks;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.IndexedSelect;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.UnreachableCode;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.recipe.RecipeTerm;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Choice;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The methods that read a string whose characters the compiler knows. */
final class ConstantStrings {
  private static final MethodCall OUT_OF_RANGE =
      MethodCall.ofStatic(
          RuntimeClasses.JDK_MESSAGES,
          "ofCharAt",
          "(" + Descriptors.STRING + "I)" + Descriptors.STRING);

  private ConstantStrings() {}

  /** Null unless the receiver is such a string, and the method is one of them. */
  static @Nullable AbstractValue invoke(
      Machine machine, AbstractObject receiver, MethodCall call, List<AbstractValue> operands) {
    String text = textOf(receiver);
    if (text == null) {
      return null;
    }
    return switch (call.name() + call.descriptor()) {
      case "length()I" -> machine.i32(text.length());
      case "isEmpty()Z" -> machine.i32(text.isEmpty() ? 1 : 0);
      case "hashCode()I" -> machine.i32(text.hashCode());
      case "charAt(I)C" -> charAt(machine, text, machine.value(operands.get(1)));
      case "indexOf(I)I" -> indexOf(machine, text, machine.value(operands.get(1)));
      case "toCharArray()[C" -> toCharArray(machine, text);
      case "equals(Ljava/lang/Object;)Z" -> isEqual(machine, text, operands.get(1));
      default -> null;
    };
  }

  static @Nullable String textOf(AbstractObject object) {
    return object.kind() instanceof Kind.HostValue hosted
            && hosted.recipe() instanceof RecipeTerm.Text constant
        ? constant.text()
        : null;
  }

  private static AbstractValue charAt(Machine machine, String text, Value index) {
    Checks.require(
        machine,
        machine.out().emit(Op.ULT, index, text.length()),
        "java/lang/StringIndexOutOfBoundsException",
        () ->
            Expression.call(
                OUT_OF_RANGE, List.of(Expression.text(text), Expression.number(index))));
    if (text.isEmpty()) {
      throw new UnreachableCode(); // no index passed the check
    }
    return IndexedSelect.pick(
        machine, index, text.chars().<AbstractValue>mapToObj(machine::i32).toList());
  }

  private static AbstractValue indexOf(Machine machine, String text, Value sought) {
    Builder out = machine.out();
    Value index = out.i32(-1);
    for (int c : IntStream.concat(text.chars(), text.codePoints()).distinct().toArray()) {
      index = out.emit(Op.SELECT, out.emit(Op.EQ, sought, c), out.i32(text.indexOf(c)), index);
    }
    return new Scalar(index);
  }

  private static AbstractValue toCharArray(Machine machine, String text) {
    AbstractValue array = LocalArrays.allocate(machine, "[C", List.of(machine.i32(text.length())));
    return machine.keeping(
        array,
        () -> {
          for (int i = 0; i < text.length(); i++) {
            ArrayAccess.store(machine, array, machine.i32(i), machine.i32(text.charAt(i)));
          }
        });
  }

  private static @Nullable AbstractValue isEqual(
      Machine machine, String text, AbstractValue other) {
    Value equal = machine.out().truth(false);
    for (Choice choice : machine.reference(other).choices()) {
      String otherText = textOf(choice.entity());
      if (otherText == null) {
        return null;
      }
      if (otherText.equals(text)) {
        equal = machine.out().emit(Op.OR, equal, choice.condition());
      }
    }
    return Conditions.asInt(
        machine.out(), machine.out().emit(Op.AND, equal, machine.reference(other).present()));
  }
}
