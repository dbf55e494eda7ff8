package dev.jptx.frontend.calls;

import dev.jptx.format.StageLayout;
import dev.jptx.frontend.Input;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Refusal;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.ir.Aux;
import dev.jptx.ir.Builder;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.Objects;

/** The methods of the runtime's {@code HopperIntrinsics}: what Hopper's API cannot say in PTX. */
final class HopperCalls {
  static final String OWNER = "dev/jptx/runtime/intrinsic/HopperIntrinsics";

  /** More of the smallest tiles fit in no shared memory. */
  private static final int MOST_STAGES = 256;

  private HopperCalls() {}

  static AbstractValue apply(Machine machine, MethodCall call, List<AbstractValue> operands) {
    machine.inputs().noteNativePtx();
    return switch (call.name()) {
      case "clusterSize" -> machine.i32(machine.spec().resources().cluster());
      case "registerBudget" -> machine.i32(machine.spec().resources().registers());
      case "alignDynamicShared" -> align(machine, machine.value(operands.get(0)));
      case "canFault" -> Conditions.asInt(machine.out(), machine.out().emit(Op.CAN_FAULT));
      case "loadStages" -> loadStages(machine, machine.value(operands.get(0)));
      case "encodedMap" ->
          machine.dispatch(
              operands.get(0), array -> encodedMap(machine, array, machine.value(operands.get(1))));
      case "refuse" -> throw refusal(machine, operands.get(0), operands.get(1));
      default -> throw machine.refusal(Problem.NATIVE_METHOD, call.toString());
    };
  }

  private static Refusal refusal(Machine machine, AbstractValue rule, AbstractValue sizes) {
    Object[] numbers =
        machine.state().fields(machine.reference(sizes).only()).stream()
            .map(machine::value)
            .map(size -> size.isConstant() ? String.valueOf(size.bits()) : "?")
            .toArray();
    String text = Objects.requireNonNull(ConstantStrings.textOf(machine.reference(rule).only()));
    machine.journal().add(new Journal.WantsUnrolling());
    return machine.refusal(Problem.TILE_SHAPE, text.formatted(numbers));
  }

  private static AbstractValue align(Machine machine, Value bytes) {
    Builder out = machine.out();
    Value used = machine.value(machine.state().dynamicSharedUsed());
    Value aligned = out.emit(Op.AND, out.emit(Op.ADD, used, bytes.bits() - 1), -bytes.bits());
    machine.state().setDynamicSharedUsed(new Scalar(aligned));
    return machine.nothing();
  }

  private static AbstractValue loadStages(Machine machine, Value stages) {
    if (!stages.isConstant() || stages.bits() < 1 || stages.bits() > MOST_STAGES) {
      throw machine.refusal(
          Problem.TILE_SHAPE, "a pipeline has a constant number of stages, up to " + MOST_STAGES);
    }
    Aux.Bytes bytes = new Aux.Bytes((int) stages.bits() * StageLayout.BYTES);
    return new Scalar(machine.out().emit(Op.LOAD_STAGES, bytes));
  }

  /** A hidden parameter for each tensor and height of box. */
  private static AbstractValue encodedMap(Machine machine, AbstractObject array, Value boxRows) {
    if (!(machine.value(machine.state().field(array, 0)).aux() instanceof KernelParameter.Part part)
        || machine.inputs().all().stream().noneMatch(input -> isByValue(input, part))) {
      throw machine.refusal(Problem.TENSOR_MAP, "it must know which parameter this one is");
    }
    if (!boxRows.isConstant()) {
      throw machine.refusal(Problem.TENSOR_MAP, "it must know the rows of this tile");
    }
    String tensor = part.parameter().name();
    KernelParameter map =
        new KernelParameter(
            tensor + ".map" + boxRows.bits(),
            new KernelParameter.EncodedMap(tensor, (int) boxRows.bits()));
    List<KernelParameter> parameters = machine.out().kernel().parameters();
    if (!parameters.contains(map)) {
      parameters.add(map);
    }
    return new Scalar(machine.out().emit(Op.ARGUMENT, map.parts().get(0)));
  }

  private static boolean isByValue(Input input, KernelParameter.Part part) {
    return input.leaf().equals(part.parameter()) && input.source().isEmpty();
  }
}
