package dev.jptx.frontend.machine;

import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Choice;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.Frame;
import dev.jptx.frontend.state.Kind;
import dev.jptx.frontend.state.State;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Gives mutable objects that a loop moves about a form that is the same on each trip. Each slot
 * gets an object of its own, and refers to that unless an earlier slot has the same object. It
 * takes code in the cube of the number of slots, so it is a last resort, after {@link Compaction}.
 */
public final class CanonicalAliases {
  private static final int MOST_SLOTS = 16;

  private record Slot(Reference reference, Consumer<Reference> setter) {}

  private final Machine machine;
  private final Builder out;
  private final State state;

  /** A loop leaves its callers' frames as they are, and so the objects in them. */
  private final Set<AbstractObject> anchored = new HashSet<>();

  private CanonicalAliases(Machine machine) {
    this.machine = machine;
    this.out = machine.out();
    this.state = machine.path().state();
    for (Frame frame : state.frames().subList(0, state.frames().size() - 1)) {
      anchored.addAll(AbstractValue.objectsAmong(frame.values()));
    }
  }

  /** The kinds of mutable objects among which some slot has a choice, holders before the held. */
  public static Set<Kind> ambiguousKinds(Machine machine) {
    Set<Kind> kinds = new LinkedHashSet<>();
    CanonicalAliases aliases = new CanonicalAliases(machine);
    for (Slot slot : aliases.slots()) {
      Set<Kind> seen = new HashSet<>();
      for (Choice choice : slot.reference.choices()) {
        if (aliases.canMove(choice.entity()) && !seen.add(choice.entity().kind())) {
          kinds.add(choice.entity().kind());
        }
      }
    }
    return kinds;
  }

  public static void run(Machine machine, Set<Kind> kinds) {
    kinds.forEach(kind -> new CanonicalAliases(machine).renew(kind));
  }

  private boolean canMove(AbstractObject object) {
    return !object.kind().isImmutable()
        && !(object.kind() instanceof Kind.HostObject)
        && object.phase() == AbstractObject.Phase.COMPLETE
        && !anchored.contains(object);
  }

  /** Those of the top frame, then the fields of all objects, breadth first. */
  private List<Slot> slots() {
    List<Slot> slots = new ArrayList<>();
    Frame top = state.frame();
    for (int i = 0; i < top.height(); i++) {
      int index = i;
      if (top.slots()[i] instanceof Reference reference) {
        slots.add(new Slot(reference, value -> top.slots()[index] = value));
      }
    }
    List<AbstractObject> pending = new ArrayList<>();
    state.frames().forEach(frame -> pending.addAll(AbstractValue.objectsAmong(frame.values())));
    Set<AbstractObject> seen = new HashSet<>();
    for (int next = 0; next < pending.size(); next++) {
      AbstractObject object = pending.get(next);
      List<AbstractValue> fields = seen.add(object) ? state.fields(object) : List.of();
      for (int i = 0; i < fields.size(); i++) {
        int index = i;
        if (fields.get(i) instanceof Reference reference) {
          slots.add(new Slot(reference, value -> state.setField(object, index, value)));
        }
      }
      pending.addAll(AbstractValue.objectsAmong(fields));
    }
    return slots;
  }

  private List<Choice> moving(Reference reference, Kind kind) {
    return reference.choices().stream()
        .filter(choice -> choice.entity().kind().equals(kind) && canMove(choice.entity()))
        .toList();
  }

  private void renew(Kind kind) {
    List<Slot> slots =
        slots().stream().filter(slot -> !moving(slot.reference, kind).isEmpty()).toList();
    if (slots.size() > MOST_SLOTS || slots.stream().anyMatch(slot -> leadsOn(slot, kind))) {
      return;
    }
    List<List<Choice>> old = slots.stream().map(slot -> moving(slot.reference, kind)).toList();
    List<AbstractObject> own = old.stream().map(choices -> copyOfChosen(choices, kind)).toList();
    for (int i = 0; i < slots.size(); i++) {
      Reference reference = slots.get(i).reference;
      List<Choice> choices = new ArrayList<>(reference.choices());
      choices.removeAll(old.get(i));
      Value taken = out.truth(false);
      for (int j = 0; j <= i; j++) {
        Value same = sameObject(old.get(i), old.get(j));
        choices.add(new Choice(own.get(j), out.emit(Op.AND, same, out.not(taken))));
        taken = out.emit(Op.OR, taken, same);
      }
      slots.get(i).setter.accept(Reference.among(choices, reference.present()));
    }
  }

  /** Whether these objects reach others of their kind, so that the slots would move with them. */
  private boolean leadsOn(Slot slot, Kind kind) {
    return moving(slot.reference, kind).stream()
        .flatMap(choice -> state.referrers(state.fields(choice.entity())).keySet().stream())
        .anyMatch(object -> object.kind().equals(kind));
  }

  private AbstractObject copyOfChosen(List<Choice> choices, Kind kind) {
    Value index = out.i32(0);
    for (int i = 1; i < choices.size(); i++) {
      index = out.emit(Op.SELECT, choices.get(i).condition(), out.i32(i), index);
    }
    List<AbstractObject> objects = choices.stream().map(Choice::entity).toList();
    return machine.create(kind, IndexedSelect.pickFields(machine, index, objects)).only();
  }

  private Value sameObject(List<Choice> left, List<Choice> right) {
    Value same = out.truth(false);
    for (Choice a : left) {
      for (Choice b : right) {
        if (a.entity() == b.entity()) {
          same = out.emit(Op.OR, same, out.emit(Op.AND, a.condition(), b.condition()));
        }
      }
    }
    return same;
  }
}
