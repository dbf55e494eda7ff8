package dev.jptx.runtime.hostdata;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list that takes a whole table in one copy, with no allocation once it has the room. */
final class ObjectList {
  /** One large launch does not leave more than this behind. */
  private static final int MOST_KEPT = 1 << 20;

  private static final Object[] NONE = {};

  private @Nullable Object[] items = NONE;
  private int size;

  int size() {
    return size;
  }

  @Nullable Object get(int i) {
    return items[i];
  }

  void add(@Nullable Object item) {
    reserve(1);
    items[size++] = item;
  }

  void addAll(@Nullable Object[] array) {
    reserve(array.length);
    System.arraycopy(array, 0, items, size, array.length);
    size += array.length;
  }

  /** The list has random access, and does not change meanwhile. */
  void addAll(List<?> list) {
    int count = list.size();
    reserve(count);
    if (size == 0) {
      items = list.toArray(items);
    } else {
      for (int i = 0; i < count; i++) {
        items[size + i] = list.get(i);
      }
    }
    size += count;
  }

  /** Adds nulls until it is so long. */
  void padTo(int length) {
    reserve(length - size);
    size = Math.max(size, length);
  }

  void reserve(int more) {
    if (more > items.length - size) {
      items = Arrays.copyOf(items, Math.max(Math.addExact(size, more), size + size / 2));
    }
  }

  void clear() {
    if (items.length > MOST_KEPT) {
      items = NONE;
    } else {
      Arrays.fill(items, 0, size, null);
    }
    size = 0;
  }
}
