package dev.jptx.frontend.machine;

import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Choice;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.AbstractValue.Unusable;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Picks one of several operands by a run-time index, with selects and no branch. */
public final class IndexedSelect {
  /** Objects that become one choice. An option without such an object borrows the first. */
  private record Group(
      AbstractObject first, List<AbstractObject> members, Map<Integer, Value> conditions) {}

  private final Machine machine;
  private final Value index;

  /** The copy for each list of members so far. Immutable objects can lead back to themselves. */
  private final Map<List<AbstractObject>, AbstractObject> copies = new HashMap<>();

  private IndexedSelect(Machine machine, Value index) {
    this.machine = machine;
    this.index = index;
  }

  /** The index is in range. */
  public static AbstractValue pick(Machine machine, Value index, List<AbstractValue> options) {
    return new IndexedSelect(machine, index).among(options);
  }

  /** The fields of one of several objects of a kind. */
  static List<AbstractValue> pickFields(
      Machine machine, Value index, List<AbstractObject> objects) {
    return new IndexedSelect(machine, index).fieldsAmong(objects);
  }

  private AbstractValue among(List<AbstractValue> options) {
    if (index.isConstant() || options.stream().distinct().count() == 1) {
      return options.get(index.isConstant() ? (int) index.bits() : 0);
    }
    machine.budget().spend(options.size());
    for (AbstractValue option : options) {
      if (option instanceof Unusable) {
        return option;
      }
    }
    if (options.stream().anyMatch(Scalar.class::isInstance)) {
      return new Scalar(
          pickValue(machine.out(), index, options.stream().map(machine::value).toList()));
    }
    List<Reference> references = options.stream().map(machine::reference).toList();
    Value present =
        pickValue(machine.out(), index, references.stream().map(Reference::present).toList());
    return Reference.among(pickChoices(references), present);
  }

  private static Value pickValue(Builder out, Value index, List<Value> values) {
    Value first = values.get(0);
    if (first.isConstant()
        && first.type() == Type.I32
        && IntStream.range(0, values.size())
            .allMatch(i -> values.get(i).isConstant(first.bits() + i))) {
      return out.emit(Op.ADD, index, first);
    }
    Value picked = first;
    for (int i = 1; i < values.size(); i++) {
      if (values.get(i) != first) {
        picked = out.emit(Op.SELECT, out.emit(Op.EQ, index, i), values.get(i), picked);
      }
    }
    return picked;
  }

  /** Mutable objects each stay a choice; immutable ones of a kind become one copy. */
  private List<Choice> pickChoices(List<Reference> references) {
    Builder out = machine.out();
    List<Group> groups = new ArrayList<>();
    for (int i = 0; i < references.size(); i++) {
      for (Choice choice : references.get(i).choices()) {
        Group group = groupFor(groups, choice.entity(), i, references.size());
        group.members.set(i, choice.entity());
        group.conditions.put(i, choice.condition());
      }
    }
    List<Choice> choices = new ArrayList<>();
    for (Group group : groups) {
      AbstractObject picked =
          group.members.stream().allMatch(member -> member == group.first)
              ? group.first
              : copyOf(group);
      List<Value> conditions =
          IntStream.range(0, references.size())
              .mapToObj(i -> group.conditions.getOrDefault(i, out.truth(false)))
              .toList();
      choices.add(new Choice(picked, pickValue(out, index, conditions)));
    }
    return choices;
  }

  private AbstractObject copyOf(Group group) {
    AbstractObject copy = copies.get(group.members);
    if (copy == null) {
      copy = new AbstractObject(group.first.kind(), true, AbstractObject.Phase.COMPLETE);
      copies.put(group.members, copy);
      machine.add(copy, fieldsAmong(group.members));
    }
    return copy;
  }

  private static Group groupFor(
      List<Group> groups, AbstractObject object, int option, int options) {
    for (Group group : groups) {
      boolean alike =
          group.first.isValue() && object.isValue() && group.first.kind().equals(object.kind());
      if ((group.first == object || alike) && !group.conditions.containsKey(option)) {
        return group;
      }
    }
    groups.add(
        new Group(object, new ArrayList<>(Collections.nCopies(options, object)), new HashMap<>()));
    return groups.get(groups.size() - 1);
  }

  private List<AbstractValue> fieldsAmong(List<AbstractObject> objects) {
    List<AbstractValue> fields = new ArrayList<>();
    for (int i = 0; i < machine.state().fields(objects.get(0)).size(); i++) {
      int field = i;
      fields.add(
          among(objects.stream().map(object -> machine.state().field(object, field)).toList()));
    }
    return fields;
  }
}
