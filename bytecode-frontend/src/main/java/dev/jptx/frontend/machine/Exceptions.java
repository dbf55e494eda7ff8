package dev.jptx.frontend.machine;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.BytecodeBlock;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.ExceptionHandler;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.Kind;
import dev.jptx.frontend.state.Kind.HostObject;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Throwing and catching. All calls are inlined and each exception's class is known, so its handler
 * is found at compile time, and a throw is a jump there. A throw that has no handler is a {@code
 * check}, which ends the launch.
 */
public final class Exceptions {
  private record Target(InlinedCall call, ExceptionHandler handler) {}

  private Exceptions() {}

  /** Throws a new exception unless the condition holds. */
  static void throwUnless(Machine machine, Value condition, HostObject kind, Expression recipe) {
    Target target = find(machine, kind);
    if (target == null) {
      failUnless(machine, condition, recipe);
      return;
    }
    machine.leaveUnless(
        condition,
        () -> {
          List<AbstractValue> fields =
              List.of(machine.hostValue(kind.type(), recipe), here(machine, kind));
          unwind(machine, target, machine.create(kind, fields).only());
        });
  }

  /** {@code athrow}. The recipe is written only if it is needed. */
  public static void raise(Machine machine, AbstractObject exception, Supplier<Expression> recipe) {
    if (!(exception.kind() instanceof HostObject kind)) {
      // The host reads it from a static field, or casts it from some other type.
      String type = exception.kind().type();
      boolean isTyped = machine.classes().isAssignable(type, Descriptors.THROWABLE);
      throwUnless(
          machine,
          machine.out().truth(false),
          new HostObject(isTyped ? type : Descriptors.THROWABLE, false),
          recipe.get());
      return;
    }
    if (!(machine.state().field(exception, HostObject.SITE) instanceof AbstractValue.Scalar site)
        || machine.throwSites().candidates(site.value()).isEmpty()) {
      machine.state().setField(exception, HostObject.SITE, here(machine, kind));
    }
    Target target = find(machine, kind);
    if (target == null) {
      failFromItsSite(machine, siteOf(machine, exception), recipe.get());
    } else {
      unwind(machine, target, exception);
    }
  }

  /** The number of the current place, for an exception that is made here. */
  public static AbstractValue here(Machine machine, Kind exception) {
    return machine.i32(machine.throwSites().number(exception.type(), machine.position().site()));
  }

  /** Whether a {@code catch} would take an exception of exactly this type. */
  static boolean isCaught(Machine machine, String type) {
    return machine.calls().stream()
        .flatMap(call -> call.handlers().stream())
        .anyMatch(h -> !h.onlyCleansUp() && machine.classes().isAssignable(type, h.type()));
  }

  /** Ends the launch unless the condition holds, whatever handlers there are. */
  static void failUnless(Machine machine, Value condition, Expression recipe) {
    machine.journal().add(Journal.Effect.MAY_THROW);
    List<Value> operands = new ArrayList<>(List.of(condition));
    operands.addAll(recipe.values());
    machine.out().emit(Op.CHECK, recipe.print(), operands);
    if (condition.isConstant(0)) {
      throw new UnreachableCode();
    }
  }

  /** A check has one stack trace, so each place that the exception may come from gets its own. */
  private static void failFromItsSite(Machine machine, Value number, Expression recipe) {
    Builder out = machine.out();
    for (Iterator<Integer> all = machine.throwSites().candidates(number).iterator(); ; ) {
      int site = all.next();
      out.at(machine.throwSites().site(site));
      failUnless(
          machine,
          all.hasNext() ? out.not(out.emit(Op.EQ, number, site)) : out.truth(false),
          recipe);
    }
  }

  private static @Nullable Target find(Machine machine, HostObject thrown) {
    Classes classes = machine.classes();
    List<InlinedCall> calls = machine.calls();
    for (int i = calls.size() - 1; i >= 0; i--) {
      for (ExceptionHandler handler : calls.get(i).handlers()) {
        if (classes.isAssignable(thrown.type(), handler.type())) {
          return new Target(calls.get(i), handler);
        }
        if (!thrown.isExact() && classes.isAssignable(handler.type(), thrown.type())) {
          throw machine.refusal(
              Problem.CATCH, "matches a catch of " + Descriptors.display(handler.type()));
        }
      }
    }
    return null;
  }

  /** The path waits in the journal, so that it is dropped with a trial that is rolled back. */
  private static void unwind(Machine machine, Target target, AbstractObject exception) {
    BytecodeBlock code = target.handler.code();
    LiveState state = machine.state();
    machine
        .throwSites()
        .send(target.call, code, exception.kind().type(), siteOf(machine, exception));
    state.returnTo(target.call.depth());
    state.clearStack();
    state.keepOnlyNeededBy(code);
    state.push(code.discardsOperand() ? machine.nothing() : machine.referenceTo(exception), 1);
    machine.journal().add(Journal.Effect.MAY_THROW);
    machine.journal().add(new Journal.Thrown(target.call, code, machine.path()));
    machine.out().enter(machine.out().kernel().newBlock());
    throw new UnreachableCode();
  }

  /** Comes at the start of a handler, once the paths that lead to it have merged. */
  public static void arrive(Machine machine, InlinedCall call, BytecodeBlock code) {
    AbstractValue caught = machine.state().pop();
    machine.state().push(caught, 1);
    for (AbstractObject exception : AbstractValue.objectsAmong(List.of(caught))) {
      machine.throwSites().arrive(call, code, exception.kind().type(), siteOf(machine, exception));
    }
  }

  /** The numbers of the places where an exception may have been made. */
  public static Set<Integer> origins(Machine machine, AbstractObject exception) {
    return machine.throwSites().candidates(siteOf(machine, exception));
  }

  /** Tells those for an exception that comes back from a subroutine. */
  public static void setOrigins(Machine machine, AbstractObject exception, Set<Integer> origins) {
    machine.throwSites().setCandidates(siteOf(machine, exception), origins);
  }

  private static Value siteOf(Machine machine, AbstractObject exception) {
    return machine.value(machine.state().field(exception, HostObject.SITE));
  }
}
