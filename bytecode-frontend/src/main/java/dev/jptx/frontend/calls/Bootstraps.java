package dev.jptx.frontend.calls;

import static dev.jptx.frontend.classfile.Descriptors.OBJECT;
import static dev.jptx.frontend.classfile.Descriptors.STRING;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.BootstrapClasses;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.host.HostCode;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.objects.Enums;
import dev.jptx.frontend.objects.Identity;
import dev.jptx.frontend.objects.Lambdas;
import dev.jptx.frontend.objects.PoolConstants;
import dev.jptx.frontend.objects.RecordMethods;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Choice;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** The {@code invokedynamic} instructions that Java compilers emit. */
public final class Bootstraps {

  private static final String NEXT_OPERAND = "\1";
  private static final String NEXT_CONSTANT = "\2";

  private Bootstraps() {}

  public static AbstractValue link(
      Machine machine, InvokeDynamicInsnNode site, List<AbstractValue> operands) {
    return switch (site.bsm.getOwner()) {
      case BootstrapClasses.LAMBDAS -> Lambdas.create(machine, site, operands);
      case BootstrapClasses.CONCATENATION -> concatenate(machine, site, operands);
      case BootstrapClasses.RECORDS -> RecordMethods.invoke(machine, site, operands);
      case BootstrapClasses.SWITCHES -> firstMatchingCase(machine, site, operands);
      default ->
          throw machine.refusal(
              Problem.UNSUPPORTED_BYTECODE,
              "invokedynamic of " + Descriptors.simpleName(site.bsm.getOwner()));
    };
  }

  private static AbstractValue concatenate(
      Machine machine, InvokeDynamicInsnNode site, List<AbstractValue> operands) {
    Iterator<Object> constants = Arrays.asList(site.bsmArgs).iterator();
    Object first = constants.hasNext() ? constants.next() : NEXT_OPERAND.repeat(operands.size());
    if (!(first instanceof String template)
        || count(template, NEXT_OPERAND) != operands.size()
        || count(template, NEXT_CONSTANT) != Math.max(0, site.bsmArgs.length - 1)) {
      throw machine.refusal(
          Problem.UNSUPPORTED_BYTECODE, "a concatenation whose template does not fit its operands");
    }
    Iterator<String> operandTypes = Descriptors.parameters(site.desc).iterator();
    Iterator<AbstractValue> remaining = operands.iterator();
    List<String> types = new ArrayList<>();
    List<AbstractValue> parts = new ArrayList<>();
    for (String piece : template.split("(?<=[\1\2])|(?=[\1\2])", -1)) {
      if (piece.equals(NEXT_OPERAND)) {
        types.add(operandTypes.next());
        parts.add(remaining.next());
      } else if (!piece.isEmpty()) {
        String text = piece.equals(NEXT_CONSTANT) ? constants.next().toString() : piece;
        types.add(STRING);
        parts.add(PoolConstants.value(machine, text));
      }
    }
    return HostCode.concatenate(machine, types, parts);
  }

  private static int count(String template, String tag) {
    return template.length() - template.replace(tag, "").length();
  }

  /** A pattern switch: the first label from a given one on that matches, or -1 for null. */
  private static AbstractValue firstMatchingCase(
      Machine machine, InvokeDynamicInsnNode site, List<AbstractValue> operands) {
    Builder out = machine.out();
    if (operands.get(0) instanceof Scalar) {
      throw machine.refusal(Problem.UNSUPPORTED_BYTECODE, "a pattern switch on a primitive");
    }
    Reference subject = machine.reference(operands.get(0));
    Value start = machine.value(operands.get(1));
    Value result = out.i32(site.bsmArgs.length);
    for (int i = site.bsmArgs.length - 1; i >= 0; i--) {
      Value eligible = out.emit(Op.LT, start, i + 1L);
      Value taken = out.emit(Op.AND, eligible, matches(machine, subject, site.bsmArgs[i]));
      result = out.emit(Op.SELECT, taken, out.i32(i), result);
    }
    return new Scalar(out.emit(Op.SELECT, subject.present(), result, out.i32(-1)));
  }

  private static Value matches(Machine machine, Reference subject, Object label) {
    Builder out = machine.out();
    if (label instanceof org.objectweb.asm.Type type) {
      String descriptor = type.getDescriptor();
      return Identity.isInstance(
          machine, subject, Descriptors.isReference(descriptor) ? descriptor : OBJECT);
    }
    Value any = out.truth(false);
    for (Choice choice : subject.choices()) {
      Value equal = equalsLabel(machine, choice.entity(), label);
      any = out.emit(Op.OR, any, out.emit(Op.AND, choice.condition(), equal));
    }
    return any;
  }

  private static Value equalsLabel(Machine machine, AbstractObject subject, Object label) {
    Builder out = machine.out();
    if (subject.kind() instanceof Kind.Box box
        && box.primitive().type() == Type.I32
        && label instanceof Integer number) {
      return out.emit(Op.EQ, machine.value(machine.state().field(subject, 0)), number);
    }
    if (subject.kind() instanceof Kind.EnumConstant) {
      String className = Descriptors.internalName(subject.kind().type());
      Object name = label;
      if (label instanceof ConstantDynamic description) { // EnumDesc.of(ClassDesc.of(class), name)
        Object owner =
            ((ConstantDynamic) description.getBootstrapMethodArgument(1))
                .getBootstrapMethodArgument(1);
        name =
            owner.equals(Descriptors.binaryName(className))
                ? description.getBootstrapMethodArgument(2)
                : "";
      }
      int ordinal = machine.classes().enumConstants(className).indexOf(name.toString());
      return out.emit(Op.EQ, Enums.ordinal(machine, subject), ordinal);
    }
    if (subject.kind() instanceof Kind.HostValue
        || subject.kind().type().equals(Descriptors.STRING)) {
      throw machine.refusal(Problem.STRING, "this switch");
    }
    if (subject.kind() instanceof Kind.InputObject input
        && Jdk.owns(Descriptors.internalName(input.type()))) {
      throw machine.refusal(Problem.UNKNOWN_CLASS, input.path().name());
    }
    return out.truth(false);
  }
}
