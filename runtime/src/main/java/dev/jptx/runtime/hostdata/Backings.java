package dev.jptx.runtime.hostdata;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.Spliterator;
import java.util.Spliterators;

/**
 * What stands behind a collection. Views and wrappers such as {@code unmodifiableSet} hide it, but
 * hand out its spliterator.
 */
final class Backings {
  private Backings() {}

  /** Whether it searches by a comparator or by identity. */
  static boolean ignoresEquals(Collection<?> collection) {
    Spliterator<?> elements = collection.spliterator();
    Class<?> backing = elements.getClass().getNestHost();
    return backing == IdentityHashMap.class
        || (elements.hasCharacteristics(Spliterator.DISTINCT)
            && (elements.hasCharacteristics(Spliterator.SORTED)
                || SortedMap.class.isAssignableFrom(backing)));
  }

  /**
   * A view hides its array, so a collection that could be one counts if it has the very elements.
   */
  @SuppressWarnings("ReferenceEquality")
  static boolean mayView(Collection<?> collection, Set<Object> arrays) {
    if (ownsElements(collection) || collection.isEmpty()) {
      return false;
    }
    Object[] elements = collection.toArray();
    if (!mayShowPart(collection)) {
      return arrays.stream()
          .anyMatch(array -> Arrays.equals((Object[]) array, elements, (a, b) -> a == b ? 0 : 1));
    }
    Set<Object> missing = Collections.newSetFromMap(new IdentityHashMap<>());
    Collections.addAll(missing, elements);
    arrays.forEach(array -> Arrays.asList((Object[]) array).forEach(missing::remove));
    return missing.isEmpty();
  }

  private static boolean ownsElements(Collection<?> collection) {
    Class<?> backing = collection.spliterator().getClass().getNestHost();
    return collection instanceof Set
        || (backing.getName().startsWith("java.")
            && Collection.class.isAssignableFrom(backing)
            && backing != AbstractList.class)
        || collection.getClass().getNestHost() == List.of().getClass().getNestHost();
  }

  /** As a {@code subList} may. It has no array of its own to walk, so it takes a default. */
  private static boolean mayShowPart(Collection<?> collection) {
    Class<?> walker = collection.spliterator().getClass();
    return walker == List.of().spliterator().getClass()
        || walker == Spliterators.spliterator(List.of(), 0).getClass();
  }
}
