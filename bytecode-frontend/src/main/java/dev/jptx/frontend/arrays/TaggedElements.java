package dev.jptx.frontend.arrays;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.machine.ElementShapes.Shape;
import dev.jptx.frontend.machine.HeapShape;
import dev.jptx.frontend.machine.HeapShape.Flattened;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Spills;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.ElementLayout;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Immutable objects in an array on the stack. Each is a tagged union: its values, and a byte that
 * numbers its shape from 1, or is 0 for null. The shapes are those that the kernel stores in any
 * array of the type, so a store of a new one has the kernel translated again.
 */
final class TaggedElements {
  private static final int MOST_SHAPES = 32;
  private static final int MOST_OBJECTS = 32;

  private final Machine machine;
  private final Builder out;
  private final String arrayType;
  private final List<Shape> shapes;

  TaggedElements(Machine machine, String arrayType) {
    this.machine = machine;
    this.out = machine.out();
    this.arrayType = arrayType;
    this.shapes = machine.knowledge().elementShapes.of(arrayType);
  }

  ElementLayout layout() {
    int size = 1;
    int alignment = 1;
    for (Shape shape : shapes) {
      size = Math.max(size, shape.types().stream().mapToInt(Spills::bytes).sum());
      alignment = shape.types().stream().mapToInt(Spills::bytes).reduce(alignment, Math::max);
    }
    return new ElementLayout.Tagged(
        arrayType.substring(1), (size + alignment - 1) & -alignment, alignment);
  }

  AbstractValue load(Value address, Value tagAddress) {
    return loadAmong(shapes.size(), address, out.emit(Op.LOAD, Cell.U8, tagAddress));
  }

  private AbstractValue loadAmong(int count, Value address, Value tag) {
    return count == 0
        ? machine.nullReference()
        : machine.either(
            out.emit(Op.EQ, tag, count),
            () -> loadShape(shapes.get(count - 1), address),
            () -> loadAmong(count - 1, address, tag));
  }

  private AbstractValue loadShape(Shape shape, Value address) {
    List<Value> values = new ArrayList<>(List.of(out.truth(true)));
    for (int i = 0; i < shape.types().size(); i++) {
      values.add(Spills.load(out, placeOf(shape, i, address), shape.types().get(i)));
    }
    return shape.objects().build(machine, values, List.of()).get(0);
  }

  void store(Value address, Value tagAddress, Reference reference) {
    Reference present = Reference.among(reference.choices(), out.truth(true));
    AbstractValue tag =
        machine.either(
            reference.choices().isEmpty() ? out.truth(false) : reference.present(),
            () -> machine.dispatch(present, object -> machine.i32(storeObject(address, object))),
            () -> machine.i32(0));
    out.emit(Op.STORE, Cell.U8, tagAddress, machine.value(tag));
  }

  /** Returns its tag. */
  private int storeObject(Value address, AbstractObject object) {
    Flattened flat = HeapShape.flatten(machine, List.of(machine.referenceTo(object)));
    flat.objects().forEach(this::requireStorable);
    // Elements that are made of elements would have larger shapes with each attempt.
    if (flat.objects().size() > MOST_OBJECTS
        || flat.objects().stream().skip(1).anyMatch(part -> part.kind().equals(object.kind()))) {
      throw refusal(
          "this "
              + Descriptors.display(object.kind().type())
              + ", which leads to others like it or to more than "
              + MOST_OBJECTS
              + " objects");
    }
    List<Value> values = flat.values().subList(1, flat.values().size()); // It is not null.
    Shape shape = new Shape(flat.shape(), values.stream().map(Value::type).toList());
    if (shapes.contains(shape)) {
      for (int i = 0; i < values.size(); i++) {
        Spills.store(out, placeOf(shape, i, address), values.get(i));
      }
    } else if (shapes.size() < MOST_SHAPES) {
      machine.journal().add(new Journal.StoresShape(arrayType, shape));
    } else {
      throw refusal("objects of more than " + MOST_SHAPES + " classes or structures");
    }
    return shapes.indexOf(shape) + 1;
  }

  /** The stack knows which of its arrays are in use only from the references in registers. */
  private void requireStorable(AbstractObject object) {
    Kind kind = object.kind();
    if (!object.isValue()
        || (kind instanceof Kind.MemoryArray array && array.space() != Kind.Space.GLOBAL)) {
      if (kind instanceof Kind.Instance) {
        machine.knowledge().noteAccumulated(kind.type());
      }
      throw refusal("this " + Descriptors.display(kind.type()));
    }
    machine.state().fields(object).forEach(machine::usable);
  }

  private RuntimeException refusal(String what) {
    machine.journal().add(new Journal.StoresOther(arrayType));
    return machine.refusal(Problem.STORED_OBJECT, what);
  }

  /** The widest values come first, so that all are aligned. */
  private Value placeOf(Shape shape, int index, Value address) {
    int own = Spills.bytes(shape.types().get(index));
    int offset = 0;
    for (int i = 0; i < shape.types().size(); i++) {
      int bytes = Spills.bytes(shape.types().get(i));
      offset += bytes > own || (bytes == own && i < index) ? bytes : 0;
    }
    return out.emit(Op.OFFSET, address, out.constant(Type.I64, offset));
  }
}
