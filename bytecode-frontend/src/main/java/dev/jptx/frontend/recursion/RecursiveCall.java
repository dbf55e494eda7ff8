package dev.jptx.frontend.recursion;

import dev.jptx.frontend.Finding;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.ExceptionHandler;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.host.HostObjects;
import dev.jptx.frontend.machine.Compaction;
import dev.jptx.frontend.machine.Exceptions;
import dev.jptx.frontend.machine.HeapShape;
import dev.jptx.frontend.machine.HeapShape.Flattened;
import dev.jptx.frontend.machine.InlinedCall;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Machine.Path;
import dev.jptx.frontend.machine.Position;
import dev.jptx.frontend.machine.Refusal;
import dev.jptx.frontend.recursion.Subroutine.Body;
import dev.jptx.frontend.recursion.Subroutine.Call;
import dev.jptx.frontend.recursion.Subroutine.Ending;
import dev.jptx.frontend.recursion.Subroutine.Outcome;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Choice;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.State;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outermost call of a recursion, with the subroutines that it leads to.
 *
 * <p>A subroutine sees only the objects that its arguments reach. They are passed by value, and the
 * fields of the mutable ones come back with the result, so that aliasing stays right.
 *
 * <p>What a call can return or throw is found by iterating to a fixpoint. At first no call returns.
 * Each round translates all subroutines under what is known, and is kept if it shows nothing new.
 */
public final class RecursiveCall {
  // Past these limits, the objects are taken to grow with the depth.
  private static final int MOST_SHAPES_OF_ARGUMENTS = 32;
  private static final int MOST_SHAPES_OF_RESULTS = 8;
  private static final int MOST_SHAPES_OF_EXCEPTIONS = 64;
  private static final int MOST_OBJECTS = 1024;

  /** A path on which a subroutine ends. */
  private record End(BasicBlock block, Outcome outcome, List<Value> values) {}

  private final Machine machine;
  private final Builder out;
  private final BiFunction<Method, List<AbstractValue>, AbstractValue> interpreter;
  private final Position position;
  private final AbstractValue dynamicSharedUsed;

  /** The values with lower ids are defined before the recursion starts. */
  private final int firstInnerValue;

  private final Map<Method, Map<HeapShape, Subroutine>> subroutines = new HashMap<>();
  private final Map<Subroutine, Body> bodies = new LinkedHashMap<>();

  /** One for each handler around any call. No other exception needs to come back. */
  private final Set<ExceptionHandler> handlers = new LinkedHashSet<>();

  /** Those of the code that is being translated. */
  private final List<Call> calls = new ArrayList<>();

  private boolean prints;
  private boolean learnt;
  private @Nullable Finding unbounded;

  /** The interpreter runs a method's code on the current path, and gives its result. */
  public RecursiveCall(
      Machine machine, BiFunction<Method, List<AbstractValue>, AbstractValue> interpreter) {
    this.machine = machine;
    this.out = machine.out();
    this.interpreter = interpreter;
    this.position = machine.position();
    this.dynamicSharedUsed = machine.state().dynamicSharedUsed();
    this.firstInnerValue = out.kernel().valueCount();
  }

  /** Translates the outermost call. */
  public AbstractValue start(Method method, List<AbstractValue> operands) {
    Path start = machine.path();
    Journal journal = machine.journal();
    int mark = journal.mark();
    Flattened arguments = HeapShape.flatten(machine, operands);
    Subroutine first = subroutineFor(method, arguments);
    List<InlinedCall> callers = List.copyOf(machine.calls());
    try {
      do {
        learnt = false;
        journal.rollBack(mark);
        translateAllFrom(first);
      } while (learnt && unbounded == null);
    } finally {
      machine.calls().clear();
      machine.calls().addAll(callers);
      machine.stack().leaveSubroutine();
    }
    machine.moveTo(position);
    machine.tryFrom(start);
    calls.clear();
    if (unbounded != null) {
      journal.rollBack(mark);
      throw new Refusal(unbounded);
    }
    return call(first, arguments);
  }

  /** Translates a call that a subroutine makes. */
  public AbstractValue call(Method method, List<AbstractValue> operands) {
    for (int i = 0; i < operands.size(); i++) {
      if (operands.get(i) instanceof Reference reference && hasAlikeChoices(reference)) {
        return callForEachChoice(method, operands, i, reference);
      }
    }
    Flattened arguments = HeapShape.flatten(machine, operands);
    return call(subroutineFor(method, arguments), arguments);
  }

  /** Turns the calls into jumps, once the kernel is whole, if the outermost is among its blocks. */
  public void lower(Set<BasicBlock> blocks) {
    if (!calls.isEmpty() && blocks.contains(calls.get(0).block())) {
      out.at(position.site());
      new DispatchLoop(out, machine.stack().address(), calls.get(0), bodies).build();
    }
  }

