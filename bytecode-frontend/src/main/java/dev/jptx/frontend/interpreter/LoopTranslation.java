package dev.jptx.frontend.interpreter;

import dev.jptx.frontend.classfile.BytecodeBlock;
import dev.jptx.frontend.classfile.BytecodeRegion;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Loop;
import dev.jptx.frontend.machine.CanonicalAliases;
import dev.jptx.frontend.machine.Compaction;
import dev.jptx.frontend.machine.InlinedCall;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Knowledge;
import dev.jptx.frontend.machine.Knowledge.Unrolling;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Machine.Path;
import dev.jptx.frontend.machine.Merge;
import dev.jptx.frontend.machine.Position;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.Frame;
import dev.jptx.frontend.state.Kind;
import dev.jptx.frontend.state.State;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Translates a loop by iterating to a fixpoint. It assumes which values change between iterations
 * and interprets the body once. If the state on the back edge differs in more than that, it
 * discards the IR, widens the assumption and starts again.
 *
 * <p>A short loop over a local array is unrolled instead, which keeps the array in registers.
 */
final class LoopTranslation {
  /** After so many rounds, a slot that still gains objects becomes unusable. */
  private static final int MOST_WIDENINGS = 8;

  /** A loop that needs more rounds than these is unrolled, if it can be. */
  private static final int USUAL_WIDENINGS = 4;

  private static final int MOST_UNROLLED_TRIPS = 256;
  private static final int MOST_UNROLLED_STEPS = 30_000;

  private final Machine machine;
  private final Activation activation;
  private final Loop loop;
  private final Knowledge.LoopNotes notes;
  private final Path entry;
  private final Position position;
  private final int journalMark;

  LoopTranslation(Machine machine, Activation activation, Loop loop) {
    this.machine = machine;
    this.activation = activation;
    this.loop = loop;
    notes = machine.knowledge().about(loop, activation.call().site());
    entry = machine.path();
    position = machine.position();
    journalMark = machine.journal().mark();
  }

  /** Returns the paths that leave the loop. */
  Edges run() {
    Edges exits = notes.unrolling == Unrolling.WANTED || isOverRegisters() ? unroll() : null;
    if (exits != null) {
      return exits;
    }
    exits = roll();
    if (notes.unrolling == Unrolling.UNTRIED
        && !machine.journal().since(journalMark, Journal.WantsUnrolling.class).isEmpty()) {
      notes.unrolling = Unrolling.WANTED;
      return run();
    }
    return exits;
  }

  /** Such a loop is of no use unless it is unrolled, however large the user's lambda in it is. */
  private boolean isOverRegisters() {
    InlinedCall innermost = machine.calls().get(machine.calls().size() - 1);
    return Library.keepsArraysInRegisters(innermost.method().owner());
  }

  private void restart() {
    machine.journal().rollBack(journalMark);
    machine.moveTo(position);
    machine.tryFrom(entry);
  }

  private Edges roll() {
    List<State> backEdgeStates = List.of();
    for (int round = 1; ; round++) {
      restart();
      CanonicalAliases.run(machine, notes.movedKinds);
      State first = notes.movedKinds.isEmpty() ? entry.state() : machine.path().state().copy();
      if (round == 1) {
        backEdgeStates = List.of(firstApproximation());
      }
      Merge header =
          new Merge(machine, prepend(first, backEdgeStates), round > MOST_WIDENINGS ? 1 : -1);
      machine.out().block().exitBy(new Exit.Jump(header.block(), header.arguments(0)));
      Edges edges = new Edges();
      edges.send(loop.header(), new Path(header.block(), header.state().copy()));
      loop.regions().forEach(region -> activation.interpret(region, edges));

      machine.moveTo(position);
      List<Path> latches = edges.take(loop.header());
      if (latches.isEmpty()) {
        return edges; // no path reaches the back edge
      }
      machine.join(latches); // later passes like a loop to have one latch
      Compaction.run(machine);
      CanonicalAliases.run(machine, notes.movedKinds);
      backEdgeStates = List.of(header.state(), machine.path().state());
      if (close(header, new Merge(machine, backEdgeStates))) {
        return edges;
      }
      noteChangedFields(header.state(), backEdgeStates.get(1));
      if (round == USUAL_WIDENINGS) {
        notes.accumulatesObjects = true;
        noteAccumulated(header.state());
        if (machine.knowledge().prunesBranches
            && notes.movedKinds.addAll(CanonicalAliases.ambiguousKinds(machine))) {
          return roll();
        }
      }
    }
  }

  /** Jumps back from the latch, if merging its state into the header's changes nothing. */
  private boolean close(Merge header, Merge fit) {
    List<Value> parameters = header.block().parameters();
    Map<Value, Integer> changing = new HashMap<>();
    fit.arguments(0).forEach(value -> changing.put(value, changing.size()));
    if (fit.widensFirst()
        || parameters.stream().filter(changing::containsKey).count() < fit.arguments(0).size()) {
      return false;
    }
    List<Value> arguments = new ArrayList<>();
    for (Value parameter : parameters) {
      Integer index = changing.get(parameter);
      arguments.add(index == null ? parameter : fit.arguments(1).get(index));
    }
    machine.out().jump(header.block(), arguments);
    if (notes.accumulatesObjects) {
      machine.journal().add(new Journal.WantsUnrolling());
    }
    if (changing.keySet().stream().anyMatch(value -> value.type() == Type.LOCAL)) {
      noteCarriedAllocations();
    }
    return true;
  }

