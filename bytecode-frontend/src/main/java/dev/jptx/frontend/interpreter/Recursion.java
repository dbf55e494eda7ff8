package dev.jptx.frontend.interpreter;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.host.Omissions;
import dev.jptx.frontend.machine.InlinedCall;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Recursion that needs no stack. A method is inlined in itself until the tests that end the
 * recursion are decided: by constants, by the objects at hand, or by the branches that led there.
 * If that fails, the kernel is translated again with the method's tail calls as jumps, and then
 * with the method as a subroutine.
 */
final class Recursion {
  /** How often a method may be inside itself with other objects or constants each time. */
  private static final int MOST_REENTRIES = 64;

  /** How often with the same ones, as when it reflects its argument into a range. */
  private static final int MOST_REFLECTIONS = 3;

  /** Inlining that has cost so much, or gone so deep, is given up although it might end. */
  private static final int MOST_STEPS = 100_000;

  private static final int DEEPEST_CALLS = 400;

  private Recursion() {}

  /** Returns if the call is to be inlined. */
  static void check(Machine machine, InlinedCall next) {
    Method method = next.method();
    List<InlinedCall> earlier =
        machine.calls().stream().filter(outer -> outer.method() == method).toList();
    if (earlier.isEmpty() || machine.knowledge().needsStack(method)) {
      return;
    }
    if (earlier.stream().anyMatch(outer -> repeatsForever(machine, outer, next))) {
      machine.callLibrary("CallChecks", "overflow", "()V", List.of());
    }
    Set<Method> recursive = machine.knowledge().recursive;
    if (earlier.size() > MOST_REENTRIES
        || earlier.stream().filter(outer -> looksAlike(outer, next)).count() > MOST_REFLECTIONS
        || (earlier.size() > 1
            && !Library.isOpaque(method.owner())
            && (machine.calls().size() > DEEPEST_CALLS
                || isTooCostly(machine, earlier.get(0), next)))) {
      recursive.add(method);
    }
    if (recursive.contains(method)) {
      machine.journal().add(new Journal.Recurses(method));
      // No user sees this, since the kernel is translated again.
      throw machine.refusal(Problem.RECURSION, method.toString(), "takes");
    }
    next.markRecursive();
  }

  /** Never on the first try, so that a kernel that fits its budget inlined gets no stack. */
  private static boolean isTooCostly(Machine machine, InlinedCall outermost, InlinedCall next) {
    return machine.knowledge().prunesBranches
        && next.stepsBefore() - outermost.stepsBefore() > MOST_STEPS;
  }

  /** Whether they have the same objects and constants. */
  private static boolean looksAlike(InlinedCall a, InlinedCall b) {
    return a.objects().equals(b.objects()) && constants(a).equals(constants(b));
  }

  private static List<Long> constants(InlinedCall call) {
    return call.arguments().stream()
        .flatMap(
            argument ->
                argument instanceof Scalar scalar && scalar.value().isConstant()
                    ? Stream.of(scalar.value().bits())
                    : Stream.<Long>empty())
        .toList();
  }

  /**
   * Whether the call must do just what led to it, as a negation of {@code Integer.MIN_VALUE} does:
   * it has the same arguments, and they reach nothing that can change. In a loop, an earlier trip
   * may have run code that the journal has yet to see.
   */
  private static boolean repeatsForever(Machine machine, InlinedCall outer, InlinedCall next) {
    List<InlinedCall> calls = machine.calls();
    return outer.arguments().equals(next.arguments())
        && Omissions.areImmutable(machine, next.arguments())
        && !machine.journal().since(0, Journal.Effect.class).contains(Journal.Effect.PRINTS)
        && !machine.inputs().hasUserPtx()
        && !mayHaveStoredToStatics(machine, outer)
        && calls.subList(calls.indexOf(outer), calls.size()).stream()
            .allMatch(call -> call.handlers().isEmpty() && call.loops() == 0);
  }

  private static boolean mayHaveStoredToStatics(Machine machine, InlinedCall call) {
    return machine
            .journal()
            .since(call.journalMark(), Journal.Effect.class)
            .contains(Journal.Effect.CHANGES)
        && machine.inputs().all().stream()
            .anyMatch(input -> input.source().isPresent() && input.element().isPresent());
  }
}
