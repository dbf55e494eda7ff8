package dev.jptx.runtime.hostdata;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Arrays of objects, collections, maps and strings, as sequences. Anything else is an empty one.
 */
final class Tables {
  private Tables() {}

  static int length(@Nullable Object table) {
    if (table instanceof Object[] array) {
      return array.length;
    } else if (table instanceof Collection<?> collection) {
      return collection.size();
    } else if (table instanceof String text) {
      return text.length();
    }
    return table instanceof Map<?, ?> map ? map.size() : 0;
  }

  /** Each class decides that for itself, and only a trial tells. */
  @SuppressWarnings("NullAway")
  static boolean canFindNull(Object table) {
    try {
      boolean unused =
          table instanceof Map<?, ?> map
              ? map.containsKey(null)
              : table instanceof Collection<?> collection && collection.contains(null);
      return true;
    } catch (NullPointerException refused) {
      return false;
    }
  }

  /** As {@code Arrays.asList} does, and {@code ArrayList} does not. A wrapper does as its list. */
  static boolean failsAsArray(Object table) {
    Boolean known = CommonLists.FAIL_AS_ARRAYS.get(table.getClass());
    return known != null ? known : table instanceof List<?> list && triesArrayIndex(list);
  }

  private static boolean triesArrayIndex(List<?> list) {
    try {
      Object unused = list.get(list.size());
      return false;
    } catch (RuntimeException thrown) {
      return thrown instanceof ArrayIndexOutOfBoundsException;
    }
  }

  /** Their classes are tried once, since a trial allocates. */
  private static final class CommonLists {
    static final Map<Class<?>, Boolean> FAIL_AS_ARRAYS = new HashMap<>();

    static {
      for (List<?> list : List.of(new ArrayList<>(), Arrays.asList(), List.of(), List.of(0))) {
        FAIL_AS_ARRAYS.put(list.getClass(), triesArrayIndex(list));
      }
    }

    static boolean includes(List<?> list) {
      return FAIL_AS_ARRAYS.containsKey(list.getClass());
    }
  }

  /** Appends the elements. Those of a map are its keys, and {@code values} gets the rest. */
  static void addElements(@Nullable Object table, ObjectList elements, ObjectList values) {
    if (table instanceof Object[] array) {
      elements.addAll(array);
    } else if (table instanceof List<?> list && CommonLists.includes(list)) {
      elements.addAll(list);
    } else if (table instanceof Collection<?> collection) {
      elements.addAll(collection.toArray()); // One call, which a thread-safe one answers whole.
    } else if (table instanceof Map<?, ?> map) {
      values.padTo(elements.size());
      map.forEach(
          (key, value) -> {
            elements.add(key);
            values.add(value);
          });
    } else if (table instanceof String text) {
      for (int i = 0; i < text.length(); i++) {
        elements.add(text.charAt(i));
      }
    }
  }
}
