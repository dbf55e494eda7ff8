package dev.jptx.frontend.library;

import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The methods that read a collection of the host's, of which the kernel has the elements. */
final class CollectionSubstitute {
  private CollectionSubstitute() {}

  static int size(Object[] elements) {
    return elements.length;
  }

  static boolean isEmpty(Object[] elements) {
    return elements.length == 0;
  }

  /** The compiler has checked the index, as the list would. */
  static Object get(Object[] elements, int index) {
    return elements[index];
  }

  static int indexOf(Object[] elements, @Nullable Object wanted) {
    for (int i = 0; i < elements.length; i++) {
      if (wanted == null ? elements[i] == null : wanted.equals(elements[i])) {
        return i;
      }
    }
    return -1;
  }

  static boolean contains(Object[] elements, Object wanted) {
    return indexOf(elements, wanted) >= 0;
  }

  static void forEach(Object[] elements, Consumer<Object> action) {
    Objects.requireNonNull(action);
    for (Object element : elements) {
      action.accept(element);
    }
  }

  static Object[] toArray(Object[] elements) {
    Object[] copy = new Object[elements.length];
    AnyArray.copyPrefix(elements, copy);
    return copy;
  }

  static Stream<Object> stream(Object[] elements) {
    return Arrays.stream(elements);
  }

  static Iterator<Object> iterator(Object[] elements) {
    return new Cursor(elements);
  }

  /** An intrinsic, which is a compile error. */
  private static native void refuseRemoval();

  private static final class Cursor implements Iterator<Object> {
    private final Object[] elements;
    private int next;

    Cursor(Object[] elements) {
      this.elements = elements;
    }

    @Override
    public boolean hasNext() {
      return next < elements.length;
    }

    @Override
    public Object next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return elements[next++];
    }

    @Override
    public void remove() {
      refuseRemoval();
    }
  }
}
