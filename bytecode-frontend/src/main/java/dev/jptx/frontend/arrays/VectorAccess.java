package dev.jptx.frontend.arrays;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.objects.Instances;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Inline;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.Vector;
import java.util.ArrayList;
import java.util.List;

/** The methods of the runtime's {@code Vectors}, which are behind {@code Float4.load} and kin. */
public final class VectorAccess {
  private VectorAccess() {}

  /** The operands are an array, an index, and any words to store. */
  public static AbstractValue invoke(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    Vector vector =
        call.name().endsWith("Longs")
            ? new Vector(Type.I64, 2)
            : new Vector(Type.I32, call.name().endsWith("Ints") ? 4 : 1);
    return machine.dispatch(
        operands.get(0),
        array -> {
          Value address = address(machine, array, machine.value(operands.get(1)), vector);
          return operands.size() == 2
              ? load(machine, address, vector, call.resultType())
              : store(machine, address, vector, operands.subList(2, operands.size()));
        });
  }

  private static Value address(Machine machine, AbstractObject array, Value index, Vector vector) {
    if (!(array.kind() instanceof Kind.MemoryArray memory) || memory.space() == Kind.Space.LOCAL) {
      throw machine.refusal(
          Problem.BAD_PTX,
          machine.position().calledName(),
          "it needs an array in global or shared memory, not a local one");
    }
    return ArrayAccess.span(machine, array, index, vector.bytes());
  }

  private static AbstractValue load(Machine machine, Value address, Vector vector, String type) {
    Builder out = machine.out();
    if (vector.count() == 1) {
      return new Scalar(out.emit(Op.LOAD, Cell.S32, address));
    }
    Value tuple = out.emit(Op.LOAD_VECTOR, vector, address);
    List<AbstractValue> words = new ArrayList<>();
    for (int i = 0; i < vector.count(); i++) {
      words.add(new Scalar(out.emit(Op.RESULT, new Inline.Result(i, vector.word()), tuple)));
    }
    return machine.copy(Instances.kindOf(machine, Descriptors.internalName(type)), words);
  }

  private static AbstractValue store(
      Machine machine, Value address, Vector vector, List<AbstractValue> words) {
    machine.journal().add(Journal.Effect.CHANGES);
    List<Value> operands = new ArrayList<>(List.of(address));
    words.forEach(word -> operands.add(machine.value(word)));
    if (vector.count() == 1) {
      machine.out().emit(Op.STORE, Cell.S32, operands);
    } else {
      machine.out().emit(Op.STORE_VECTOR, vector, operands);
    }
    return machine.nothing();
  }
}
