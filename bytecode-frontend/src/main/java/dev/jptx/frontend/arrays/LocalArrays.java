package dev.jptx.frontend.arrays;

import static dev.jptx.frontend.KernelSpec.MOST_LOCAL_BYTES;

import dev.jptx.frontend.KernelSpec.ParameterSpec;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.machine.Checks;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.IndexedSelect;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Knowledge;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Position;
import dev.jptx.frontend.machine.UnreachableCode;
import dev.jptx.frontend.objects.Instances;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.ElementLayout;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Aux;
import dev.jptx.ir.Builder;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/**
 * Arrays that a kernel makes. They live in registers, where an index that is no constant costs a
 * select per element; longer ones that meet such an index move to the thread's own memory. Those
 * that cannot have a fixed place there are {@link StackArrays}.
 */
public final class LocalArrays {
  private static final int MOST_SELECTED = 8;
  private static final int MOST_CHOSEN_ROWS = 64;
  private static final int MOST_IN_REGISTERS = 256;
  static final int MOST_BYTES = 64 * 1024;
  private static final int DEEPEST_ARITHMETIC = 6;

  private LocalArrays() {}

  /** Each place that makes an array has memory of its own, for as long as the thread runs. */
  public static void checkTotal(Machine machine) {
    List<Journal.UsesStack> uses = machine.journal().since(0, Journal.UsesStack.class);
    long bytes = uses.isEmpty() ? 0 : (machine.stack().capacity() + 15) & -16;
    Position firstTooMany = null;
    for (Journal.StackAllocation allocation :
        machine.journal().since(0, Journal.StackAllocation.class)) {
      bytes += (allocation.bytes() + 15) & -16;
      if (bytes > MOST_LOCAL_BYTES && firstTooMany == null) {
        firstTooMany = allocation.position();
      }
    }
    if (firstTooMany != null) {
      machine.report(
          firstTooMany.finding(
              Problem.LOCAL_MEMORY, String.valueOf(bytes), String.valueOf(MOST_LOCAL_BYTES)));
    }
  }

  /** With one length for each dimension that is made. */
  public static AbstractValue allocate(Machine machine, String type, List<AbstractValue> lengths) {
    List<Value> extents = lengths.stream().map(machine::value).toList();
    for (Value extent : extents) {
      if (!extent.isConstant()) {
        requestUnrolling(machine, extent);
        if (followsFromSpecialized(machine, extent, 0)) {
          throw machine.refusal(Problem.ARRAY_LENGTH); // the compiler then tries with constants
        }
        // Code that only makes text is better refused, and so left to the host.
        if (makesText(machine)) {
          throw machine.refusal(Problem.STRING, "text that is built in an array");
        }
      }
    }
    extents.forEach(extent -> Checks.arrayLength(machine, extent));
    return make(machine, type, extents);
  }

  /** Whether it is plain arithmetic on constants and on {@code @Specialize} parameters. */
  private static boolean followsFromSpecialized(Machine machine, Value value, int depth) {
    if (value.aux() instanceof KernelParameter.Part part) {
      int index = machine.out().kernel().parameters().indexOf(part.parameter());
      List<ParameterSpec> declared = machine.spec().parameters();
      return 0 <= index && index < declared.size() && !declared.get(index).specialized().isEmpty();
    }
    return value.isConstant()
        || (depth < DEEPEST_ARITHMETIC
            && value.op().isPure()
            && !value.operands().isEmpty()
            && value.operands().stream()
                .allMatch(operand -> followsFromSpecialized(machine, operand, depth + 1)));
  }

  private static boolean makesText(Machine machine) {
    return machine.position().onThrowPath()
        || machine.calls().stream()
            .anyMatch(call -> call.method().descriptor().endsWith(")" + Descriptors.STRING));
  }

  private static AbstractValue make(Machine machine, String type, List<Value> extents) {
    Value length = extents.get(0);
    StackArrays stack = new StackArrays(machine);
    if (!canHaveOwnPlace(machine, type, extents) && stack.canHold(type, extents.size())) {
      return stack.allocate(type, extents);
    }
    if (!length.isConstant()) {
      throw machine.refusal(Problem.ARRAY_LENGTH);
    }
    Kind.LocalArray kind = new Kind.LocalArray(type, (int) length.bits());
    String element = type.substring(1);
    int most =
        Descriptors.isReference(element)
            ? MOST_IN_REGISTERS
            : MOST_BYTES / PrimitiveType.of(element).cell().bytes();
    if (kind.length() > most) {
      throw machine.refusal(
          Problem.ARRAY_TOO_LARGE, String.valueOf(kind.length()), String.valueOf(most));
    }
    if (!Descriptors.isReference(element)
        && (kind.length() > MOST_IN_REGISTERS || machine.knowledge().belongsInMemory(kind))) {
      return machine.stack().isInSubroutine() || machine.knowledge().isCarried(kind)
          ? stack.allocate(type, extents)
          : makeInMemory(machine, kind, PrimitiveType.of(element));
    }
    Reference array =
        machine.create(kind, Collections.nCopies(kind.length(), Instances.zero(machine, element)));
    return machine.keeping(
        array,
        () -> {
          for (int i = 0; i < kind.length() && extents.size() > 1; i++) {
            AbstractValue row = make(machine, element, extents.subList(1, extents.size()));
            machine.state().setField(array.only(), i, row);
          }
        });
  }

