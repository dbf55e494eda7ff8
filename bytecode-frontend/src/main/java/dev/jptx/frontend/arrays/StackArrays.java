package dev.jptx.frontend.arrays;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.machine.Journal;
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
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Arrays on the {@link ThreadStack}: those whose length is no constant, and those that can have no
 * place of their own. Each is one block of memory, which starts as zeros:
 *
 * <ul>
 *   <li>Objects are {@link TaggedElements}, whose tags come after them all.
 *   <li>Rows of primitives come after an {@code int} each: how far the row that is now in that
 *       place lies from the one that was there at first. So rows can trade places.
 *   <li>Arrays of more dimensions are such tables, one after another.
 * </ul>
 *
 * An array's fields are its address, its length, the block's start and end, and the lengths of its
 * further dimensions.
 */
final class StackArrays {
  private static final int FURTHER_LENGTHS = ThreadStack.END + 1;

  private final Machine machine;
  private final Builder out;

  StackArrays(Machine machine) {
    this.machine = machine;
    this.out = machine.out();
  }

  /** Whether a block can hold the type, with so many of its dimensions made. */
  boolean canHold(String type, int dimensions) {
    String element = type.substring(dimensions);
    return !Descriptors.isReference(element) || (dimensions == 1 && element.startsWith("L"));
  }

  private ElementLayout layoutOf(String arrayType) {
    return arrayType.startsWith("[L")
        ? new TaggedElements(machine, arrayType).layout()
        : ElementLayout.ofJavaArray(machine.classes(), arrayType).orElseThrow();
  }

  /** No length is negative. */
  AbstractValue allocate(String type, List<Value> lengths) {
    ThreadStack stack = machine.stack();
    Value bytes = bytes(type, lengths);
    if (bytes.isConstant() && bytes.bits() > stack.capacity()) {
      throw machine.refusal(
          Problem.STACK_TOO_SMALL, String.valueOf(bytes.bits()), String.valueOf(stack.capacity()));
    }
    noteLeastSize(lengths.get(0), type);
    List<Value> span = stack.allocate(bytes);
    Value address = plus(stack.address(), span.get(0));
    Value words = out.emit(Op.TRUNC, out.emit(Op.SHR, bytes, 3));
    LocalArrays.zeroed(machine, at("[J", address, span, List.of(words)), PrimitiveType.LONG);
    return at(type, address, span, lengths);
  }

  /** An {@code i64} and a multiple of 8. Past the stack's capacity, it may be too small. */
  private Value bytes(String type, List<Value> lengths) {
    // Even an empty array takes room, so that its address tells it from others.
    Value length = out.emit(Op.SEXT, out.emit(Op.MAX, lengths.get(0), 1));
    String element = type.substring(1);
    if (lengths.size() == 1) {
      int tag = Descriptors.isReference(element) ? 1 : 0;
      return padded(out.emit(Op.MUL, length, (long) layoutOf(type).size() + tag));
    }
    Value row = rowBytes(element, lengths.subList(1, lengths.size()));
    Value rows = out.emit(Op.MUL, length, out.emit(Op.MIN, row, machine.stack().capacity() + 1L));
    return lengths.size() == 2 ? padded(out.emit(Op.ADD, tableBytes(length), rows)) : rows;
  }

  private Value rowBytes(String type, List<Value> lengths) {
    return lengths.size() > 1
        ? bytes(type, lengths)
        : out.emit(
            Op.MUL, out.emit(Op.SEXT, out.emit(Op.MAX, lengths.get(0), 1)), layoutOf(type).size());
  }

  private Value tableBytes(Value rows) {
    return padded(out.emit(Op.MUL, rows, Integer.BYTES));
  }

  private Value padded(Value bytes) {
    return out.emit(Op.AND, out.emit(Op.ADD, bytes, 7), -8);
  }

  private Value plus(Value address, Value bytes) {
    return out.emit(Op.ELEMENT, new Aux.Bytes(1), address, bytes);
  }

  private AbstractValue at(String type, Value address, List<Value> span, List<Value> lengths) {
    List<Value> fields = new ArrayList<>(List.of(address, lengths.get(0)));
    fields.addAll(span);
    fields.addAll(lengths.subList(1, lengths.size()));
    return machine.create(
        new Kind.MemoryArray(type, layoutOf(type), Kind.Space.STACK),
        fields.stream().map(Scalar::new).toList());
  }

