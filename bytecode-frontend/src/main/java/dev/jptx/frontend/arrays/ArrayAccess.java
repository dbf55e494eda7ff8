package dev.jptx.frontend.arrays;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.classfile.RuntimeClasses;
import dev.jptx.frontend.host.HostCode;
import dev.jptx.frontend.machine.Arithmetic;
import dev.jptx.frontend.machine.Checks;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.IndexedSelect;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.objects.HostData;
import dev.jptx.frontend.objects.Identity;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.ElementLayout;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Aux;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.List;

/** Elements and lengths of all arrays: Java's and the device's, in memory or in registers. */
public final class ArrayAccess {
  private static final String BAD_STORE = "java/lang/ArrayStoreException";

  private ArrayAccess() {}

  public static AbstractValue length(Machine machine, AbstractValue array) {
    return machine.dispatch(array, entity -> new Scalar(lengthOf(machine, entity)));
  }

  static Value lengthOf(Machine machine, AbstractObject array) {
    if (array.kind() instanceof Kind.LocalArray local) {
      return machine.out().i32(local.length());
    }
    if (array.kind() instanceof Kind.MemoryArray) {
      return machine.value(machine.state().field(array, 1));
    }
    if (array.kind() instanceof Kind.InputTable) {
      return HostData.of(machine, array).length();
    }
    throw HostCode.refusal(machine, array);
  }

  public static AbstractValue load(Machine machine, AbstractValue array, AbstractValue index) {
    return machine.dispatch(array, entity -> load(machine, entity, machine.value(index)));
  }

  private static AbstractValue load(Machine machine, AbstractObject array, Value index) {
    if (array.kind() instanceof Kind.SwitchMap map) {
      return IndexedSelect.pick(
          machine, index, map.cases().stream().<AbstractValue>map(machine::i32).toList());
    }
    Checks.element(machine, array.kind(), index, lengthOf(machine, array));
    if (array.kind() instanceof Kind.InputTable table) {
      return HostData.of(machine, array).element(table, index);
    }
    if (StackArrays.holdsReferences(array)) {
      return new StackArrays(machine).load(array, index);
    }
    return array.kind() instanceof Kind.MemoryArray memory
        ? ElementAccess.load(machine, memory.element(), address(machine, array, index))
        : LocalArrays.load(machine, array, index);
  }

  public static AbstractValue store(
      Machine machine, AbstractValue array, AbstractValue index, AbstractValue value) {
    return machine.dispatch(array, entity -> store(machine, entity, machine.value(index), value));
  }

  private static AbstractValue store(
      Machine machine, AbstractObject array, Value index, AbstractValue value) {
    Checks.element(machine, array.kind(), index, lengthOf(machine, array));
    machine.journal().add(Journal.Effect.CHANGES);
    if (array.kind() instanceof Kind.InputTable table) {
      throw machine.refusal(Problem.HOST_STORE, table.path().then(table.step()).name());
    } else if (!(array.kind() instanceof Kind.MemoryArray memory)) {
      LocalArrays.store(
          machine, array, index, storable(machine, array.kind().type().substring(1), value));
    } else if (StackArrays.holdsReferences(array)) {
      new StackArrays(machine)
          .store(array, index, storable(machine, memory.type().substring(1), value));
    } else if (memory.element() instanceof ElementLayout.Row) {
      throw machine.refusal(
          Problem.HOST_STORE, "the list of rows of a " + Descriptors.display(memory.type()));
    } else {
      if (!isJavaArray(array) && value instanceof AbstractValue.Reference record) {
        Checks.nonNull(machine, record); // RecordArray.set throws on the JVM too
      }
      AbstractValue stored = storable(machine, memory.element().type(), value);
      ElementAccess.store(machine, memory.element(), address(machine, array, index), stored);
    }
    return machine.nothing();
  }

  /** Arrays are covariant, so Java checks each object that goes into one. */
  private static AbstractValue storable(Machine machine, String elementType, AbstractValue value) {
    return Descriptors.isReference(elementType)
        ? Identity.narrow(machine, value, elementType, BAD_STORE, Identity::binaryName)
        : value;
  }

  static Value address(Machine machine, AbstractObject array, Value index) {
    Aux size = new Aux.Bytes(((Kind.MemoryArray) array.kind()).element().size());
    return machine
        .out()
        .emit(Op.ELEMENT, size, machine.value(machine.state().field(array, 0)), index);
  }

  /** The checked address of some bytes, aligned to their number; of one element if that is 0. */
  public static Value span(Machine machine, AbstractObject array, Value index, int bytes) {
    int size = ((Kind.MemoryArray) array.kind()).element().size();
    Value first = checkedIndex(machine, array, index, Math.max(1, bytes / size));
    Value address = address(machine, array, first);
    if (bytes > size) {
      Checks.aligned(machine, address, bytes, first);
    }
    return address;
  }

