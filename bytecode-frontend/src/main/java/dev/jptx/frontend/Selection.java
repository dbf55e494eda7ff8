package dev.jptx.frontend;

import dev.jptx.frontend.Operand.Choice;
import dev.jptx.frontend.Operand.Reference;
import dev.jptx.frontend.Operand.Scalar;
import dev.jptx.frontend.Operand.Unusable;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Picks one of several operands by a run-time index, with selects and no branch. */
final class Selection {
  private Selection() {}

  /** The index is in range. */
  static Operand pick(Machine machine, Value index, List<Operand> options) {
    if (index.isConstant() || options.stream().distinct().count() == 1) {
      return options.get(index.isConstant() ? (int) index.bits() : 0);
    }
    machine.budget().spend(options.size());
    for (Operand option : options) {
      if (option instanceof Unusable) {
        return option;
      }
    }
    if (options.stream().anyMatch(Scalar.class::isInstance)) {
      return new Scalar(
          pickValue(machine.out(), index, options.stream().map(machine::value).toList()));
    }
    List<Reference> references = options.stream().map(machine::reference).toList();
    return areAlikeValues(references)
        ? pickFields(machine, index, references)
        : pickChoices(machine, index, references);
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

  private static boolean areAlikeValues(List<Reference> references) {
    return references.stream()
            .allMatch(reference -> reference.isCertain() && reference.only().isValue())
        && references.stream().map(reference -> reference.only().kind()).distinct().count() == 1;
  }

  private static Operand pickFields(Machine machine, Value index, List<Reference> references) {
    Entity first = references.get(0).only();
    List<Operand> fields = new ArrayList<>();
    for (int i = 0; i < machine.state().fields(first).size(); i++) {
      int field = i;
      fields.add(
          pick(
              machine,
              index,
              references.stream()
                  .map(option -> machine.state().field(option.only(), field))
                  .toList()));
    }
    return machine.copy(first.kind(), fields);
  }

  private static Operand pickChoices(Machine machine, Value index, List<Reference> references) {
    Builder out = machine.out();
    Map<Entity, Value> conditions = new LinkedHashMap<>();
    for (int i = 0; i < references.size(); i++) {
      for (Choice choice : references.get(i).choices()) {
        Value here = out.emit(Op.AND, out.emit(Op.EQ, index, i), choice.condition());
        conditions.merge(choice.entity(), here, (a, b) -> out.emit(Op.OR, a, b));
      }
    }
    Value present = pickValue(out, index, references.stream().map(Reference::present).toList());
    List<Choice> choices = new ArrayList<>();
    conditions.forEach(
        (entity, condition) ->
            choices.add(new Choice(entity, conditions.size() == 1 ? present : condition)));
    return new Reference(choices, present);
  }
}