  private static boolean hasAlikeChoices(Reference reference) {
    return reference.choices().stream().map(choice -> choice.entity().kind()).distinct().count()
        < reference.choices().size();
  }

  /** Otherwise {@code best = search(left, best)} would pass one more choice at each depth. */
  private AbstractValue callForEachChoice(
      Method method, List<AbstractValue> operands, int index, Reference reference) {
    List<Choice> choices = reference.choices();
    List<AbstractValue> withFirst = new ArrayList<>(operands);
    withFirst.set(index, machine.referenceTo(choices.get(0).entity()));
    List<AbstractValue> withOthers = new ArrayList<>(operands);
    withOthers.set(index, Reference.among(choices.subList(1, choices.size()), reference.present()));
    return machine.either(
        out.emit(Op.AND, reference.present(), choices.get(0).condition()),
        () -> call(method, withFirst),
        () -> call(method, withOthers));
  }

  private Subroutine subroutineFor(Method method, Flattened arguments) {
    for (InlinedCall caller : machine.calls()) {
      for (ExceptionHandler handler : caller.handlers()) {
        learnt |= handlers.add(handler.withoutCode());
      }
    }
    Map<HeapShape, Subroutine> byShape =
        subroutines.computeIfAbsent(method, key -> new HashMap<>());
    Subroutine subroutine = byShape.get(arguments.shape());
    if (subroutine != null) {
      learnt |= subroutine.arguments.widen(arguments.values(), List.of());
      return subroutine;
    }
    if (byShape.size() == MOST_SHAPES_OF_ARGUMENTS || arguments.objects().size() > MOST_OBJECTS) {
      throw new Refusal(refuse(method, machine.position(), "takes"));
    }
    subroutine =
        new Subroutine(
            method,
            arguments.shape(),
            position.onThrowPath() ? machine.position() : machine.position().offThrowPath(),
            new PassedValues(arguments.values(), List.of(), this::isInvariant));
    byShape.put(arguments.shape(), subroutine);
    return subroutine;
  }

  private Finding refuse(Method method, Position call, String verb) {
    if (unbounded == null) {
      unbounded = call.finding(Problem.RECURSION, method.toString(), verb);
    }
    return unbounded;
  }

  private boolean isInvariant(Value value) {
    return value.isConstant() || value.id() < firstInnerValue;
  }

  // The caller's side

  private AbstractValue call(Subroutine callee, Flattened arguments) {
    machine.journal().add(Journal.Effect.CHANGES);
    if (prints) {
      machine.journal().add(Journal.Effect.PRINTS);
    }
    Value frame = machine.stack().top();
    Value frameSize = machine.unknown(Type.I32);
    List<Value> passed = new ArrayList<>(List.of(machine.stack().reserveFrame(frame, frameSize)));
    passed.addAll(callee.arguments.select(arguments.values()));
    BasicBlock continuation = newBlock(callee.resultTypes());
    calls.add(new Call(out.block(), continuation, callee, passed, frame, frameSize));
    out.jump(continuation, List.of());
    out.enter(continuation);
    List<Value> results = continuation.parameters();
    Iterator<Value> values = results.listIterator(2);
    List<Path> returns = new ArrayList<>();
    int number = 0;
    for (Map.Entry<Ending, Outcome> entry : callee.outcomes.entrySet()) {
      Outcome outcome = entry.getValue();
      List<Value> all = outcome.results().complete(values, arguments.values());
      Value isAnother =
          ++number == callee.outcomes.size()
              ? out.truth(false)
              : out.not(out.emit(Op.EQ, results.get(1), number - 1L));
      machine.leaveUnless(
          isAnother, () -> receive(entry.getKey(), outcome, all, arguments, returns));
    }
    machine.join(returns);
    return machine.state().pop();
  }

  private void receive(
      Ending ending, Outcome outcome, List<Value> values, Flattened arguments, List<Path> returns) {
    List<AbstractValue> built = ending.shape().build(machine, values, arguments.mutableObjects());
    AbstractValue result = built.get(built.size() - 1);
    machine.state().push(result, 1);
    if (ending.isThrow()) {
      AbstractObject exception = machine.reference(result).only();
      Exceptions.setOrigins(machine, exception, outcome.origins());
      machine.follow(() -> rethrow(exception));
    } else {
      returns.add(machine.path());
    }
  }

  private void rethrow(AbstractObject exception) {
    machine.attempt(
        () -> {
          Exceptions.raise(machine, exception, () -> HostObjects.thrown(machine, exception));
          return machine.nothing();
        });
  }

  // The callee's side

