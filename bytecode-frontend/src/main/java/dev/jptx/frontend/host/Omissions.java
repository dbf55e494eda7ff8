package dev.jptx.frontend.host;

import dev.jptx.frontend.Finding;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Constructors;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Machine.Path;
import dev.jptx.frontend.machine.Position;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Unusable;
import dev.jptx.frontend.state.Kind;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Decides when a call that cannot be compiled may be left out: only if nothing depends on its
 * having run.
 *
 * <p>On a path that must end the launch with an exception, results are lost anyway. There, any call
 * that does not print may be left out, and whatever it could have changed is invalidated. Elsewhere
 * a call is left out only if its sole effect is to build text.
 */
public final class Omissions {
  private static final Set<Problem> TEXT_PROBLEMS =
      Set.of(
          Problem.STRING,
          Problem.COLLECTION,
          Problem.HOST_COLLECTION,
          Problem.JDK_MEMBER,
          Problem.REFLECTION,
          Problem.CRYPTOGRAPHY,
          Problem.RANDOM,
          Problem.BIG_NUMBER,
          Problem.THREADS,
          Problem.ARRAY_LENGTH,
          Problem.STORED_OBJECT);

  private Omissions() {}

  /** Inlines the call. If that meets problems and the rule allows, leaves it out instead. */
  public static AbstractValue inlineOrOmit(
      Machine machine, Method method, List<AbstractValue> operands) {
    return inlineOrOmit(machine, method, operands, false);
  }

  /** The same for an exception's own code, whose changes to the exception the host replays. */
  static AbstractValue inlineOrReplay(
      Machine machine, Method method, List<AbstractValue> operands) {
    return inlineOrOmit(machine, method, operands, !machine.position().onThrowPath());
  }

  private static AbstractValue inlineOrOmit(
      Machine machine, Method method, List<AbstractValue> operands, boolean isReplayed) {
    Path start = machine.path();
    Position position = machine.position();
    Journal journal = machine.journal();
    int mark = journal.mark();
    machine.tryFrom(start);
    AbstractValue result = machine.attempt(() -> machine.inline(method, operands));
    List<Journal.Refused> refused = journal.since(mark, Journal.Refused.class);
    List<Journal.Effect> effects =
        journal.since(mark, Journal.Effect.class).stream()
            .filter(effect -> !(isReplayed && effect == Journal.Effect.CHANGES))
            .toList();
    boolean allowed =
        position.onThrowPath()
            ? !effects.contains(Journal.Effect.PRINTS)
            : effects.isEmpty()
                && (isReplayed
                    || refused.stream()
                        .allMatch(entry -> TEXT_PROBLEMS.contains(entry.finding().problem())));
    if (refused.isEmpty() || !allowed) {
      return result;
    }
    journal.rollBack(mark);
    machine.moveTo(position);
    machine.tryFrom(start);
    Finding finding = refused.get(0).finding();
    if (!effects.isEmpty()) {
      invalidate(machine, operands, finding);
    }
    return new Unusable(finding);
  }

  /** Whether later code could tell if a call threw, or changed what its operands reach. */
  public static boolean effectsCanBeSeen(Machine machine, List<AbstractValue> operands) {
    return !machine.position().onThrowPath()
        || machine.calls().stream().anyMatch(call -> !call.handlers().isEmpty())
        || !areUnshared(machine, operands)
        || AbstractValue.objectsAmong(operands).stream()
            .anyMatch(object -> HostObjects.isBuilder(object.kind().type()));
  }

  /** For a refused store or call, which might have changed its operands or run their lambdas. */
  public static void noteLostEffects(
      Machine machine, List<AbstractValue> operands, Finding finding) {
    if (!areImmutable(machine, operands)
        || machine.state().referrers(operands).keySet().stream()
            .anyMatch(
                object ->
                    object.kind() instanceof Kind.Lambda lambda && hasEffects(machine, lambda))) {
      machine.journal().add(Journal.Effect.CHANGES);
      if (machine.position().onThrowPath()) {
        invalidate(machine, operands, finding);
      }
    }
  }

  /** Whether it is one of the JDK's methods that make text, or that copy primitives. */
  public static boolean onlyReads(MethodInsnNode call) {
    String result = Descriptors.result(call.desc);
    if (call.owner.startsWith("[")) {
      return call.owner.length() == 2;
    }
    return Jdk.owns(call.owner)
        && (result.equals(Descriptors.STRING)
            || (call.owner.equals("java/lang/String") && call.name.equals("<init>"))
            || (call.name.startsWith("copyOf") && result.length() == 2));
  }

  private static boolean hasEffects(Machine machine, Kind.Lambda lambda) {
    Handle body = (Handle) lambda.site().bsmArgs[1];
    if (Jdk.owns(body.getOwner()) || body.getOwner().startsWith("[")) {
      return body.getName().startsWith("print");
    }
    Method code = machine.classes().resolve(body.getOwner(), body.getName(), body.getDesc());
    return code == null || !Constructors.hasNoSideEffects(machine.classes(), code, false);
  }

  /** Makes all that can change, and that the operands reach, unusable. */
  public static void invalidate(Machine machine, List<AbstractValue> operands, Finding finding) {
    for (AbstractObject object : machine.state().referrers(operands).keySet()) {
      invalidate(machine, object, new Unusable(finding));
    }
  }

  private static void invalidate(Machine machine, AbstractObject object, AbstractValue unusable) {
    if (object.kind() instanceof Kind.MemoryArray) {
      machine.state().setField(object, 0, unusable);
    } else if (!object.isValue()) {
      machine
          .state()
          .setFields(object, Collections.nCopies(machine.state().fields(object).size(), unusable));
    } else {
      return;
    }
    machine.journal().add(Journal.Effect.CHANGES);
  }

  /** Whether nothing that the operands reach can change. */
  public static boolean areImmutable(Machine machine, List<AbstractValue> operands) {
    return areImmutable(machine, operands, new HashSet<>());
  }

  private static boolean areImmutable(
      Machine machine, List<AbstractValue> operands, Set<AbstractObject> seen) {
    return AbstractValue.objectsAmong(operands).stream()
        .filter(seen::add)
        .allMatch(
            object ->
                object.kind() instanceof Kind.HostObject cell
                    ? HostObjects.isBuilderOrException(machine, cell.type())
                    : object.isValue()
                        && !(object.kind() instanceof Kind.MemoryArray)
                        && areImmutable(machine, machine.state().fields(object), seen));
  }

  /** Whether only this call's operands lead to the arrays and objects that they reach. */
  static boolean areUnshared(Machine machine, List<AbstractValue> operands) {
    Map<AbstractObject, Integer> all = machine.state().referrers();
    Map<AbstractObject, Integer> own = machine.state().referrers(operands);
    return own.keySet().stream()
        .filter(object -> !Objects.equals(all.get(object), own.get(object)))
        .allMatch(
            shared ->
                shared.kind() instanceof Kind.HostObject
                    || areImmutable(machine, List.of(machine.referenceTo(shared))));
  }
}
