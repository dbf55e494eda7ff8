package dev.jptx.frontend.recursion;

import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a shape's values must be passed, on all calls of a subroutine or on all its returns of
 * one kind. The others are always the same value from outside the recursion, or are returned just
 * as they came. So an array's address takes no room in a frame, and keeps what is known about it.
 */
final class PassedValues {
  private static final class Source {
    private final Type type;
    private final BitSet equalArguments = new BitSet();
    private @Nullable Value invariant;

    Source(Type type) {
      this.type = type;
    }

    boolean isPassed() {
      return invariant == null && equalArguments.isEmpty();
    }
  }

  private final List<Source> sources = new ArrayList<>();

  /** Assumes all that holds for the first values that are seen. */
  PassedValues(List<Value> values, List<Value> arguments, Predicate<Value> isInvariant) {
    for (Value value : values) {
      Source source = new Source(value.type());
      source.invariant = isInvariant.test(value) ? value : null;
      source.equalArguments.set(0, arguments.size());
      sources.add(source);
    }
    widen(values, arguments);
  }

  /** Drops the assumptions that these values break. Returns whether code has relied on one. */
  boolean widen(List<Value> values, List<Value> arguments) {
    boolean widened = false;
    for (int i = 0; i < values.size(); i++) {
      Source source = sources.get(i);
      Value value = values.get(i);
      BitSet equal = source.equalArguments;
      int used = equal.nextSetBit(0);
      for (int at = used; at >= 0; at = equal.nextSetBit(at + 1)) {
        equal.set(at, arguments.get(at) == value);
      }
      widened |= source.invariant == null ? used != equal.nextSetBit(0) : source.invariant != value;
      source.invariant = source.invariant == value ? value : null;
    }
    return widened;
  }

  List<Type> types() {
    return sources.stream().filter(Source::isPassed).map(source -> source.type).toList();
  }

  /** Those of all the values that are passed. */
  List<Value> select(List<Value> values) {
    return IntStream.range(0, values.size())
        .filter(i -> sources.get(i).isPassed())
        .mapToObj(values::get)
        .toList();
  }

  /** All the values, given those that are passed. */
  List<Value> complete(Iterator<Value> passed, List<Value> arguments) {
    List<Value> values = new ArrayList<>();
    for (Source source : sources) {
      if (source.invariant != null) {
        values.add(source.invariant);
      } else {
        values.add(
            source.isPassed() ? passed.next() : arguments.get(source.equalArguments.nextSetBit(0)));
      }
    }
    return values;
  }
}
