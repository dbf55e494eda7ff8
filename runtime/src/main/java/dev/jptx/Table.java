package dev.jptx;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * A device's copy of a static array. A driver keeps calls in order, so a launch that is already
 * queued sees the table as it was.
 */
abstract sealed class Table {
  final Region region;

  final int length;

  /** An empty table gets memory too, since only null has the address 0. */
  private Table(Backend backend, Element element, int elementsPerItem, int length) {
    this.region = backend.allocate(element, Math.max(1, (long) elementsPerItem * length));
    this.length = length;
  }

  final long address() {
    return DriverHeap.address(region);
  }

  /** Makes room for {@code array}, which {@link #refresh} then copies. */
  static Table of(Backend backend, Object array, UserCode code) {
    Class<?> component = array.getClass().getComponentType();
    int length = Array.getLength(array);
    return component.isArray()
        ? new Rows(backend, component, length, code)
        : new Flat(backend, backend.layouts.of(component, code), length);
  }

  /** That of its elements. */
  abstract String signature();

  /** Copies what has changed. Gives the way to a null that stopped it, such as {@code [3]}. */
  abstract @Nullable String refresh(Object array);

  void free() {
    region.close();
  }

  private static final class Flat extends Table {
    private @Nullable Object copied;

    Flat(Backend backend, Element element, int length) {
      super(backend, element, 1, length);
    }

    @Override
    String signature() {
      return region.memory.element.signature();
    }

    @Override
    @Nullable String refresh(Object array) {
      Element element = region.memory.element;
      if (copied != null && element.same(array, copied)) {
        return null;
      }
      Object snapshot = element.copyOf(array);
      String gap = element instanceof Composite composite ? composite.firstGap(snapshot) : null;
      if (gap == null) {
        copied = null; // In case the copy fails halfway.
        region.initialize(snapshot);
        copied = snapshot;
      }
      return gap;
    }
  }

  /** Two words for each row: its address and its length. */
  private static final class Rows extends Table {
    private final Class<?> rowType;
    private final UserCode code;
    private final @Nullable Table[] rows;
    private final long[] words;
    private boolean moved;

    Rows(Backend backend, Class<?> rowType, int length, UserCode code) {
      super(backend, Primitive.LONG, 2, length);
      this.rowType = rowType;
      this.code = code;
      rows = new Table[length];
      words = new long[2 * length];
    }

    @Override
    String signature() {
      StringBuilder signature = new StringBuilder();
      Class<?> type = rowType;
      for (; type.isArray(); type = type.getComponentType()) {
        signature.append('[');
      }
      return signature.append(region.backend.layouts.of(type, code).signature()).toString();
    }

    @Override
    @Nullable String refresh(Object array) {
      for (int i = 0; i < rows.length; i++) {
        Object row = ((Object[]) array)[i];
        if (row == null) {
          replace(i, null);
          continue;
        }
        String gap = roomFor(i, row).refresh(row);
        if (gap != null) {
          return "[" + i + "]" + gap;
        }
      }
      if (moved) {
        region.initialize(words);
        moved = false;
      }
      return null;
    }

    private Table roomFor(int i, Object row) {
      Table old = rows[i];
      if (old != null && old.length == Array.getLength(row)) {
        return old;
      }
      Table room = of(region.backend, row, code);
      replace(i, room);
      return room;
    }

    private void replace(int i, @Nullable Table row) {
      Table old = rows[i];
      rows[i] = row;
      words[2 * i] = row == null ? 0 : row.address();
      words[2 * i + 1] = row == null ? 0 : row.length;
      moved |= old != null || row != null;
      if (old != null) {
        old.free();
      }
    }

    @Override
    void free() {
      super.free();
      for (Table row : rows) {
        if (row != null) {
          row.free();
        }
      }
    }
  }
}
