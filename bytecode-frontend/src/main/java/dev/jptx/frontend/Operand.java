package dev.jptx.frontend;

import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a local, a stack slot or a field holds while bytecode is interpreted. */
sealed interface Operand {
  /** The objects that these may refer to. */
  static List<Entity> objectsAmong(List<? extends @Nullable Operand> operands) {
    List<Entity> objects = new ArrayList<>();
    for (Operand operand : operands) {
      if (operand instanceof Reference reference) {
        reference.choices().forEach(choice -> objects.add(choice.entity()));
      }
    }
    return objects;
  }

  /** A primitive. As on the JVM, all that are narrower than {@code int} are held as one. */
  record Scalar(Value value) implements Operand {}

  /**
   * One of a few objects, or null.
   *
   * @param present holds if it is not null; exactly one choice's condition then holds
   */
  record Reference(List<Choice> choices, Value present) implements Operand {
    /** A lone choice needs no condition of its own. */
    static Reference among(List<Choice> choices, Value present) {
      return new Reference(
          choices.size() == 1 ? List.of(new Choice(choices.get(0).entity(), present)) : choices,
          present);
    }

    /** Whether it is always this one object, and never null. */
    boolean isCertain() {
      return choices.size() == 1 && present.isConstant(1);
    }

    /** The object of a reference that has one choice. */
    Entity only() {
      return choices.get(0).entity();
    }
  }

  record Choice(Entity entity, Value condition) {}

  /** Came from something that cannot be compiled. Harmless until it is used. */
  record Unusable(Finding finding) implements Operand {}
}