  /** A few rows of any length stay apart, so that any array can replace them. */
  private static boolean canHaveOwnPlace(Machine machine, String type, List<Value> extents) {
    Value length = extents.get(0);
    if (!length.isConstant()) {
      return false;
    }
    Knowledge knowledge = machine.knowledge();
    if (type.startsWith("[L")
        && knowledge.elementShapes.suitsTheStack(type)
        && knowledge.isVariablyIndexed(new Kind.LocalArray(type, (int) length.bits()))) {
      return false; // It is likely the first of those that a collection has as it grows.
    }
    // Choosing among many rows takes much code, which may be why the kernel was refused.
    int mostRows =
        knowledge.prunesBranches && extents.size() > 1 ? MOST_CHOSEN_ROWS : MOST_IN_REGISTERS;
    return !Descriptors.isReference(type.substring(1))
        || length.bits()
            <= (extents.stream().allMatch(Value::isConstant) ? mostRows : MOST_SELECTED);
  }

  private static AbstractValue makeInMemory(
      Machine machine, Kind.LocalArray array, PrimitiveType element) {
    int bytes = array.length() * element.cell().bytes();
    machine.journal().add(new Journal.StackAllocation(array, bytes, machine.position()));
    Value address = machine.out().emit(Op.STACK, new Aux.Bytes(bytes));
    Kind kind =
        new Kind.MemoryArray(array.type(), new ElementLayout.Plain(element), Kind.Space.LOCAL);
    AbstractValue made =
        machine.create(kind, List.of(new Scalar(address), machine.i32(array.length())));
    return zeroed(machine, made, element);
  }

  static AbstractValue zeroed(Machine machine, AbstractValue array, PrimitiveType element) {
    String type = element.descriptor();
    MethodCall fill = MethodCall.ofStatic("java/util/Arrays", "fill", "([" + type + type + ")V");
    AbstractValue zero = Instances.zero(machine, type);
    return machine.keeping(array, () -> machine.invoke(fill, List.of(array, zero)));
  }

  /** A new array of the type that another was declared with. */
  public static AbstractValue allocateLike(
      Machine machine, AbstractObject array, AbstractValue length) {
    if (array.kind() instanceof Kind.InputTable table) {
      machine.knowledge().copiedTables.putIfAbsent(table.type(), table.path());
    }
    return allocate(machine, array.kind().type(), List.of(length));
  }

  /** {@code Arrays.copyOf} */
  public static AbstractValue copyOf(Machine machine, AbstractObject array, AbstractValue length) {
    AbstractValue copy = allocateLike(machine, array, length);
    List<AbstractValue> both = List.of(machine.referenceTo(array), copy);
    String descriptor = "(" + Descriptors.OBJECT.repeat(2) + ")V";
    return machine.keeping(
        copy, () -> machine.callLibrary("AnyArray", "copyPrefix", descriptor, both));
  }

  static AbstractValue load(Machine machine, AbstractObject array, Value index) {
    noteIndex(machine, array, index);
    return IndexedSelect.pick(machine, index, machine.state().fields(array));
  }

  static void store(Machine machine, AbstractObject array, Value index, AbstractValue value) {
    if (index.isConstant()) {
      machine.state().setField(array, (int) index.bits(), value);
      return;
    }
    noteIndex(machine, array, index);
    Builder out = machine.out();
    List<AbstractValue> elements = new ArrayList<>();
    for (AbstractValue old : machine.state().fields(array)) {
      AbstractValue isHere = Conditions.asInt(out, out.emit(Op.EQ, index, elements.size()));
      elements.add(IndexedSelect.pick(machine, machine.value(isHere), List.of(old, value)));
    }
    machine.state().setFields(array, elements);
  }

  private static void noteIndex(Machine machine, AbstractObject array, Value index) {
    Kind.LocalArray kind = (Kind.LocalArray) array.kind();
    if (kind.length() == 0) {
      throw new UnreachableCode(); // no index passed the check
    }
    if (!index.isConstant()) {
      requestUnrolling(machine, index);
      if (Descriptors.isReference(kind.type().substring(1))
          ? machine.knowledge().elementShapes.suitsTheStack(kind.type())
          : kind.length() > MOST_SELECTED) {
        machine.journal().add(new Journal.VariableIndex(kind));
      }
    }
  }

  /** Asks the loops around to unroll, unless the value plainly depends on data as well. */
  private static void requestUnrolling(Machine machine, Value value) {
    Deque<Value> pending = new ArrayDeque<>(List.of(value));
    for (int steps = 0; !pending.isEmpty() && steps < 32; steps++) {
      Value next = pending.pop();
      if (next.is(Op.LOAD) || next.is(Op.ARGUMENT) || next.is(Op.SPECIAL)) {
        return;
      }
      pending.addAll(next.operands());
    }
    machine.journal().add(new Journal.WantsUnrolling());
  }
}