  /**
   * An allocation reuses its memory on each trip, so the last trip's array must be gone. If it may
   * not be, the kernel is translated again, with that array in registers or on the stack.
   */
  private void noteCarriedAllocations() {
    for (Journal.StackAllocation allocation :
        machine.journal().since(journalMark, Journal.StackAllocation.class)) {
      machine.journal().add(new Journal.Carried(allocation.array()));
    }
  }

  /** A state that differs from the entry's in all that the loop is likely to change. */
  private State firstApproximation() {
    State state = machine.path().state();
    Frame frame = state.frame();
    for (int local = 0; local < frame.localCount(); local++) {
      if (loop.assigns(local) && frame.slots()[local] != null) {
        frame.setLocal(local, generalized(frame.local(local)));
      }
    }
    if (!notes.changedFields.isEmpty()) {
      for (AbstractObject object : state.mutableObjects()) {
        List<AbstractValue> fields = new ArrayList<>(state.fields(object));
        for (int i = 0; i < fields.size(); i++) {
          if (notes.changedFields.contains(new Knowledge.FieldOf(object.kind(), i))) {
            fields.set(i, generalized(fields.get(i)));
          }
        }
        state.setFields(object, fields);
      }
    }
    return state;
  }

  private void noteAccumulated(State header) {
    Set<AbstractObject> before = new HashSet<>(entry.state().mutableObjects());
    for (AbstractObject object : header.mutableObjects()) {
      if (object.kind() instanceof Kind.Instance && !before.contains(object)) {
        machine.knowledge().noteAccumulated(object.kind().type());
      }
    }
  }

  /** The others keep their constants when the loop is met again. */
  private void noteChangedFields(State header, State latch) {
    Set<AbstractObject> kept = new HashSet<>(latch.mutableObjects());
    for (AbstractObject object : header.mutableObjects()) {
      // An exception that waits in a finally block should keep the number of its site.
      if (kept.contains(object) && !(object.kind() instanceof Kind.HostObject)) {
        List<AbstractValue> before = header.fields(object);
        for (int i = 0; i < before.size(); i++) {
          if (!before.get(i).equals(latch.field(object, i))) {
            notes.changedFields.add(new Knowledge.FieldOf(object.kind(), i));
          }
        }
      }
    }
  }

  private AbstractValue generalized(AbstractValue operand) {
    // A tail call assigns every parameter. An array that it only passes on must not go in frames.
    if (machine.stack().isInSubroutine() && operand instanceof Reference) {
      return operand;
    }
    if (operand instanceof Scalar scalar) {
      return new Scalar(machine.unknown(scalar.value().type()));
    }
    return operand instanceof Reference reference
            && reference.isCertain()
            && isFlat(reference.only())
        ? machine.copy(reference.only().kind(), generalizedFields(reference.only()))
        : operand;
  }

  private boolean isFlat(AbstractObject object) {
    // The length of a local or shared array is a constant, which must stay one.
    boolean declared =
        object.kind() instanceof Kind.MemoryArray array && array.space() != Kind.Space.GLOBAL;
    return !declared
        && object.isValue()
        && machine.state().fields(object).stream().allMatch(Scalar.class::isInstance);
  }

  private List<AbstractValue> generalizedFields(AbstractObject object) {
    return machine.state().fields(object).stream().map(this::generalized).toList();
  }

  /** Interprets trip after trip. Null if the number of trips is not a small constant. */
  private @Nullable Edges unroll() {
    restart();
    int start = machine.budget().spent();
    int mostSteps = isOverRegisters() ? Integer.MAX_VALUE : MOST_UNROLLED_STEPS;
    Edges edges = new Edges();
    edges.send(loop.header(), machine.path());
    for (int trips = 0; edges.awaits(loop.header()); trips++) {
      if (trips > MOST_UNROLLED_TRIPS || machine.budget().spent() - start > mostSteps) {
        notes.unrolling = Unrolling.TOO_LONG;
        return null;
      }
      if (!interpretCountedTrip(edges)) {
        return null;
      }
    }
    return edges;
  }

  /** Whether the first test that can leave the loop had a constant outcome. */
  private boolean interpretCountedTrip(Edges edges) {
    boolean counted = false;
    for (BytecodeRegion region : loop.regions()) {
      int before = edges.sent();
      activation.interpret(region, edges);
      if (!counted && region instanceof BytecodeBlock block && block.exitsLoop()) {
        if (edges.sent() > before + 1) {
          return false;
        }
        counted = true;
      }
    }
    return counted;
  }

  private static List<State> prepend(State first, List<State> rest) {
    List<State> all = new ArrayList<>(List.of(first));
    all.addAll(rest);
    return all;
  }
}
