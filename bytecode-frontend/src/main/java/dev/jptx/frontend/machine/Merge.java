package dev.jptx.frontend.machine;

import dev.jptx.frontend.Problem;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Choice;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.AbstractValue.Unusable;
import dev.jptx.frontend.state.Frame;
import dev.jptx.frontend.state.State;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state in which several paths meet. Scalars that differ become parameters of a new block.
 *
 * <p>Objects are matched up across the paths, and each match becomes one object whose fields merge
 * in turn. A mutable object is in one match only, so any matching keeps aliasing right: a slot that
 * holds different matches becomes a choice among them. An immutable one may be in several, which
 * are then copies. Objects that no slot reaches are dropped.
 *
 * <p>Throughout, a null in a list with one entry per path means that nothing is there on that path.
 */
public final class Merge {
  private record Slot(
      List<@Nullable AbstractValue> target, int index, List<@Nullable AbstractValue> sources) {}

  private record Match(AbstractObject merged, List<@Nullable AbstractObject> members) {}

  private final Machine machine;
  private final IrKernel kernel;
  private final List<State> states;
  private final int boundingPath;
  private final BasicBlock block;
  private final List<List<Value>> arguments = new ArrayList<>();
  private final Map<AbstractObject, AbstractValue[]> fields = new HashMap<>();
  private final Deque<Slot> pending = new ArrayDeque<>();
  private final Map<List<@Nullable AbstractObject>, Match> matches = new HashMap<>();
  private final List<Map<AbstractObject, Match>> matchesByPath = new ArrayList<>();
  private final Set<AbstractObject> merged = new HashSet<>();
  private final State state;
  private boolean widensFirst;

  public Merge(Machine machine, List<State> states) {
    this(machine, states, -1);
  }

  /** A slot with an object that has no match on the bounding path becomes unusable. */
  public Merge(Machine machine, List<State> states, int boundingPath) {
    this.machine = machine;
    this.kernel = machine.out().kernel();
    this.states = states;
    this.boundingPath = boundingPath;
    block = kernel.newBlock();
    for (int path = 0; path < states.size(); path++) {
      arguments.add(new ArrayList<>());
      matchesByPath.add(new HashMap<>());
    }
    List<Frame> frames = new ArrayList<>();
    for (int depth = 0; depth < states.get(0).frames().size(); depth++) {
      frames.add(scheduleFrame(depth));
    }
    while (!pending.isEmpty()) {
      Slot slot = pending.removeFirst();
      slot.target.set(slot.index, operand(slot.sources));
    }
    state = new State(frames, fields);
  }

  public State state() {
    return state;
  }

  public BasicBlock block() {
    return block;
  }

  /** What a path passes to the block. */
  public List<Value> arguments(int path) {
    return arguments.get(path);
  }

  /** Whether the result has objects, copies or unusable slots that the first state has not. */
  public boolean widensFirst() {
    return widensFirst;
  }

  private Frame scheduleFrame(int depth) {
    Frame frame = states.get(0).frames().get(depth).copy();
    for (int index = 0; index < frame.height(); index++) {
      if (frame.slots()[index] != null) {
        List<@Nullable AbstractValue> sources = new ArrayList<>(states.size());
        for (State source : states) {
          sources.add(source.frames().get(depth).slots()[index]);
        }
        schedule(new Slot(Arrays.asList(frame.slots()), index, sources));
      }
    }
    return frame;
  }

  /** Slots that agree go first, so that an object which stayed in place is matched with itself. */
  private void schedule(Slot slot) {
    AbstractValue first = slot.sources.get(0);
    if (Collections.frequency(slot.sources, first) < states.size()) {
      pending.addLast(slot);
    } else if (first instanceof Reference) {
      pending.addFirst(slot);
    } else {
      slot.target.set(slot.index, first);
    }
  }

  private AbstractValue operand(List<@Nullable AbstractValue> sources) {
    machine.budget().spend(1);
    List<@Nullable Value> values = new ArrayList<>(sources.size());
    List<@Nullable Reference> references = new ArrayList<>(sources.size());
    for (AbstractValue source : sources) {
      if (source instanceof Unusable) {
        return unusable(source, sources);
      }
      values.add(source instanceof Scalar scalar ? scalar.value() : null);
      references.add(source instanceof Reference reference ? reference : null);
    }
    if (isEmpty(references)) {
      return new Scalar(value(values));
    }
    if (isEmpty(values)) {
      return reference(references, sources);
    }
    return unusable(new Unusable(machine.hostOnlyError(sources)), sources);
  }

  private AbstractValue unusable(AbstractValue result, List<@Nullable AbstractValue> sources) {
    widensFirst |= !(sources.get(0) instanceof Unusable);
    return result;
  }

  private Value value(List<@Nullable Value> sources) {
    Value first = firstOf(sources);
    int absent = Collections.frequency(sources, null);
    // Where a path lacks the value, only a constant is sure to be defined all the same.
    if (Collections.frequency(sources, first) + absent == sources.size()
        && (absent == 0 || first.isConstant())) {
      return first;
    }
    for (int path = 0; path < sources.size(); path++) {
      Value source = sources.get(path);
      arguments.get(path).add(source == null ? kernel.constant(first.type(), 0) : source);
    }
    return kernel.addParameter(block, first.type());
  }

