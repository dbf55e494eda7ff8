package dev.jptx.frontend.calls;

import static java.util.Map.entry;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.arrays.ArrayAccess;
import dev.jptx.frontend.arrays.LocalArrays;
import dev.jptx.frontend.arrays.SharedArrays;
import dev.jptx.frontend.arrays.VectorAccess;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.RuntimeClasses;
import dev.jptx.frontend.host.HostCode;
import dev.jptx.frontend.machine.Arithmetic;
import dev.jptx.frontend.machine.Checks;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.objects.Boxes;
import dev.jptx.frontend.objects.Identity;
import dev.jptx.frontend.objects.Instances;
import dev.jptx.frontend.recipe.RecipeTerm;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The static methods that the compiler implements itself. */
final class Intrinsics {
  private static final String MATH = "java/lang/Math.";
  private static final String APPROX = "dev/jptx/ApproxMath.";
  private static final String BYTES = "dev/jptx/PackedBytes.";
  private static final String HARDWARE = Library.PACKAGE + "Hardware.";
  private static final String UNTYPED = Library.PACKAGE + "AnyArray.";
  private static final String STREAMS = Library.PACKAGE + "stream/BaseStreamSubstitute.";

  /** Methods that are one operation when their first operand is an integer, in every overload. */
  private static final Map<String, Op> ON_INTEGERS =
      Map.ofEntries(
          entry(MATH + "abs", Op.ABS),
          entry(MATH + "min", Op.MIN),
          entry(MATH + "max", Op.MAX),
          entry(MATH + "multiplyHigh", Op.MULHI),
          entry(MATH + "unsignedMultiplyHigh", Op.UMULHI),
          entry("java/lang/Integer.bitCount", Op.POPCOUNT),
          entry("java/lang/Integer.numberOfLeadingZeros", Op.CLZ),
          entry("java/lang/Integer.reverse", Op.REVERSE),
          entry("java/lang/Integer.rotateLeft", Op.ROTL),
          entry("java/lang/Integer.divideUnsigned", Op.UDIV),
          entry("java/lang/Integer.remainderUnsigned", Op.UREM),
          entry("java/lang/Long.bitCount", Op.POPCOUNT),
          entry("java/lang/Long.numberOfLeadingZeros", Op.CLZ),
          entry("java/lang/Long.reverse", Op.REVERSE),
          entry("java/lang/Long.rotateLeft", Op.ROTL),
          entry("java/lang/Long.divideUnsigned", Op.UDIV),
          entry("java/lang/Long.remainderUnsigned", Op.UREM),
          entry("java/lang/Float.intBitsToFloat", Op.BITCAST),
          entry("java/lang/Double.longBitsToDouble", Op.BITCAST),
          entry(BYTES + "dp4a", Op.DP4A),
          entry(BYTES + "dp4aUnsigned", Op.DP4A_UNSIGNED),
          entry(BYTES + "dp4aUnsignedSigned", Op.DP4A_MIXED),
          entry(HARDWARE + "unsignedMultiplyHigh", Op.UMULHI),
          entry(HARDWARE + "halfToFloat", Op.FROM_HALF));

