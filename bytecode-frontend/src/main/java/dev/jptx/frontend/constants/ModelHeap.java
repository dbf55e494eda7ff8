package dev.jptx.frontend.constants;

import dev.jptx.frontend.classfile.Field;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The arrays and objects that initializers make. An array of primitives is a real one, and any
 * other is an {@code Object[]}. Null stands for what is unknown.
 */
final class ModelHeap {
  /** Of a longer array, only the length is kept. */
  static final int MOST_ELEMENTS = 4096;

  /** Nothing is ever freed, so this bounds the memory. */
  private static final int MOST_IN_ALL = 1024 * MOST_ELEMENTS;

  record Instance(String className, Map<Field, @Nullable Object> fields) {}

  private record Oversized(int length) {}

  /** Those that code which was not followed cannot have changed. */
  private final Set<Object> current = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Those into which something unknown was surely stored. */
  private final Set<Object> spoiled = Collections.newSetFromMap(new IdentityHashMap<>());

  private long elements;

  Object newInstance(String className) {
    return add(new Instance(className, new HashMap<>()));
  }

  /** Here {@code innermost} is the element of the last of the lengths. */
  Object newArray(Class<?> innermost, List<Integer> lengths) {
    int length = lengths.get(0);
    if (lengths.stream().mapToDouble(one -> Math.max(1, one)).reduce(1, (a, b) -> a * b)
        > MOST_ELEMENTS) {
      return new Oversized(length);
    }
    if (lengths.size() == 1) {
      return add(Array.newInstance(innermost, length));
    }
    List<Integer> rest = lengths.subList(1, lengths.size());
    return add(IntStream.range(0, length).mapToObj(i -> newArray(innermost, rest)).toArray());
  }

  Object add(Object made) {
    elements += made.getClass().isArray() ? Array.getLength(made) : 1;
    if (elements > MOST_IN_ALL) {
      throw new InitializerModel.Lost();
    }
    current.add(made);
    return made;
  }

  static int length(Object array) {
    return array instanceof Oversized large ? large.length : Array.getLength(array);
  }

  /** The value, which is unknown if a cast to an array type would surely fail. */
  static @Nullable Object cast(@Nullable Object value, String type) {
    if (value == null || value instanceof Oversized || !type.startsWith("[")) {
      return value;
    }
    boolean fits =
        type.length() == 2 ? value.getClass().getName().equals(type) : value instanceof Object[];
    return fits ? value : null;
  }

  boolean isCurrent(@Nullable Object object) {
    return current.contains(object);
  }

  @Nullable Object load(@Nullable Object array, @Nullable Object index) {
    return array != null && isCurrent(array) && index instanceof Integer at
        ? Numbers.widen(Array.get(array, at))
        : null;
  }

  void store(@Nullable Object array, @Nullable Object index, @Nullable Object value) {
    if (array instanceof Oversized) {
      throw new InitializerModel.Lost(); // Filling it would take long, and tell nothing.
    }
    if (array != null
        && index instanceof Integer at
        && (value != null || array instanceof Object[])) {
      Array.set(array, at, Numbers.narrow(value, array.getClass().getComponentType()));
    } else {
      spoil(array);
    }
  }

  /** For what unknown code is given. */
  void spoil(@Nullable Object object) {
    current.remove(object);
    if (object != null && spoiled.add(object) && object instanceof Object[] rows) {
      for (Object row : rows) {
        spoil(row);
      }
    }
  }

  /** For when code is passed over. What arrays hold is then too doubtful to compute from. */
  void doubtAll() {
    current.clear();
  }

  boolean isKnown(@Nullable Object table) {
    return table != null
        && !(table instanceof Oversized)
        && !spoiled.contains(table)
        && (!(table instanceof Object[] rows) || Arrays.stream(rows).allMatch(this::isKnown));
  }

  /** Whether a known table holds only zeros. */
  static boolean isBlank(Object table) {
    if (table instanceof Instance) {
      return false;
    }
    return table instanceof Object[] rows
        ? Arrays.stream(rows).allMatch(ModelHeap::isBlank)
        : Objects.deepEquals(
            table, Array.newInstance(table.getClass().getComponentType(), length(table)));
  }
}
