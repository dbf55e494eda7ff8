package dev.jptx.frontend;

import static dev.jptx.frontend.classfile.Descriptors.STRING;

import dev.jptx.frontend.Operand.Reference;
import dev.jptx.frontend.classfile.Constructors;
import dev.jptx.frontend.classfile.Method;
import java.util.List;
import java.util.Set;

/**
 * The host's objects that can change: builders, exceptions and, on the way to an exception, the
 * JDK's others. Each is a {@link Kind.HostedCell} around a recipe for what it is now.
 */
final class HostedCells {
  private static final Set<String> BUILDERS =
      Set.of("Ljava/lang/StringBuilder;", "Ljava/lang/StringBuffer;");

  private HostedCells() {}

  /** Whether it is a builder or an exception, which a kernel may make anywhere. */
  static boolean serves(Machine machine, String type) {
    return BUILDERS.contains(type) || machine.classes().isAssignable(type, "Ljava/lang/Throwable;");
  }

  /** What a method of the host returns, in a cell if later calls may change it. */
  static Operand aroundResult(Machine machine, String type, Reference result) {
    if (serves(machine, type)) {
      return machine.create(new Kind.HostedCell(type, true), List.of(result));
    }
    return machine.classes().isAssignable(type, "Ljava/util/Collection;")
            || machine.classes().isAssignable(type, "Ljava/util/Map;")
        ? machine.create(new Kind.HostedCell(type, false), List.of(result))
        : result;
  }

  /**
   * The object stands for its constructor and the calls made on it since, which the host repeats.
   */
  static Operand invoke(Machine machine, Entity object, Call call, List<Operand> operands) {
    String type = object.kind().type();
    if (BUILDERS.contains(type)) {
      return invokeOnBuilder(machine, object, call, operands);
    }
    requireHarmless(machine, call, operands);
    Expression made = new Describer(machine, true).call(call, operands);
    if (!call.isConstructor() && !serves(machine, type)) {
      HostCode.spoil(machine, call, operands.subList(1, operands.size()));
    }
    machine
        .state()
        .setField(
            object,
            0,
            HostCode.hold(machine, type, call.isConstructor() ? made : made.forItsReceiver()));
    return HostCode.resultOf(machine, call, operands, made);
  }

  /** The host makes an exception only if it is thrown, so until then its code must not matter. */
  private static void requireHarmless(Machine machine, Call call, List<Operand> operands) {
    Method code = machine.classes().resolve(call.owner(), call.name(), call.descriptor());
    if (code != null
        && !machine.position().doomed()
        && !(Omissions.areFixed(machine, operands)
            && Constructors.isQuiet(machine.classes(), code, false))) {
      throw machine.refusal(Problem.HOST_ONLY, call + ", away from a throw,");
    }
  }

  /** A builder stands for its text so far. */
  private static Operand invokeOnBuilder(
      Machine machine, Entity builder, Call call, List<Operand> operands) {
    List<String> types = call.operandTypes();
    boolean takesText = types.size() == 2 && !types.get(1).equals("[C");
    Operand text = machine.state().field(builder, 0);
    if (call.name().equals("toString")) {
      return text;
    }
    if (call.isConstructor()) {
      boolean seeded = takesText && !types.get(1).equals("I");
      text = seeded ? operands.get(1) : HostCode.hold(machine, STRING, Expression.text(""));
      machine
          .state()
          .setField(builder, 0, HostCode.concatenate(machine, List.of(STRING), List.of(text)));
    } else if (call.name().equals("append") && takesText) {
      machine
          .state()
          .setField(
              builder,
              0,
              HostCode.concatenate(
                  machine, List.of(STRING, types.get(1)), List.of(text, operands.get(1))));
    } else {
      Finding finding = machine.finding(Problem.STRING, call.toString());
      machine.state().setField(builder, 0, new Operand.Unusable(finding));
      throw new Refusal(finding);
    }
    return operands.get(0);
  }
}