  /** Likewise, when it is a float or a double. */
  private static final Map<String, Op> ON_FLOATS =
      Map.ofEntries(
          entry(MATH + "abs", Op.FABS),
          entry(MATH + "min", Op.FMIN),
          entry(MATH + "max", Op.FMAX),
          entry(MATH + "sqrt", Op.SQRT),
          entry(MATH + "fma", Op.FMA),
          entry(MATH + "floor", Op.FLOOR),
          entry(MATH + "ceil", Op.CEIL),
          entry(MATH + "rint", Op.RINT),
          entry(MATH + "copySign", Op.COPYSIGN),
          entry("java/lang/Float.floatToRawIntBits", Op.BITCAST),
          entry("java/lang/Double.doubleToRawLongBits", Op.BITCAST),
          entry(APPROX + "exp2", Op.EXP2_APPROX),
          entry(APPROX + "log2", Op.LOG2_APPROX),
          entry(APPROX + "rcp", Op.RCP_APPROX),
          entry(APPROX + "rsqrt", Op.RSQRT_APPROX),
          entry(APPROX + "sqrt", Op.SQRT_APPROX),
          entry(APPROX + "sin", Op.SIN_APPROX),
          entry(APPROX + "cos", Op.COS_APPROX),
          entry(APPROX + "tanh", Op.TANH_APPROX),
          entry(HARDWARE + "addRoundingDown", Op.FADD_DOWN),
          entry(HARDWARE + "exp2Approx", Op.EXP2_APPROX),
          entry(HARDWARE + "log2Approx", Op.LOG2_APPROX),
          entry(HARDWARE + "rsqrtApprox", Op.RSQRT_APPROX),
          entry(HARDWARE + "rare", Op.RARE),
          entry(HARDWARE + "rcpApprox", Op.RCP_APPROX),
          entry(HARDWARE + "floatToHalf", Op.TO_HALF));

  /** Where {@code Math} allows an error or a choice that {@code StrictMath} does not. */
  private static final Set<String> STRICTER_THAN_MATH =
      Set.of(
          "sin",
          "cos",
          "tan",
          "asin",
          "acos",
          "atan",
          "atan2",
          "sinh",
          "cosh",
          "tanh",
          "asinh",
          "acosh",
          "atanh",
          "exp",
          "expm1",
          "log",
          "log10",
          "log1p",
          "pow",
          "cbrt",
          "hypot",
          "copySign",
          "random");

  private Intrinsics() {}

  /** Null if the method is not one of them. */
  static @Nullable AbstractValue apply(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    if (call.owner().equals(RuntimeClasses.GPU)
        || call.owner().equals(RuntimeClasses.BLOCK_INTRINSICS)) {
      return gpu(machine, call, operands);
    }
    if (call.owner().equals(RuntimeClasses.VECTORS)) {
      return VectorAccess.invoke(machine, call, operands);
    }
    if (call.owner().equals("java/lang/StrictMath") && !STRICTER_THAN_MATH.contains(call.name())) {
      return Calls.invoke(
          machine, MethodCall.ofStatic("java/lang/Math", call.name(), call.descriptor()), operands);
    }
    String name = call.owner() + "." + call.name();
    Op op = ("FD".indexOf(call.descriptor().charAt(1)) >= 0 ? ON_FLOATS : ON_INTEGERS).get(name);
    if (op != null) {
      return new Scalar(operation(machine, op, operands.stream().map(machine::value).toList()));
    }
    if (call.name().equals("valueOf") && operands.size() == 1) {
      return Boxes.valueOf(machine, call, operands.get(0));
    }
    return switch (name) {
      case "java/util/Objects.checkIndex" -> {
        Checks.checkIndex(machine, machine.value(operands.get(0)), machine.value(operands.get(1)));
        yield operands.get(0);
      }
      case "java/util/Arrays.copyOf" ->
          operands.size() > 2
              ? null
              : machine.dispatch(
                  operands.get(0), array -> LocalArrays.copyOf(machine, array, operands.get(1)));
      case Library.PACKAGE + "ObjectsSubstitute.isSameWithOwnEquals" ->
          Conditions.asInt(
              machine.out(), Identity.sameWithOwnEquals(machine, operands.get(0), operands.get(1)));
      case UnsafeAccess.CLASS + ".getUnsafe" -> UnsafeAccess.instance(machine);
      case STREAMS + "allocate" -> allocate(machine, operands.get(0));
      case Library.PACKAGE + "CollectionSubstitute.refuseRemoval" ->
          throw machine.refusal(Problem.HOST_COLLECTION, "Iterator.remove");
      case UNTYPED + "newLike" ->
          machine.dispatch(
              operands.get(0), array -> LocalArrays.allocateLike(machine, array, operands.get(1)));
      case UNTYPED + "length" -> ArrayAccess.length(machine, operands.get(0));
      case UNTYPED + "copyElement" -> ArrayAccess.copyElement(machine, operands);
      case UNTYPED + "elementName" -> ArrayAccess.elementName(machine, operands.get(0));
      case UNTYPED + "holdSameElements" ->
          ArrayAccess.holdSameElements(machine, operands.get(0), operands.get(1));
      case UNTYPED + "startsBefore" -> ArrayAccess.startsBefore(machine, operands);
      default -> null;
    };
  }

