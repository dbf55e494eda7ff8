package dev.jptx.frontend.calls;

import static org.objectweb.asm.Opcodes.*;

import dev.jptx.frontend.arrays.ArrayAccess;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Initializers;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.classfile.RuntimeClasses;
import dev.jptx.frontend.host.HostCode;
import dev.jptx.frontend.host.HostObjects;
import dev.jptx.frontend.host.Omissions;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.objects.Boxes;
import dev.jptx.frontend.objects.ClassInitialization;
import dev.jptx.frontend.objects.Enums;
import dev.jptx.frontend.objects.Identity;
import dev.jptx.frontend.objects.InputObjects;
import dev.jptx.frontend.objects.Instances;
import dev.jptx.frontend.objects.Lambdas;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a call means: an intrinsic, a substitute, bytecode to inline, or work for the host.
 */
public final class Calls {

  private Calls() {}

  /** The operands begin with the receiver, if there is one. */
  public static AbstractValue invoke(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    if (call.isStatic()) {
      return invokeStatic(machine, call, operands);
    }
    if (operands.get(0) instanceof AbstractValue.Unusable && makesEmptyCollection(machine, call)) {
      return machine.nothing();
    }
    return machine.dispatch(
        operands.get(0),
        receiver -> {
          List<AbstractValue> bound = new ArrayList<>(operands);
          bound.set(0, machine.referenceTo(receiver));
          return invokeOn(machine, receiver, call, bound);
        });
  }

  /** Many constructors make one, which is an error only if the kernel uses it. */
  private static boolean makesEmptyCollection(Machine machine, MethodCall call) {
    return call.isConstructor()
        && call.descriptor().equals("()V")
        && Jdk.isCollection(machine.classes(), call.owner());
  }

  private static AbstractValue invokeStatic(
      Machine machine, MethodCall call, List<AbstractValue> operands) {
    if (call.owner().equals(HopperCalls.OWNER)) {
      return HopperCalls.apply(machine, call, operands);
    }
    AbstractValue result = Intrinsics.apply(machine, call, operands);
    result = result != null ? result : ByteViews.create(machine, call, operands);
    result = result != null ? result : KnownClasses.invoke(machine, call, operands);
    if (result != null) {
      return result;
    }
    Method substitute = Library.substituteFor(machine.classes(), call);
    if (substitute != null && substitute.has(ACC_STATIC)) {
      return machine.inline(substitute, operands);
    }
    if (call.name().equals("values")
        && operands.isEmpty()
        && machine.classes().isEnum(call.owner())) {
      ClassInitialization.trigger(machine, call.owner());
      return Enums.values(machine, call.owner());
    }
    Method method = resolve(machine, call);
    Optional<Initializers.SwitchMap> map =
        Optional.ofNullable(method)
            .flatMap(code -> Initializers.switchMap(machine.classes(), code));
    return map.isPresent()
        ? Enums.switchMap(machine, map.get())
        : run(machine, call, method, operands);
  }

  private static @Nullable Method resolve(Machine machine, MethodCall call) {
    Method method = machine.classes().resolve(call.owner(), call.name(), call.descriptor());
    if (method != null && method.has(ACC_STATIC) != call.isStatic()) {
      throw Classes.changed(method.owner(), "method " + call.name());
    }
    return method;
  }

  private static AbstractValue invokeOn(
      Machine machine, AbstractObject receiver, MethodCall call, List<AbstractValue> operands) {
    Kind kind = receiver.kind();
    if (kind.type().equals(UnsafeAccess.TYPE)) {
      return UnsafeAccess.invoke(machine, call, operands);
    }
    AbstractValue viewed = ByteViews.invoke(machine, receiver, call, operands);
    if (viewed != null) {
      return viewed;
    }
    if (kind instanceof Kind.Instance) {
      return call.isConstructor()
          ? Instances.construct(machine, receiver, call, operands)
          : invokeAs(machine, Descriptors.internalName(kind.type()), call, operands);
    }
    if (kind instanceof Kind.InputObject && kind.type().equals(Descriptors.STRING)) {
      AbstractValue result = ReadableStrings.invoke(machine, receiver, call, operands);
      return result != null ? result : HostCode.invoke(machine, call, operands);
    }
    if (kind instanceof Kind.InputObject) {
      return InputObjects.invoke(machine, receiver, call, operands);
    }
    if (kind instanceof Kind.Lambda lambda) {
      return Lambdas.invoke(machine, receiver, lambda, call, operands);
    }
    if (kind instanceof Kind.EnumConstant) {
      return Enums.invoke(machine, receiver, call, operands);
    }
    if (kind instanceof Kind.Box box) {
      return Boxes.invoke(machine, box.primitive(), call, operands);
    }
    if (kind instanceof Kind.HostObject cell) {
      return cell.isExact() && call.isGetClass()
          ? Identity.classOf(machine, cell.type())
          : HostObjects.invoke(machine, receiver, call, operands);
    }
    if (kind instanceof Kind.HostValue) {
      AbstractValue result = ConstantStrings.invoke(machine, receiver, call, operands);
      result = result != null ? result : NumeralStrings.invoke(machine, receiver, call, operands);
      result = result != null ? result : ReadableStrings.invoke(machine, receiver, call, operands);
      result = result != null ? result : KnownClasses.invoke(machine, call, operands);
      return result != null ? result : HostCode.invokeOn(machine, receiver, call, operands);
    }
    AbstractValue type = call.isGetClass() ? KnownClasses.classOfArray(machine, receiver) : null;
    return type != null ? type : ArrayAccess.invoke(machine, receiver, call, operands);
  }

