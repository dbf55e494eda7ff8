package dev.jptx.frontend.calls;

import static org.objectweb.asm.Opcodes.D2F;

import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Remark;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Calls such as {@code (float) Math.exp(x)}, which is how Java computes with floats. Under {@code
 * fastMath} they call {@code FloatMath}; otherwise the report says what they cost.
 */
public final class FloatFunctions {
  /** Those that {@code FloatMath} computes in float. */
  private static final Set<String> NAMES =
      Set.of(
          "exp", "pow", "log", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "atan2",
          "tanh");

  private FloatFunctions() {}

  /** Makes any call that an instruction names. */
  public static AbstractValue invoke(
      Machine machine, MethodInsnNode node, List<AbstractValue> operands) {
    if (!node.owner.equals("java/lang/Math")
        || !NAMES.contains(node.name)
        || machine.position().inLibrary()) {
      return Calls.invoke(machine, MethodCall.of(node), operands);
    }
    Builder out = machine.out();
    List<Value> arguments = operands.stream().map(machine::value).toList();
    boolean folds = arguments.stream().allMatch(Value::isConstant);
    boolean squares = node.name.equals("pow") && arguments.get(1).isConstant(Type.F64.encode(2));
    boolean takesFloats = arguments.stream().allMatch(FloatFunctions::isFloat);
    if (folds || squares || !(takesFloats || isCastToFloat(node))) {
      return Calls.invoke(machine, MethodCall.of(node), operands);
    }
    if (takesFloats && isCastToFloat(node) && machine.allowsFastMath()) {
      AbstractValue result =
          Calls.invoke(
              machine,
              MethodCall.ofStatic("dev/jptx/FloatMath", node.name, node.desc.replace('D', 'F')),
              arguments.stream()
                  .<AbstractValue>map(argument -> new Scalar(out.emit(Op.TO_F32, argument)))
                  .toList());
      return new Scalar(out.emit(Op.TO_F64, machine.value(result)));
    }
    String text = "Math.%s runs in double; FloatMath.%<s runs in float".formatted(node.name);
    out.kernel().remarks().add(new Remark(machine.position().site(), text));
    return Calls.invoke(machine, MethodCall.of(node), operands);
  }

  private static boolean isFloat(Value value) {
    if (value.isConstant()) {
      double number = Type.F64.decode(value.bits());
      return (double) (float) number == number;
    }
    return value.is(Op.TO_F64) && value.operand(0).type() == Type.F32;
  }

  private static boolean isCastToFloat(MethodInsnNode node) {
    AbstractInsnNode next = node.getNext();
    while (next != null && next.getOpcode() < 0) { // a label or a line number
      next = next.getNext();
    }
    return next != null && next.getOpcode() == D2F;
  }
}
