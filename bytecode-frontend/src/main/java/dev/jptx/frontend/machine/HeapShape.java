package dev.jptx.frontend.machine;

import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Choice;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.AbstractValue.Unusable;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Some operands and all the objects that they reach, without their IR values. Equal shapes have the
 * same kinds of objects, linked alike, so a list of values turns one into the other.
 */
public record HeapShape(List<Slot> operands, List<Node> nodes) {
  public sealed interface Slot {}

  /** It takes one value. */
  private record Primitive(Type type) implements Slot {}

  /**
   * Unless it is always null, it takes its presence; then a condition for each of several nodes.
   */
  private record Link(List<Integer> nodes) implements Slot {}

  private record Missing(Unusable value) implements Slot {}

  public record Node(Kind kind, AbstractObject.Phase phase, boolean isCopy, List<Slot> fields) {}

  /** Operands, taken apart. There is an object for each node. */
  public record Flattened(HeapShape shape, List<Value> values, List<AbstractObject> objects) {
    /** Those that others may change, or tell apart. */
    public List<AbstractObject> mutableObjects() {
      return objects.stream().filter(object -> !object.isValue()).toList();
    }
  }

  /** Objects are numbered as they are met, breadth first. */
  public static Flattened flatten(Machine machine, List<AbstractValue> operands) {
    Flattener flattener = new Flattener();
    List<Slot> slots = operands.stream().map(flattener::slot).toList();
    List<Node> nodes = new ArrayList<>();
    while (nodes.size() < flattener.objects.size()) {
      AbstractObject object = flattener.objects.get(nodes.size());
      List<Slot> fields = machine.state().fields(object).stream().map(flattener::slot).toList();
      nodes.add(
          new Node(object.kind(), object.phase(), object.isValue() || object.isCopy(), fields));
    }
    machine.budget().spend(flattener.values.size());
    return new Flattened(new HeapShape(slots, nodes), flattener.values, flattener.objects);
  }

  private static final class Flattener {
    private final List<Value> values = new ArrayList<>();
    private final List<AbstractObject> objects = new ArrayList<>();
    private final Map<AbstractObject, Integer> numbers = new HashMap<>();

    Slot slot(AbstractValue operand) {
      if (operand instanceof Unusable unusable) {
        return new Missing(unusable);
      }
      if (operand instanceof Scalar scalar) {
        values.add(scalar.value());
        return new Primitive(scalar.value().type());
      }
      Reference reference = (Reference) operand;
      List<Choice> choices = new ArrayList<>(reference.choices());
      choices.sort(Comparator.comparing(choice -> choice.entity().kind().type()));
      if (!choices.isEmpty()) {
        values.add(reference.present());
      }
      if (choices.size() > 1) {
        choices.forEach(choice -> values.add(choice.condition()));
      }
      return new Link(choices.stream().map(choice -> number(choice.entity())).toList());
    }

    private int number(AbstractObject object) {
      if (numbers.putIfAbsent(object, objects.size()) == null) {
        objects.add(object);
      }
      return numbers.getOrDefault(object, 0);
    }
  }

  /** Puts operands together on the current path. The first nodes are the given objects. */
  public List<AbstractValue> build(
      Machine machine, List<Value> values, List<AbstractObject> existing) {
    List<AbstractObject> objects = new ArrayList<>(existing);
    for (Node node : nodes.subList(existing.size(), nodes.size())) {
      objects.add(new AbstractObject(node.kind, node.isCopy, node.phase));
    }
    Iterator<Value> next = values.iterator();
    List<AbstractValue> built = fill(machine, operands, next, objects);
    for (int i = 0; i < nodes.size(); i++) {
      machine.add(objects.get(i), fill(machine, nodes.get(i).fields, next, objects));
    }
    return built;
  }

  private static List<AbstractValue> fill(
      Machine machine, List<Slot> slots, Iterator<Value> values, List<AbstractObject> objects) {
    List<AbstractValue> filled = new ArrayList<>();
    for (Slot slot : slots) {
      if (slot instanceof Link link) {
        Value present = link.nodes.isEmpty() ? machine.out().truth(false) : values.next();
        List<Choice> choices = new ArrayList<>();
        for (int node : link.nodes) {
          choices.add(
              new Choice(objects.get(node), link.nodes.size() > 1 ? values.next() : present));
        }
        filled.add(new Reference(choices, present));
      } else {
        filled.add(slot instanceof Missing missing ? missing.value : new Scalar(values.next()));
      }
    }
    return filled;
  }
}
