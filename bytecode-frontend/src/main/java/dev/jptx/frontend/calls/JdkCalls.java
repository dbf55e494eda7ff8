package dev.jptx.frontend.calls;

import static org.objectweb.asm.Opcodes.ACC_PUBLIC;

import dev.jptx.frontend.Finding;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.host.HostCode;
import dev.jptx.frontend.host.Omissions;
import dev.jptx.frontend.machine.InlinedCall;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Position;
import dev.jptx.frontend.state.AbstractValue;
import java.util.List;
import java.util.Set;

/**
 * Calls of the JDK's own bytecode. One that cannot be compiled is treated as if its code had not
 * been read: the host makes it if it can, or else the error names it, and not what it calls.
 */
final class JdkCalls {
  /** What, in the JDK's code, is nothing that its caller could put right. */
  private static final Set<Problem> OUT_OF_REACH =
      Set.of(
          Problem.JDK_MEMBER,
          Problem.NATIVE_METHOD,
          Problem.COLLECTION,
          Problem.HOST_COLLECTION,
          Problem.STRING,
          Problem.REFLECTION,
          Problem.CRYPTOGRAPHY,
          Problem.RANDOM,
          Problem.BIG_NUMBER,
          Problem.THREADS,
          Problem.INPUT_OUTPUT,
          Problem.UNSUPPORTED_BYTECODE);

  /** What a collection meets if its size is not a small constant. */
  private static final Set<Problem> OF_GROWTH =
      Set.of(Problem.ARRAY_LENGTH, Problem.ARRAY_TOO_LARGE, Problem.OBJECT_ESCAPES);

  private JdkCalls() {}

  static AbstractValue invoke(
      Machine machine, MethodCall call, Method method, List<AbstractValue> operands) {
    AbstractValue result = invokeAny(machine, call, method, operands);
    if (!isEndlessStreamOfRandom(machine, method, operands)) {
      return result;
    }
    String streams = "stream/BaseStreamSubstitute";
    String descriptor = "(" + Descriptors.of(Library.PACKAGE + streams) + ")" + Descriptors.OBJECT;
    return machine.callLibrary(streams, "withGreatestSize", descriptor, List.of(result));
  }

  /** Such as {@code ints()} and {@code ints(low, high)}, on which those with a size rest. */
  private static boolean isEndlessStreamOfRandom(
      Machine machine, Method method, List<AbstractValue> operands) {
    if (!method.owner().equals("java/util/random/RandomGenerator")
        || !method.descriptor().matches("\\((..)?\\).*Stream;")) {
      return false;
    }
    String type = machine.reference(operands.get(0)).only().kind().type();
    return machine.classes().isAssignable(type, "Ljava/util/Random;")
        || type.equals("Ljava/util/SplittableRandom;");
  }

  private static AbstractValue invokeAny(
      Machine machine, MethodCall call, Method method, List<AbstractValue> operands) {
    boolean isApi = method.has(ACC_PUBLIC) && method.owner().startsWith("java/");
    boolean makesText = call.resultType().equals(Descriptors.STRING);
    if (isApi && makesText && !isOnInstance(call, operands)) {
      return HostCode.invoke(machine, call, operands);
    }
    if (method.toString().equals("Collection.stream")
        && Library.isOpaque(
            Descriptors.internalName(machine.reference(operands.get(0)).only().kind().type()))) {
      return machine.callLibrary(
          "stream/StreamSubstitute",
          "over",
          "(Ljava/util/Collection;)Ljava/util/stream/Stream;",
          operands);
    }
    List<InlinedCall> calls = machine.calls();
    Position position = machine.position();
    if (Jdk.owns(calls.get(calls.size() - 1).method().owner())) {
      return position.onThrowPath()
          ? Omissions.inlineOrOmit(machine, method, operands)
          : machine.inline(method, operands);
    }
    return position.onThrowPath() && isFactory(machine, call, operands)
        ? HostCode.invoke(machine, call, operands)
        : inlineIfPossible(machine, call, method, operands);
  }

  private static boolean isOnInstance(MethodCall call, List<AbstractValue> operands) {
    return !call.isStatic() && holdsInstance(operands.subList(0, 1));
  }

  private static boolean holdsInstance(List<AbstractValue> operands) {
    return AbstractValue.objectsAmong(operands).stream()
        .anyMatch(object -> object.kind().hasOwnClass());
  }

  /** Such as {@code Duration.ofSeconds}. The host can then give a message its result's text. */
  private static boolean isFactory(Machine machine, MethodCall call, List<AbstractValue> operands) {
    String result = call.resultType();
    if (call.isStatic()
        && result.startsWith("L")
        && Jdk.isCollection(machine.classes(), Descriptors.internalName(result))) {
      return true;
    }
    return call.isStatic()
        && result.equals(Descriptors.of(call.owner()))
        && !machine.classes().isInterface(call.owner())
        && !holdsInstance(operands);
  }

  /** Rather than in a lambda of the user's, or at an earlier call that failed. */
  private static boolean isAt(Position position, Finding finding) {
    return finding.site().equals(position.site())
        && finding.constructs().equals(position.location().constructs());
  }

  private static boolean isOutOfReach(Machine machine, Method method, Problem problem) {
    return OUT_OF_REACH.contains(problem)
        || (OF_GROWTH.contains(problem) && Jdk.isCollection(machine.classes(), method.owner()));
  }

  private static AbstractValue inlineIfPossible(
      Machine machine, MethodCall call, Method method, List<AbstractValue> operands) {
    Machine.Path start = machine.path();
    Position position = machine.position();
    Journal journal = machine.journal();
    int mark = journal.mark();
    machine.tryFrom(start);
    machine.moveTo(position.offThrowPath()); // where every refusal is recorded
    AbstractValue result = machine.attempt(() -> machine.inline(method, operands));
    machine.moveTo(position);
    List<Journal.Refused> refused = journal.since(mark, Journal.Refused.class);
    if (refused.isEmpty()) {
      return result;
    }
    Finding first = refused.get(0).finding();
    boolean retry =
        position.onThrowPath()
            ? !journal.since(mark, Journal.Effect.class).contains(Journal.Effect.PRINTS)
            : isAt(position, first) && isOutOfReach(machine, method, first.problem());
    if (!retry) {
      return result;
    }
    journal.rollBack(mark);
    if (!position.onThrowPath() && Jdk.isCollection(machine.classes(), method.owner())) {
      journal.add(new Journal.WantsUnrolling()); // its size may then be a constant
    }
    machine.tryFrom(start);
    return HostCode.invoke(machine, call, operands);
  }
}
