package dev.jptx.frontend.arrays;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.RuntimeClasses;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.Map;

/** {@code ByteArray.getInt}, {@code setInt} and their kin. */
final class UnalignedAccess {
  /**
   * How a type lies in the bytes.
   *
   * @param isFloat whether the cell's bits are those of a {@code float} or {@code double}
   * @param convertedAs the device array that converts its elements alike; empty if none does
   */
  private record Encoding(Cell cell, boolean isFloat, String convertedAs) {}

  /** By what follows {@code get} or {@code set}. */
  private static final Map<String, Encoding> ENCODINGS =
      Map.of(
          "Short", new Encoding(Cell.S16_UNALIGNED, false, ""),
          "Int", new Encoding(Cell.S32_UNALIGNED, false, ""),
          "Long", new Encoding(Cell.S64_UNALIGNED, false, ""),
          "Float", new Encoding(Cell.S32_UNALIGNED, true, ""),
          "Double", new Encoding(Cell.S64_UNALIGNED, true, ""),
          "Half", new Encoding(Cell.S16_UNALIGNED, false, RuntimeClasses.HALF_ARRAY),
          "BFloat16", new Encoding(Cell.S16_UNALIGNED, false, RuntimeClasses.BFLOAT16_ARRAY));

  private UnalignedAccess() {}

  /** Refuses any other method of a device array. */
  static AbstractValue invoke(
      Machine machine, AbstractObject array, MethodCall call, List<AbstractValue> operands) {
    Encoding encoding = ENCODINGS.get(call.name().replaceFirst("^[gs]et", ""));
    if (encoding == null) {
      throw machine.refusal(
          Problem.HOST_ONLY, Descriptors.display(array.kind().type()) + "." + call.name());
    }
    Builder out = machine.out();
    Value index =
        ArrayAccess.checkedIndex(
            machine, array, machine.value(operands.get(1)), encoding.cell.bytes());
    Value address = ArrayAccess.address(machine, array, index);
    if (call.name().startsWith("get")) {
      Value bits = out.emit(Op.LOAD, encoding.cell, address);
      return ArrayAccess.decode(
          machine,
          encoding.convertedAs,
          new Scalar(encoding.isFloat ? out.emit(Op.BITCAST, bits) : bits));
    }
    machine.journal().add(Journal.Effect.CHANGES);
    Value value = machine.value(ArrayAccess.encode(machine, encoding.convertedAs, operands.get(2)));
    out.emit(
        Op.STORE, encoding.cell, address, encoding.isFloat ? out.emit(Op.BITCAST, value) : value);
    return machine.nothing();
  }
}
