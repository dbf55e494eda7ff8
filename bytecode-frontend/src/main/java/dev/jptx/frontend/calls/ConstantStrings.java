package dev.jptx.frontend.calls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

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
import dev.jptx.frontend.objects.PoolConstants;
import dev.jptx.frontend.objects.Statics;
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
import java.lang.invoke.MethodType;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The methods that read a string whose characters the compiler knows. */
final class ConstantStrings {
  private static final MethodCall OUT_OF_RANGE =
      MethodCall.ofStatic(
          RuntimeClasses.JDK_MESSAGES,
          "ofCharAt",
          "(" + Descriptors.STRING + "I)" + Descriptors.STRING);

  /** Those whose results depend on no locale, and on no version of Unicode. */
  private static final Set<String> EVALUATED =
      Set.of(
          "codePointAt",
          "compareTo",
          "contains",
          "endsWith",
          "getBytes",
          "indexOf",
          "lastIndexOf",
          "replace",
          "startsWith",
          "substring",
          "trim");

  private static final Map<RecipeTerm, Charset> CHARSETS =
      Stream.of(UTF_8, US_ASCII, ISO_8859_1)
          .collect(
              toMap(
                  charset ->
                      Expression.field(Statics.CHARSETS, charset.name().replace('-', '_')).term(),
                  charset -> charset));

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
      case "toCharArray()[C" -> array(machine, "[C", text.chars().toArray());
      case "chars()Ljava/util/stream/IntStream;" -> streamOf(machine, text.chars().toArray());
      case "equals(Ljava/lang/Object;)Z" -> isEqual(machine, text, operands.get(1));
      default -> evaluate(machine, text, call, operands);
    };
  }

  static @Nullable String textOf(AbstractObject object) {
    return object.kind() instanceof Kind.HostValue hosted
            && hosted.recipe() instanceof RecipeTerm.Text constant
        ? constant.text()
        : null;
  }

  static void checkIndex(Machine machine, Expression text, Value index, Value length) {
    Checks.require(
        machine,
        machine.out().emit(Op.ULT, index, length),
        "java/lang/StringIndexOutOfBoundsException",
        () -> Expression.call(OUT_OF_RANGE, List.of(text, Expression.number(index))));
  }

  private static AbstractValue charAt(Machine machine, String text, Value index) {
    checkIndex(machine, Expression.text(text), index, machine.out().i32(text.length()));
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

  /** Makes the call at once. Null unless all arguments are constants, and it returns. */
  private static @Nullable AbstractValue evaluate(
      Machine machine, String text, MethodCall call, List<AbstractValue> operands) {
    boolean needsCharset = call.descriptor().equals("()[B") && text.chars().anyMatch(c -> c > 127);
    if (!EVALUATED.contains(call.name()) || needsCharset) {
      return null;
    }
    List<String> types = call.operandTypes();
    List<Object> arguments = new ArrayList<>();
    for (int i = 1; i < operands.size(); i++) {
      Object argument = constant(types.get(i), operands.get(i));
      if (argument == null) {
        return null;
      }
      arguments.add(argument);
    }
    Object result;
    try {
      Class<?>[] parameters =
          MethodType.fromMethodDescriptorString(call.descriptor(), null).parameterArray();
      result = String.class.getMethod(call.name(), parameters).invoke(text, arguments.toArray());
    } catch (ReflectiveOperationException thrown) {
      return null;
    }
    if (result instanceof byte[] bytes) {
      return array(machine, "[B", IntStream.range(0, bytes.length).map(i -> bytes[i]).toArray());
    }
    return result instanceof Boolean truth
        ? machine.i32(truth ? 1 : 0)
        : PoolConstants.value(machine, result);
  }

  private static @Nullable Object constant(String type, AbstractValue operand) {
    if (operand instanceof Scalar scalar && scalar.value().isConstant()) {
      long bits = scalar.value().bits();
      return type.equals("C") ? Character.valueOf((char) bits) : (Object) (int) bits;
    }
    return operand instanceof AbstractValue.Reference reference
            && reference.isCertain()
            && reference.only().kind() instanceof Kind.HostValue hosted
        ? (hosted.recipe() instanceof RecipeTerm.Text literal
            ? literal.text()
            : CHARSETS.get(hosted.recipe()))
        : null;
  }

  private static AbstractValue array(Machine machine, String type, int[] elements) {
    AbstractValue array =
        LocalArrays.allocate(machine, type, List.of(machine.i32(elements.length)));
    return machine.keeping(
        array,
        () -> {
          for (int i = 0; i < elements.length; i++) {
            ArrayAccess.store(machine, array, machine.i32(i), machine.i32(elements[i]));
          }
        });
  }

  private static AbstractValue streamOf(Machine machine, int[] elements) {
    MethodCall stream =
        MethodCall.ofStatic("java/util/Arrays", "stream", "([I)Ljava/util/stream/IntStream;");
    return machine.invoke(stream, List.of(array(machine, "[I", elements)));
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
