package dev.jptx.frontend.library;

import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The methods that read a map of the host's, of which the kernel has the keys and the values. */
@SuppressWarnings("unused") // Every method takes both tables.
final class MapSubstitute {
  private MapSubstitute() {}

  static int size(Object[] keys, Object[] values) {
    return keys.length;
  }

  static boolean isEmpty(Object[] keys, Object[] values) {
    return keys.length == 0;
  }

  static boolean containsKey(Object[] keys, Object[] values, Object key) {
    return CollectionSubstitute.contains(keys, key);
  }

  static @Nullable Object get(Object[] keys, Object[] values, Object key) {
    return getOrDefault(keys, values, key, null);
  }

  static @Nullable Object getOrDefault(
      Object[] keys, Object[] values, Object key, @Nullable Object otherwise) {
    int index = CollectionSubstitute.indexOf(keys, key);
    return index < 0 ? otherwise : values[index];
  }

  static void forEach(Object[] keys, Object[] values, BiConsumer<Object, Object> action) {
    Objects.requireNonNull(action);
    for (int i = 0; i < keys.length; i++) {
      action.accept(keys[i], values[i]);
    }
  }
}
