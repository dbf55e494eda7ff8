package dev.jptx.frontend.library.subclass;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys of a map. Like that, it cannot be iterated. */
@SuppressWarnings("serial")
final class HashSetSubstitute<E> extends HashSet<E> {
  private final Map<E, @Nullable Object> members;

  HashSetSubstitute() {
    members = new HashMap<>();
  }

  HashSetSubstitute(int capacity) {
    members = new HashMap<>(capacity);
  }

  HashSetSubstitute(Collection<? extends E> elements) {
    this();
    addAll(elements);
  }

  @Override
  public int size() {
    return members.size();
  }

  @Override
  public boolean contains(Object element) {
    return members.containsKey(element);
  }

  @Override
  public boolean add(E element) {
    int before = size();
    members.put(element, null);
    return size() != before;
  }

  @Override
  public boolean remove(Object element) {
    int before = size();
    members.remove(element);
    return size() != before;
  }

  @Override
  public void clear() {
    members.clear();
  }
}