  private AbstractValue reference(
      List<@Nullable Reference> references, List<@Nullable AbstractValue> sources) {
    List<List<Choice>> unmatched = new ArrayList<>();
    List<@Nullable Value> presence = new ArrayList<>();
    for (Reference reference : references) {
      unmatched.add(new ArrayList<>(reference == null ? List.of() : reference.choices()));
      presence.add(reference == null ? null : reference.present());
    }
    List<AbstractObject> entities = new ArrayList<>();
    List<List<@Nullable Value>> conditions = new ArrayList<>();
    for (int path = 0; path < states.size(); path++) {
      while (!unmatched.get(path).isEmpty()) {
        List<@Nullable AbstractObject> members = members(path, unmatched);
        if (boundingPath >= 0 && members.get(boundingPath) == null) {
          String what =
              "the objects that this loop keeps, or their links, change from trip to trip";
          return unusable(new Unusable(machine.finding(Problem.OBJECT_ESCAPES, what)), sources);
        }
        widensFirst |= path > 0;
        entities.add(match(members).merged);
        conditions.add(takeConditions(members, unmatched));
      }
    }
    Value present = value(presence);
    List<Choice> choices = new ArrayList<>();
    for (int i = 0; i < entities.size(); i++) {
      choices.add(
          new Choice(entities.get(i), entities.size() == 1 ? present : value(conditions.get(i))));
    }
    return new Reference(choices, present);
  }

  /** What goes with the first object that is still unmatched in this slot on one path. */
  private List<@Nullable AbstractObject> members(int path, List<List<Choice>> unmatched) {
    AbstractObject leader = unmatched.get(path).get(0).entity();
    Match known = matchesByPath.get(path).get(leader);
    if (known != null && !leader.isValue()) {
      return known.members;
    }
    List<@Nullable AbstractObject> members = new ArrayList<>(states.size());
    for (int other = 0; other < states.size(); other++) {
      AbstractObject partner = null;
      for (Choice choice : unmatched.get(other)) {
        AbstractObject candidate = choice.entity();
        if (candidate.kind().equals(leader.kind())
            && candidate.phase() == leader.phase()
            && (candidate.isValue() || !matchesByPath.get(other).containsKey(candidate))
            && (partner == null || candidate == leader)) {
          partner = candidate;
        }
        if (partner == leader) {
          break;
        }
      }
      members.add(partner);
    }
    // An object or null: if the object is at hand on every path, it need not be copied.
    List<@Nullable AbstractObject> itself = Collections.nCopies(states.size(), leader);
    return members.stream().allMatch(member -> member == null || member == leader)
            && matches.containsKey(itself)
        ? itself
        : members;
  }

  private List<@Nullable Value> takeConditions(
      List<@Nullable AbstractObject> members, List<List<Choice>> unmatched) {
    List<@Nullable Value> conditions = new ArrayList<>();
    for (int path = 0; path < states.size(); path++) {
      Value condition = kernel.constant(Type.BOOL, 0);
      List<Choice> choices = unmatched.get(path);
      for (int i = 0; i < choices.size(); i++) {
        if (choices.get(i).entity() == members.get(path)) {
          condition = choices.remove(i).condition();
          break;
        }
      }
      conditions.add(condition);
    }
    return conditions;
  }

  private Match match(List<@Nullable AbstractObject> members) {
    Match match = matches.get(members);
    if (match != null) {
      return match;
    }
    AbstractObject leader = firstOf(members);
    boolean copy = leader.isValue() && Collections.frequency(members, leader) < members.size();
    AbstractObject result =
        copy || !merged.add(leader)
            ? new AbstractObject(leader.kind(), copy, leader.phase())
            : leader;
    match = new Match(result, members);
    matches.put(members, match);
    widensFirst |= copy && !leader.isCopy();
    for (int path = 0; path < states.size(); path++) {
      AbstractObject member = members.get(path);
      boolean splits = member != null && matchesByPath.get(path).put(member, match) != null;
      widensFirst |= path == 0 && (member == null || splits);
    }
    scheduleFields(match, states.get(members.indexOf(leader)).fields(leader).size());
    return match;
  }

  private void scheduleFields(Match match, int count) {
    machine.budget().spend(1 + count / 8);
    AbstractValue[] target = new AbstractValue[count];
    fields.put(match.merged, target);
    for (int index = 0; index < count; index++) {
      @Nullable AbstractValue[] sources = new AbstractValue[states.size()];
      for (int path = 0; path < sources.length; path++) {
        AbstractObject member = match.members.get(path);
        sources[path] = member == null ? null : states.get(path).field(member, index);
      }
      schedule(new Slot(Arrays.asList(target), index, Arrays.asList(sources)));
    }
  }

  private static boolean isEmpty(List<? extends @Nullable Object> perPath) {
    return Collections.frequency(perPath, null) == perPath.size();
  }

  private static <T> T firstOf(List<@Nullable T> perPath) {
    int path = 0;
    while (perPath.get(path) == null) {
      path++;
    }
    return Objects.requireNonNull(perPath.get(path));
  }
}