  /** Calls an instance method on an object of exactly this class. */
  public static AbstractValue invokeAs(
      Machine machine, String actual, MethodCall call, List<AbstractValue> operands) {
    Method named = resolve(machine, call);
    Method method =
        call.opcode() == INVOKESPECIAL
            ? named
            : machine.classes().dispatch(actual, call.owner(), call.name(), call.descriptor());
    String start = call.opcode() == INVOKESPECIAL ? call.owner() : actual;
    // What a substitute inherits rests on its own methods, and stands in for its superclass's.
    boolean isSubstituted = method != null && Library.owns(actual);
    if (!isSubstituted && machine.classes().passesUnread(start, call, method)) {
      return HostCode.invoke(machine, call, operands);
    }
    boolean inherited = method == null || method.has(ACC_ABSTRACT);
    if (inherited && call.name().equals("equals") && operands.size() == 2) {
      return Conditions.asInt(
          machine.out(), Identity.same(machine, operands.get(0), operands.get(1)));
    }
    if (inherited
        && call.isGetClass()
        && machine.reference(operands.get(0)).only().kind().hasOwnClass()) {
      return Identity.classOf(machine, Descriptors.of(actual));
    }
    if (inherited && call.name().equals("clone") && operands.size() == 1) {
      AbstractObject original = machine.reference(operands.get(0)).only();
      if (original.kind() instanceof Kind.Instance
          && machine.classes().isAssignable(original.kind().type(), "Ljava/lang/Cloneable;")) {
        return machine.create(original.kind(), machine.state().fields(original));
      }
    }
    return run(machine, call, inherited ? null : method, operands);
  }

  /** The method is null if its bytecode is not available. */
  private static AbstractValue run(
      Machine machine, MethodCall call, @Nullable Method method, List<AbstractValue> operands) {
    if (method == null || RuntimeClasses.isHostOnly(method.owner())) {
      return HostCode.invoke(machine, call, operands);
    }
    if (Jdk.owns(method.owner())) {
      return JdkCalls.invoke(machine, call, method, operands);
    }
    Optional<Map<String, Object>> ptx = method.annotation(InlinePtx.ANNOTATION);
    if (ptx.isPresent()) {
      ClassInitialization.trigger(machine, method.owner());
      machine.journal().add(new Journal.CallsPtx());
      return new InlinePtx(machine, method, ptx.get(), operands).call();
    }
    if (machine.position().onThrowPath() && !Library.owns(method.owner())) {
      return runOnThrowPath(machine, call, method, operands);
    }
    if (call.resultType().equals(Descriptors.STRING)) {
      int mark = machine.journal().mark();
      AbstractValue result = Omissions.inlineOrOmit(machine, method, operands);
      boolean omitted =
          result instanceof AbstractValue.Unusable && machine.journal().mark() == mark;
      AbstractValue hosted = omitted ? HostCode.leaveToHost(machine, call, operands) : null;
      return hosted != null ? hosted : result;
    }
    return machine.inline(method, operands);
  }

  /** The host makes the result if it can. The GPU runs the method too if later code could tell. */
  private static AbstractValue runOnThrowPath(
      Machine machine, MethodCall call, Method method, List<AbstractValue> operands) {
    AbstractValue hosted = HostCode.leaveToHost(machine, call, operands);
    if (hosted == null) {
      return Omissions.inlineOrOmit(machine, method, operands);
    }
    if (!Omissions.effectsCanBeSeen(machine, operands)) {
      return hosted;
    }
    int mark = machine.journal().mark();
    machine.state().push(hosted, 1);
    AbstractValue inlined = Omissions.inlineOrOmit(machine, method, operands);
    AbstractValue kept = machine.state().pop();
    boolean printed =
        machine.journal().since(mark, Journal.Effect.class).contains(Journal.Effect.PRINTS);
    return printed ? inlined : kept; // the host would print it again
  }
}