  /** Checks the first and the last of so many elements. The index stays an int if it can. */
  static Value checkedIndex(Machine machine, AbstractObject array, Value index, int count) {
    Builder out = machine.out();
    Value length = lengthOf(machine, array);
    boolean hasIntLength =
        length.type() == Type.I32 || (length.isConstant() && length.bits() <= Integer.MAX_VALUE);
    if (index.is(Op.SEXT) && hasIntLength) {
      index = index.operand(0);
      length = Arithmetic.convert(out, length, PrimitiveType.INT);
    } else if (index.type() != length.type()) {
      index = Arithmetic.convert(out, index, PrimitiveType.LONG);
      length = Arithmetic.convert(out, length, PrimitiveType.LONG);
    }
    Checks.element(machine, array.kind(), index, length);
    if (count > 1) {
      Checks.element(machine, array.kind(), out.emit(Op.ADD, index, count - 1L), length);
    }
    return index;
  }

  public static AbstractValue invoke(
      Machine machine, AbstractObject array, MethodCall call, List<AbstractValue> operands) {
    String type = array.kind().type();
    if (type.startsWith("[")) {
      return switch (call.name()) {
        case "clone" -> LocalArrays.copyOf(machine, array, new Scalar(lengthOf(machine, array)));
        case "equals" ->
            Conditions.asInt(
                machine.out(), Identity.same(machine, operands.get(0), operands.get(1)));
        default -> HostCode.invoke(machine, call, operands);
      };
    }
    return switch (call.name()) {
      case "length" -> new Scalar(lengthOf(machine, array));
      case "getBits" -> load(machine, array, machine.value(operands.get(1)));
      case "setBits" -> store(machine, array, machine.value(operands.get(1)), operands.get(2));
      case "get" -> decode(machine, type, load(machine, array, machine.value(operands.get(1))));
      case "set" ->
          store(
              machine,
              array,
              machine.value(operands.get(1)),
              encode(machine, type, operands.get(2)));
      case "slice" ->
          Views.slice(
              machine, array, machine.value(operands.get(1)), machine.value(operands.get(2)));
      case "asShorts", "asInts", "asLongs", "asFloats", "asDoubles", "asHalves", "asBFloat16s" ->
          Views.typed(machine, array, call.resultType());
      default -> UnalignedAccess.invoke(machine, array, call, operands);
    };
  }

  static AbstractValue decode(Machine machine, String arrayType, AbstractValue stored) {
    return switch (arrayType) {
      case RuntimeClasses.HALF_ARRAY ->
          new Scalar(machine.out().emit(Op.FROM_HALF, machine.value(stored)));
      case RuntimeClasses.BFLOAT16_ARRAY ->
          machine.callLibrary("Operators", "bfloat16ToFloat", "(S)F", List.of(stored));
      default -> stored;
    };
  }

  static AbstractValue encode(Machine machine, String arrayType, AbstractValue value) {
    return switch (arrayType) {
      case RuntimeClasses.HALF_ARRAY ->
          new Scalar(machine.out().emit(Op.TO_HALF, machine.value(value)));
      case RuntimeClasses.BFLOAT16_ARRAY ->
          machine.callLibrary("Operators", "floatToBFloat16", "(F)S", List.of(value));
      default -> value;
    };
  }

  // The intrinsics of AnyArray. Their operands are (source, index, target, index).

  public static AbstractValue copyElement(Machine machine, List<AbstractValue> operands) {
    AbstractValue element = load(machine, operands.get(0), operands.get(1));
    return machine.keeping(
        element, () -> store(machine, operands.get(2), operands.get(3), element));
  }

  public static AbstractValue elementName(Machine machine, AbstractValue array) {
    return machine.dispatch(
        array,
        entity -> machine.hostValue(Descriptors.STRING, Expression.text(elementName(entity))));
  }

  private static String elementName(AbstractObject array) {
    String element = array.kind().type().substring(1);
    return Descriptors.isReference(element) ? "object array" : Descriptors.display(element);
  }

  public static AbstractValue holdSameElements(
      Machine machine, AbstractValue source, AbstractValue target) {
    return machine.dispatch(
        source,
        from ->
            machine.dispatch(
                target,
                to ->
                    machine.i32(
                        isJavaArray(from)
                                && isJavaArray(to)
                                && elementName(from).equals(elementName(to))
                            ? 1
                            : 0)));
  }

  private static boolean isJavaArray(AbstractObject object) {
    return object.kind().type().startsWith("[");
  }

  public static AbstractValue startsBefore(Machine machine, List<AbstractValue> operands) {
    Value sourceIndex = machine.value(operands.get(1));
    Value targetIndex = machine.value(operands.get(3));
    return machine.dispatch(
        operands.get(0),
        from ->
            machine.dispatch(
                operands.get(2),
                to ->
                    Conditions.asInt(
                        machine.out(), startsBefore(machine, from, sourceIndex, to, targetIndex))));
  }

  private static Value startsBefore(
      Machine machine,
      AbstractObject from,
      Value sourceIndex,
      AbstractObject to,
      Value targetIndex) {
    Builder out = machine.out();
    if (from == to) {
      return out.emit(Op.LT, sourceIndex, targetIndex);
    }
    if (!(from.kind() instanceof Kind.MemoryArray) || !from.kind().equals(to.kind())) {
      return out.truth(false);
    }
    return out.emit(
        Op.ULT,
        out.emit(Op.BITCAST, address(machine, from, sourceIndex)),
        out.emit(Op.BITCAST, address(machine, to, targetIndex)));
  }
}
