package dev.jptx.frontend.calls;

import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.recipe.RecipeTerm;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The methods that read the text of one integer, as in {@code String.valueOf(n).length()}. */
final class NumeralStrings {
  private static final Set<String> MAKERS =
      Set.of("java/lang/String", "java/lang/Integer", "java/lang/Long");
  private static final Map<String, Integer> RADICES =
      Map.of(
          "valueOf",
          10,
          "toString",
          10,
          "toBinaryString",
          2,
          "toOctalString",
          8,
          "toHexString",
          16);
  private static final Set<String> READERS = Set.of("length", "charAt", "toCharArray", "chars");

  private NumeralStrings() {}

  /** Null unless the receiver is such a string, and the method is one of them. */
  static @Nullable AbstractValue invoke(
      Machine machine, AbstractObject receiver, MethodCall call, List<AbstractValue> operands) {
    RecipeTerm recipe = ((Kind.HostValue) receiver.kind()).recipe();
    int radix = READERS.contains(call.name()) ? radixOf(recipe) : 0;
    if (radix == 0) {
      return null;
    }
    Value number = machine.value(machine.state().field(receiver, 0));
    Value wide =
        number.type() == Type.I64
            ? number
            : machine.out().emit(radix == 10 ? Op.SEXT : Op.ZEXT, number);
    List<AbstractValue> numeral = List.of(new Scalar(wide), machine.i32(radix));
    if (!call.name().equals("charAt")) {
      return machine.callLibrary("Numerals", call.name(), "(JI)" + call.resultType(), numeral);
    }
    AbstractValue index = operands.get(1);
    Value length = machine.value(machine.callLibrary("Numerals", "length", "(JI)I", numeral));
    ConstantStrings.checkIndex(
        machine, new Expression(recipe, List.of(number)), machine.value(index), length);
    return machine.callLibrary(
        "Numerals", "charAt", "(JII)C", List.of(numeral.get(0), numeral.get(1), index));
  }

  static boolean isNumeral(AbstractObject object) {
    return object.kind() instanceof Kind.HostValue hosted && radixOf(hosted.recipe()) != 0;
  }

  /** 0 for any other text. */
  private static int radixOf(RecipeTerm recipe) {
    List<RecipeTerm> parts =
        recipe.operands().stream().filter(part -> !part.equals(new RecipeTerm.Text(""))).toList();
    if (parts.size() != 1
        || !(parts.get(0) instanceof RecipeTerm.Reported reported)
        || (reported.type() != PrimitiveType.INT && reported.type() != PrimitiveType.LONG)) {
      return 0;
    }
    if (recipe instanceof RecipeTerm.Invocation invocation
        && MAKERS.contains(invocation.call().owner())) {
      return RADICES.getOrDefault(invocation.call().name(), 0);
    }
    return recipe instanceof RecipeTerm.Concatenation ? 10 : 0;
  }
}
