package dev.jptx.frontend.machine;

import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Choice;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.Frame;
import dev.jptx.frontend.state.Kind;
import dev.jptx.frontend.state.State;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Merges into one the objects that one slot may refer to, if nothing else refers to them. Otherwise
 * a loop that keeps the best object so far would gain a choice in every iteration, and never reach
 * a fixpoint.
 */
public final class Compaction {
  private final Machine machine;
  private final State state;

  /** Null if a fusion has outdated it: that copies values, and so shares what they hold. */
  private @Nullable Map<AbstractObject, Integer> referrers;

  private final Set<AbstractObject> visited = new HashSet<>();
  private final Deque<AbstractObject> pending = new ArrayDeque<>();

  private Compaction(Machine machine) {
    this.machine = machine;
    this.state = machine.path().state();
  }

  public static void run(Machine machine) {
    new Compaction(machine).fuseAll();
  }

  /** A loop changes only its own frame, and fields. */
  private void fuseAll() {
    for (Frame frame : state.frames()) {
      for (int i = 0; i < frame.height(); i++) {
        if (frame.slots()[i] instanceof Reference reference) {
          frame.slots()[i] = fuse(reference, frame == state.frame());
        }
      }
    }
    while (!pending.isEmpty()) {
      AbstractObject object = pending.pop();
      List<AbstractValue> fields = state.fields(object);
      for (int i = 0; i < fields.size(); i++) {
        if (fields.get(i) instanceof Reference reference) {
          Reference fused = fuse(reference, true);
          if (fused.choices().size() < reference.choices().size()) {
            state.setField(object, i, fused);
          }
        }
      }
    }
  }

  private Reference fuse(Reference reference, boolean changeable) {
    Set<AbstractObject> unshared =
        changeable && reference.choices().size() > 1 ? privateChoices(reference) : Set.of();
    List<Choice> kept = new ArrayList<>();
    Map<Kind, Integer> places = new HashMap<>();
    for (Choice choice : reference.choices()) {
      AbstractObject object = choice.entity();
      Integer partner =
          unshared.contains(object) ? places.putIfAbsent(object.kind(), kept.size()) : null;
      if (partner == null) {
        kept.add(choice);
      } else {
        kept.set(partner, fuse(kept.get(partner), choice));
      }
    }
    kept.stream().map(Choice::entity).filter(visited::add).forEach(pending::add);
    return kept.size() == reference.choices().size()
        ? reference
        : Reference.among(kept, reference.present());
  }

  private Set<AbstractObject> privateChoices(Reference reference) {
    Map<AbstractObject, Integer> counts = referrers == null ? state.referrers() : referrers;
    referrers = counts;
    return reference.choices().stream()
        .map(Choice::entity)
        .filter(object -> !object.isValue() && object.phase() == AbstractObject.Phase.COMPLETE)
        .filter(object -> counts.getOrDefault(object, 0) == 1)
        .collect(Collectors.toSet());
  }

  private Choice fuse(Choice a, Choice b) {
    Value isB = machine.value(Conditions.asInt(machine.out(), b.condition()));
    List<AbstractValue> fields =
        IndexedSelect.pickFields(machine, isB, List.of(a.entity(), b.entity()));
    AbstractObject fused = machine.create(a.entity().kind(), fields).only();
    referrers = null;
    return new Choice(fused, machine.out().emit(Op.OR, a.condition(), b.condition()));
  }
}
