package dev.jptx;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * A device's copy of a static array. A driver keeps calls in order, so a launch that is already
 * queued sees the table as it was.
 */
abstract sealed class Table {
  final Region region;

  private Table(Region region) {
    this.region = region;
  }

  /** Makes room for {@code array}, which {@link #refresh} then copies. */
  static Table of(Backend backend, Object array, UserCode code) {
    Class<?> component = array.getClass().getComponentType();
    int length = Array.getLength(array);
    return component.isArray()
        ? new Rows(backend, component, length, code)
        : new Flat(backend.allocate(backend.layouts.of(component, code), length));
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

    Flat(Region region) {
      super(region);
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
      super(backend.allocate(Primitive.LONG, 2L * length));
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
        String gap = row == null ? "" : roomFor(i, row).refresh(row);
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
      if (old != null && words[2 * i + 1] == Array.getLength(row)) {
        return old;
      }
      Table room = of(region.backend, row, code);
      rows[i] = room;
      words[2 * i] = DriverHeap.address(room.region);
      words[2 * i + 1] = Array.getLength(row);
      moved = true;
      if (old != null) {
        old.free();
      }
      return room;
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