  // Elements that are no primitives. Each index is in range.

  static boolean holdsReferences(AbstractObject array) {
    return array.kind() instanceof Kind.MemoryArray memory
        && memory.space() == Kind.Space.STACK
        && Descriptors.isReference(memory.type().substring(1));
  }

  AbstractValue load(AbstractObject array, Value index) {
    String type = array.kind().type();
    return type.startsWith("[[")
        ? loadRow(array, index)
        : new TaggedElements(machine, type)
            .load(ArrayAccess.address(machine, array, index), tagOf(array, index));
  }

  void store(AbstractObject array, Value index, AbstractValue value) {
    String type = array.kind().type();
    Reference reference = machine.reference(value);
    if (type.startsWith("[[")) {
      storeRow(array, index, reference);
    } else {
      new TaggedElements(machine, type)
          .store(ArrayAccess.address(machine, array, index), tagOf(array, index), reference);
    }
  }

  private Value tagOf(AbstractObject array, Value index) {
    return plus(ArrayAccess.address(machine, array, ArrayAccess.lengthOf(machine, array)), index);
  }

  private AbstractValue loadRow(AbstractObject array, Value index) {
    List<Value> fields = fieldsOf(array);
    Value offset = firstOffset(array, index);
    if (hasTable(array)) {
      offset = out.emit(Op.ADD, offset, out.emit(Op.LOAD, Cell.S32, tableEntry(array, index)));
    }
    return at(
        array.kind().type().substring(1),
        out.emit(Op.OFFSET, fields.get(0), out.emit(Op.SEXT, offset)),
        fields.subList(ThreadStack.START, FURTHER_LENGTHS),
        fields.subList(FURTHER_LENGTHS, fields.size()));
  }

  /** Only a row of the same block will do. No two live blocks start at the same offset. */
  private void storeRow(AbstractObject array, Value index, Reference row) {
    List<Value> fields = fieldsOf(array);
    if (!hasTable(array)
        || !row.isCertain()
        || !(row.only().kind() instanceof Kind.MemoryArray memory)
        || memory.space() != Kind.Space.STACK
        || fieldsOf(row.only()).get(ThreadStack.START) != fields.get(ThreadStack.START)) {
      throw machine.refusal(Problem.ARRAY_LENGTH);
    }
    Value address = out.emit(Op.BITCAST, fieldsOf(row.only()).get(0));
    Value offset =
        out.emit(Op.TRUNC, out.emit(Op.SUB, address, out.emit(Op.BITCAST, fields.get(0))));
    Value moved = out.emit(Op.SUB, offset, firstOffset(array, index));
    out.emit(Op.STORE, Cell.S32, tableEntry(array, index), moved);
  }

  /** Where the row lies that was made for that place, from the array's address. */
  private Value firstOffset(AbstractObject array, Value index) {
    List<Value> fields = fieldsOf(array);
    String type = array.kind().type().substring(1);
    Value stride = rowBytes(type, fields.subList(FURTHER_LENGTHS, fields.size()));
    Value offset = out.emit(Op.MUL, index, out.emit(Op.TRUNC, stride));
    return hasTable(array) ? out.emit(Op.ADD, offset, tableBytes(fields.get(1))) : offset;
  }

  private boolean hasTable(AbstractObject array) {
    return fieldsOf(array).size() == FURTHER_LENGTHS + 1;
  }

  private Value tableEntry(AbstractObject array, Value index) {
    return out.emit(Op.ELEMENT, new Aux.Bytes(Integer.BYTES), fieldsOf(array).get(0), index);
  }

  private List<Value> fieldsOf(AbstractObject array) {
    return machine.state().fields(array).stream().map(machine::value).toList();
  }

  /**
   * Libraries make buffers such as {@code new byte[Math.max(size, 8192)]}, which would never fit.
   */
  private void noteLeastSize(Value length, String type) {
    int elementBytes = type.length() == 2 ? PrimitiveType.of(type.substring(1)).cell().bytes() : 0;
    for (Value bound : length.is(Op.MAX) ? length.operands() : List.<Value>of()) {
      long bytes = bound.isConstant() ? bound.bits() * elementBytes : 0;
      if (machine.spec().stackBytes() / 2 < bytes && bytes <= LocalArrays.MOST_BYTES) {
        machine.journal().add(new Journal.LargeBuffer((int) bytes + 15 & -16));
      }
    }
  }
}
