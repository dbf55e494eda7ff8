package dev.jptx.frontend.arrays;

import dev.jptx.frontend.classfile.RuntimeClasses;
import dev.jptx.frontend.machine.Checks;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.ElementLayout;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.List;

/**
 * Slices and typed views of device arrays. Each is another address and length, and the optimizer
 * tells from the address which array it lies in.
 */
final class Views {
  private Views() {}

  static AbstractValue slice(Machine machine, AbstractObject array, Value from, Value count) {
    Builder out = machine.out();
    Value length = ArrayAccess.lengthOf(machine, array);
    Value negative = out.emit(Op.OR, out.emit(Op.LT, from, 0), out.emit(Op.LT, count, 0));
    Value tooLong = out.emit(Op.LT, out.emit(Op.SUB, length, from), count);
    Checks.argument(
        machine,
        out.not(out.emit(Op.OR, negative, tooLong)),
        () ->
            Expression.join(
                List.of(
                    Expression.text("a slice of "),
                    Expression.number(count),
                    Expression.text(" elements from "),
                    Expression.number(from),
                    Expression.text(" does not lie within "),
                    Expression.number(length))));
    return at(machine, array.kind(), ArrayAccess.address(machine, array, from), count);
  }

  /** A {@code ByteArray} as the device array of that type. */
  static AbstractValue typed(Machine machine, AbstractObject bytes, String type) {
    ElementLayout element = new ElementLayout.Plain(RuntimeClasses.storedBy(type).orElseThrow());
    int size = element.size();
    Value address = machine.value(machine.state().field(bytes, 0));
    Checks.aligned(
        machine,
        address,
        size,
        () ->
            Expression.text(
                "a view of %s-byte elements must start at a multiple of %1$s bytes"
                    .formatted(size)));
    Value length =
        machine
            .out()
            .emit(
                Op.SHR, ArrayAccess.lengthOf(machine, bytes), Integer.numberOfTrailingZeros(size));
    Kind.Space space = ((Kind.MemoryArray) bytes.kind()).space();
    return at(machine, new Kind.MemoryArray(type, element, space), address, length);
  }

  private static AbstractValue at(Machine machine, Kind kind, Value address, Value length) {
    return machine.copy(kind, List.of(new Scalar(address), new Scalar(length)));
  }
}