  private void translateAllFrom(Subroutine first) {
    bodies.clear();
    int mark = machine.journal().mark();
    Deque<Subroutine> pending = new ArrayDeque<>(List.of(first));
    while (!pending.isEmpty() && unbounded == null) {
      Subroutine next = pending.pop();
      if (!bodies.containsKey(next)) {
        Body body = translate(next);
        bodies.put(next, body);
        body.calls().forEach(call -> pending.add(call.callee()));
      }
    }
    if (!prints
        && machine.journal().since(mark, Journal.Effect.class).contains(Journal.Effect.PRINTS)) {
      prints = true;
      learnt = true;
    }
  }

  private Body translate(Subroutine subroutine) {
    BasicBlock entry =
        newBlock(
            Stream.concat(Stream.of(Type.I32), subroutine.arguments.types().stream()).toList());
    Value floor = entry.parameters().get(0);
    List<Value> arguments =
        subroutine.arguments.complete(entry.parameters().listIterator(1), List.of());
    calls.clear();
    machine.resume(new Path(entry, State.atLaunch(dynamicSharedUsed)));
    machine.moveTo(subroutine.position);
    machine.stack().enterSubroutine(floor);
    List<End> ends = interpret(subroutine, arguments);

    BasicBlock exit = newBlock(subroutine.resultTypes());
    List<Outcome> outcomes = List.copyOf(subroutine.outcomes.values());
    for (End end : ends) {
      List<Value> results = new ArrayList<>(List.of(floor, out.i32(outcomes.indexOf(end.outcome))));
      for (Outcome outcome : outcomes) {
        if (outcome.equals(end.outcome)) {
          results.addAll(outcome.results().select(end.values));
        } else {
          outcome.results().types().forEach(type -> results.add(out.constant(type, 0)));
        }
      }
      out.enter(end.block);
      out.jump(exit, results);
    }
    // A loop's discarded attempts have made calls too.
    Set<BasicBlock> blocks = new HashSet<>(new ControlFlow(out.kernel(), entry).blocks());
    return new Body(entry, exit, calls.stream().filter(c -> blocks.contains(c.block())).toList());
  }

  private List<End> interpret(Subroutine subroutine, List<Value> arguments) {
    List<AbstractValue> operands = subroutine.shape.build(machine, arguments, List.of());
    List<AbstractValue> mutable =
        HeapShape.flatten(machine, operands).mutableObjects().stream()
            .<AbstractValue>map(machine::referenceTo)
            .toList();
    machine.state().call(0); // This frame keeps those objects, since the caller may still use them.
    mutable.forEach(object -> machine.state().push(object, 1));
    InlinedCall callers = new InlinedCall(machine, subroutine.method, List.of());
    callers.setHandlers(List.copyOf(handlers));
    machine.state().call(0);
    machine.calls().clear();
    machine.calls().add(callers);

    int mark = machine.journal().mark();
    List<End> ends = new ArrayList<>();
    machine.follow(
        () -> {
          AbstractValue result =
              machine.attempt(() -> interpreter.apply(subroutine.method, operands));
          machine.state().push(result, 1);
          ends.add(end(subroutine, false, mutable, arguments));
        });
    for (Journal.Thrown thrown : machine.journal().since(mark, Journal.Thrown.class)) {
      if (thrown.catcher() == callers) {
        machine.resume(thrown.path());
        ends.add(end(subroutine, true, mutable, arguments));
      }
    }
    return ends;
  }

  /** Learns from the current path, which has its result or exception on the stack. */
  private End end(
      Subroutine subroutine, boolean isThrow, List<AbstractValue> mutable, List<Value> arguments) {
    Compaction.run(machine);
    AbstractValue result = machine.state().pop();
    Flattened results =
        HeapShape.flatten(machine, Stream.concat(mutable.stream(), Stream.of(result)).toList());
    Ending ending = new Ending(isThrow, results.shape());
    Outcome outcome = subroutine.outcomes.get(ending);
    if (outcome == null) {
      outcome =
          new Outcome(
              new PassedValues(results.values(), arguments, this::isInvariant), new TreeSet<>());
      subroutine.outcomes.put(ending, outcome);
      learnt = true;
      long alike =
          subroutine.outcomes.keySet().stream().filter(e -> e.isThrow() == isThrow).count();
      if (alike > (isThrow ? MOST_SHAPES_OF_EXCEPTIONS : MOST_SHAPES_OF_RESULTS)
          || results.objects().size() > MOST_OBJECTS) {
        refuse(subroutine.method, subroutine.position, isThrow ? "throws" : "returns or links");
      }
    }
    learnt |= outcome.results().widen(results.values(), arguments);
    if (isThrow) {
      learnt |=
          outcome.origins().addAll(Exceptions.origins(machine, machine.reference(result).only()));
    }
    return new End(out.block(), outcome, results.values());
  }

  private BasicBlock newBlock(List<Type> parameters) {
    BasicBlock block = out.kernel().newBlock();
    parameters.forEach(type -> out.kernel().addParameter(block, type));
    return block;
  }
}
