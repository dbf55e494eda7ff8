package dev.jptx.frontend.arrays;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.ThreadStack;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.ElementLayout;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Aux;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Arrays on the {@link ThreadStack}: those whose length is no constant, and those in memory of
 * which one place makes several that live at once.
 *
 * <p>An array of flat records or of enums has a byte for each element, after the last, which is 0
 * for null.
 *
 * <p>An array of several dimensions is one rectangular block, so its rows cannot be replaced. After
 * its address, its length and the block's start and end, its fields are the further lengths.
 */
final class StackArrays {
  private static final int FURTHER_LENGTHS = ThreadStack.END + 1;

  private StackArrays() {}

  /** Whether making so many dimensions of the type leaves only primitives to be filled in. */
  static boolean holdsPrimitives(String type, int dimensions) {
    return !Descriptors.isReference(type.substring(dimensions));
  }

  /** Whether it has one dimension, of objects that memory can hold as plain values. */
  static boolean holdsValues(Machine machine, String type) {
    String element = type.substring(1);
    return element.startsWith("L")
        && !machine.knowledge().needsIdentity(element)
        && ElementLayout.flat(machine.classes(), element).isPresent();
  }

  /** No length is negative. */
  static AbstractValue allocate(Machine machine, String type, List<Value> lengths) {
    Builder out = machine.out();
    ThreadStack stack = machine.stack();
    ElementLayout element =
        ElementLayout.flat(machine.classes(), type.substring(lengths.size())).orElseThrow();
    int flagBytes = element instanceof ElementLayout.Plain ? 0 : 1;
    Value bytes = out.constant(Type.I64, element.size() + flagBytes);
    for (Value length : lengths) {
      // Past the capacity, it matters only that the product does not overflow.
      Value bounded = out.emit(Op.MIN, bytes, stack.capacity() + 1L);
      bytes = out.emit(Op.MUL, bounded, out.emit(Op.SEXT, atLeastOne(out, length)));
    }
    if (bytes.isConstant() && bytes.bits() > stack.capacity()) {
      throw machine.refusal(
          Problem.STACK_TOO_SMALL, String.valueOf(bytes.bits()), String.valueOf(stack.capacity()));
    }
    List<Value> span = stack.allocate(bytes);
    Value address = out.emit(Op.ELEMENT, new Aux.Bytes(1), stack.address(), span.get(0));
    Value count = lengths.stream().reduce((a, b) -> out.emit(Op.MUL, a, b)).orElseThrow();
    PrimitiveType zero =
        element instanceof ElementLayout.Plain plain ? plain.primitive() : PrimitiveType.BYTE;
    Value zeroed =
        flagBytes == 0
            ? address
            : out.emit(Op.ELEMENT, new Aux.Bytes(element.size()), address, count);
    LocalArrays.zeroed(
        machine, at(machine, "[" + zero.descriptor(), zeroed, span, List.of(count)), zero);
    return at(machine, type, address, span, lengths);
  }

  /** Even an empty array takes room, so that its address tells it from others. */
  private static Value atLeastOne(Builder out, Value length) {
    return out.emit(Op.MAX, length, 1);
  }

  private static AbstractValue at(
      Machine machine, String type, Value address, List<Value> span, List<Value> lengths) {
    List<Value> fields = new ArrayList<>(List.of(address, lengths.get(0)));
    fields.addAll(span);
    fields.addAll(lengths.subList(1, lengths.size()));
    ElementLayout element = ElementLayout.ofJavaArray(machine.classes(), type).orElseThrow();
    return machine.create(
        new Kind.MemoryArray(type, element, Kind.Space.STACK),
        fields.stream().map(Scalar::new).toList());
  }

  /** Whether it is such an array, and its elements are rows or objects. */
  static boolean holdsReferences(AbstractObject array) {
    return array.kind() instanceof Kind.MemoryArray memory
        && memory.space() == Kind.Space.STACK
        && !(memory.element() instanceof ElementLayout.Plain);
  }

  /** One of those. The index is in range. */
  static AbstractValue load(Machine machine, AbstractObject array, Value index) {
    ElementLayout element = ((Kind.MemoryArray) array.kind()).element();
    if (element instanceof ElementLayout.Row) {
      return row(machine, array, index);
    }
    Builder out = machine.out();
    Value flag = out.emit(Op.LOAD, Cell.U8, flagOf(machine, array, index));
    return machine.either(
        out.emit(Op.EQ, flag, 0),
        machine::nullReference,
        () -> ElementAccess.load(machine, element, ArrayAccess.address(machine, array, index)));
  }

  static void store(Machine machine, AbstractObject array, Value index, AbstractValue value) {
    ElementLayout element = ((Kind.MemoryArray) array.kind()).element();
    if (element instanceof ElementLayout.Row) {
      throw machine.refusal(Problem.ARRAY_LENGTH);
    }
    Builder out = machine.out();
    Reference object = machine.reference(value);
    Value present = object.choices().isEmpty() ? out.truth(false) : object.present();
    Value flag = machine.value(Conditions.asInt(out, present));
    out.emit(Op.STORE, Cell.U8, flagOf(machine, array, index), flag);
    Value address = ArrayAccess.address(machine, array, index);
    machine.either(
        present,
        () -> {
          ElementAccess.store(
              machine, element, address, Reference.among(object.choices(), out.truth(true)));
          return machine.nothing();
        },
        machine::nothing);
  }

  private static Value flagOf(Machine machine, AbstractObject array, Value index) {
    Value end = ArrayAccess.address(machine, array, ArrayAccess.lengthOf(machine, array));
    return machine.out().emit(Op.ELEMENT, new Aux.Bytes(1), end, index);
  }

  private static AbstractValue row(Machine machine, AbstractObject array, Value index) {
    Builder out = machine.out();
    List<Value> fields = machine.state().fields(array).stream().map(machine::value).toList();
    List<Value> lengths = fields.subList(FURTHER_LENGTHS, fields.size());
    String type = array.kind().type().substring(1);
    Value first = index;
    for (Value length : lengths) {
      first = out.emit(Op.MUL, first, atLeastOne(out, length));
    }
    int size = PrimitiveType.of(type.substring(lengths.size())).cell().bytes();
    Value address = out.emit(Op.ELEMENT, new Aux.Bytes(size), fields.get(0), first);
    return at(machine, type, address, fields.subList(ThreadStack.START, FURTHER_LENGTHS), lengths);
  }
}
