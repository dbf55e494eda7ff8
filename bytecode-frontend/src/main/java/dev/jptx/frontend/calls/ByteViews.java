package dev.jptx.frontend.calls;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.arrays.ArrayAccess;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.machine.Arithmetic;
import dev.jptx.frontend.machine.Checks;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Wider numbers in byte arrays: through a {@code VarHandle}, or through the internal class on which
 * the JDK's buffers rest.
 */
final class ByteViews {
  private static final String HANDLE = "java/lang/invoke/VarHandle";
  private static final String MEMORY = "jdk/internal/misc/ScopedMemoryAccess";
  private static final String RAW_BYTES = "bytes/RawBytes";
  private static final Pattern UNALIGNED = Pattern.compile("(get|put)(\\w+)Unaligned");

  private ByteViews() {}

  /** Null unless the static method makes one of the two. */
  static @Nullable AbstractValue create(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    if (call.owner().equals(MEMORY)) {
      return machine.copy(new Kind.Instance(Descriptors.of(MEMORY), true), List.of());
    }
    if (!call.name().equals("byteArrayViewVarHandle")
        || !call.owner().equals("java/lang/invoke/MethodHandles")
        || elementOf(operands.get(0)) == null) {
      return null;
    }
    AbstractValue isBig =
        machine.callLibrary(RAW_BYTES, "isBig", "(Ljava/nio/ByteOrder;)Z", operands.subList(1, 2));
    return machine.copy(
        new Kind.Instance(Descriptors.of(HANDLE), true), List.of(operands.get(0), isBig));
  }

  /** Null unless it is certainly the class of an array that a view can show. */
  private static @Nullable PrimitiveType elementOf(AbstractValue arrayClass) {
    String type = KnownClasses.typeOf(arrayClass);
    return type != null && type.matches("\\[[SCIJFD]") ? PrimitiveType.of(type.substring(1)) : null;
  }

  /** Null unless the receiver is one of the two. */
  static @Nullable AbstractValue invoke(
      Machine machine, AbstractObject receiver, MethodCall call, List<AbstractValue> operands) {
    return switch (call.owner()) {
      case HANDLE ->
          receiver.kind() instanceof Kind.Instance
              ? onHandle(machine, receiver, call, operands)
              : null;
      case MEMORY -> onMemory(machine, call, operands);
      default -> null;
    };
  }

  /** Only plain accesses, whose arguments need no conversion. */
  private static AbstractValue onHandle(
      Machine machine, AbstractObject handle, MethodCall call, List<AbstractValue> operands) {
    PrimitiveType element = elementOf(machine.state().field(handle, 0));
    if (element == null
        || !List.of("get([BI)" + element.descriptor(), "set([BI" + element.descriptor() + ")V")
            .contains(call.name() + call.descriptor())) {
      throw machine.refusal(Problem.JDK_MEMBER, call + " with these types");
    }
    AbstractValue isBig = machine.state().field(handle, 1);
    Builder out = machine.out();
    Value index = machine.value(operands.get(2));
    Value length = machine.value(ArrayAccess.length(machine, operands.get(1)));
    Value starts = out.emit(Op.SUB, length, element.cell().bytes() - 1L);
    Checks.require(
        machine,
        out.emit(Op.ULT, index, out.emit(Op.MAX, starts, 0)),
        exceptionOfViews(),
        () -> Checks.outOfBounds(index, starts));
    List<AbstractValue> access = new ArrayList<>(operands.subList(1, operands.size()));
    access.set(1, new Scalar(out.emit(Op.SEXT, index)));
    access.add(isBig);
    return access(machine, element, access);
  }

  /** Its class has changed between JDKs. */
  private static String exceptionOfViews() {
    try {
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN)
          .set(new byte[0], 0, 0);
    } catch (IndexOutOfBoundsException e) {
      return e.getClass().getName().replace('.', '/');
    }
    throw new AssertionError("a view wrote past its array");
  }

  private static AbstractValue onMemory(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    // The receiver and the scopes of native memory do not matter to an array.
    List<String> types = call.operandTypes();
    List<AbstractValue> arguments =
        IntStream.range(0, types.size())
            .filter(i -> !types.get(i).startsWith("Ljdk/"))
            .mapToObj(operands::get)
            .toList();
    Matcher unaligned = UNALIGNED.matcher(call.name());
    if (unaligned.matches() && call.descriptor().contains("Z)")) {
      PrimitiveType element = PrimitiveType.valueOf(unaligned.group(2).toUpperCase(Locale.ROOT));
      return access(machine, element, arguments);
    }
    if (!call.name().matches("copy(Swap)?Memory")) {
      throw machine.refusal(Problem.JDK_MEMBER, call.toString());
    }
    AbstractValue unswapped = new Scalar(machine.out().constant(Type.I64, 1));
    return machine.callLibrary(
        RAW_BYTES,
        "copy",
        "(%sJ%<sJJJ)V".formatted(Descriptors.OBJECT),
        Stream.concat(arguments.stream(), Stream.of(unswapped)).limit(6).toList());
  }

  /** Takes an array, an offset, the value if it stores one, and whether it is big-endian. */
  private static AbstractValue access(
      Machine machine, PrimitiveType element, List<AbstractValue> operands) {
    Builder out = machine.out();
    List<AbstractValue> arguments = new ArrayList<>(operands);
    arguments.add(2, machine.i32(element.cell().bytes()));
    boolean isFloat = element.type().isFloat();
    if (operands.size() == 4) {
      Value value = machine.value(operands.get(2));
      Value bits = isFloat ? out.emit(Op.BITCAST, value) : value;
      arguments.set(3, new Scalar(Arithmetic.convert(out, bits, PrimitiveType.LONG)));
      return machine.callLibrary(RAW_BYTES, "put", "([BJIJZ)V", arguments);
    }
    Value bits = machine.value(machine.callLibrary(RAW_BYTES, "get", "([BJIZ)J", arguments));
    if (!isFloat) {
      return new Scalar(Arithmetic.convert(out, bits, element));
    }
    return new Scalar(
        out.emit(Op.BITCAST, element == PrimitiveType.FLOAT ? out.emit(Op.TRUNC, bits) : bits));
  }
}