  /** An object whose constructor has nothing to do, even if its class is abstract. */
  private static AbstractValue allocate(Machine machine, AbstractValue type) {
    String descriptor = ((RecipeTerm.ClassLiteral) UnsafeAccess.recipe(machine, type)).type();
    AbstractValue made = Instances.allocate(machine, descriptor);
    machine.reference(made).only().advanceTo(AbstractObject.Phase.COMPLETE);
    return made;
  }

  private static Value operation(Machine machine, Op op, List<Value> operands) {
    if (op == Op.UDIV || op == Op.UREM) {
      return Arithmetic.divide(machine, op, operands.get(0), operands.get(1));
    }
    Value result =
        machine
            .out()
            .emit(
                op == Op.SQRT && machine.allowsFastMath() ? Op.SQRT_FAST : op,
                operands.toArray(new Value[0]));
    return op == Op.TO_HALF ? machine.out().emit(Op.SEXT16, result) : result;
  }

  private static @Nullable AbstractValue gpu(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    Builder out = machine.out();
    switch (call.name()) {
      case "printf" -> {
        return HostCode.printf(machine, operands);
      }
      case "barrier" -> {
        machine.blockWide(out.emit(Op.BARRIER));
        return machine.nothing();
      }
      case "barrierCount", "barrierAny", "barrierAll" -> {
        return vote(
            machine, call.name(), out.not(out.emit(Op.EQ, machine.value(operands.get(0)), 0)));
      }
      case "liveLanes" -> {
        return new Scalar(out.emit(Op.LIVE_LANES));
      }
      case "scratch" -> {
        return SharedArrays.scratch(machine, "J");
      }
      case "recordScratch" -> {
        return SharedArrays.scratch(
            machine, RecordShuffle.layoutOf(machine, operands.get(0)).type());
      }
      case "shuffleRecord" -> {
        return RecordShuffle.of(machine, operands.get(0), operands.get(1));
      }
      case "globalIdLong" -> {
        return new Scalar(out.special(Special.Kind.GLOBAL_ID_LONG, Axis.X));
      }
      case "globalSizeLong" -> {
        return new Scalar(
            out.emit(
                Op.MUL, widened(out, Special.Kind.GRID_DIM), widened(out, Special.Kind.BLOCK_DIM)));
      }
      default -> {}
    }
    if (call.name().startsWith("shared") || call.name().startsWith("dynamicShared")) {
      return SharedArrays.allocate(machine, call, operands);
    }
    for (Special.Kind kind : Special.Kind.values()) {
      for (Axis axis : Axis.values()) {
        if (call.name().equals(kind + axis.name())) {
          machine.inputs().noteRead(new Special(kind, axis));
          return new Scalar(out.special(kind, axis));
        }
      }
    }
    return null;
  }

  private static AbstractValue vote(Machine machine, String name, Value condition) {
    Builder out = machine.out();
    boolean all = name.equals("barrierAll");
    Value count =
        machine.blockWide(out.emit(Op.BARRIER_COUNT, all ? out.not(condition) : condition));
    if (name.equals("barrierCount")) {
      return new Scalar(count);
    }
    Value none = out.emit(Op.EQ, count, 0);
    return Conditions.asInt(out, all ? none : out.not(none));
  }

  private static Value widened(Builder out, Special.Kind kind) {
    return out.emit(Op.ZEXT, out.special(kind, Axis.X));
  }
}
