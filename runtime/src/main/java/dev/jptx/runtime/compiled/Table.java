package dev.jptx.runtime.compiled;

import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.element.ArrayType;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.reflect.UserCode;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A device's copy of a static array. A change makes a new copy, so a launch that is already queued,
 * on any stream, sees the table as it was.
 */
final class Table {
  private final Backend backend;
  private final Object array;
  private final ArrayType type;
  private final Lock lock = new ReentrantLock();
  private @Nullable Copy current;

  record Copy(Object snapshot, ArrayType type, boolean hasNaN, long address, List<Region> regions) {
    void use(WorkQueue queue) {
      for (int i = 0; i < regions.size(); i++) { // An iterator would be an allocation.
        queue.use(regions.get(i), "a kernel", "its static table");
      }
    }
  }

  Table(Backend backend, Object array, UserCode code) {
    this.backend = backend;
    this.array = array;
    type = ArrayType.of(array, backend.layouts, code);
  }

  /** The signature of its elements. */
  String signature() {
    return type.signature();
  }

  @SuppressWarnings("ReferenceEquality")
  boolean isCopyOf(Object other) {
    return array == other;
  }

  /** Packs and returns a copy that is up to date for the launch being submitted. */
  Copy pack(String kernel, Metadata.Parameter slot, ParameterBuffer buffer, DriverQueue queue) {
    lock.lock();
    try {
      Copy copy = current;
      if (copy == null || !isCurrent(copy)) {
        Copy stale = copy;
        copy = upload(kernel, slot.name());
        current = copy;
        if (stale != null) {
          stale.regions().forEach(Region::close);
        }
      }

      queue.keep(this, copy);
      buffer.put(slot, copy.address(), Array.getLength(array));
      return copy;
    } finally {
      lock.unlock();
    }
  }

  /** Keeps the copy for the replay being submitted, unless it is out of date. */
  @SuppressWarnings("ReferenceEquality")
  boolean tryToKeep(Copy copy, WorkQueue queue) {
    lock.lock();
    try {
      boolean upToDate = copy == current && isCurrent(copy);
      if (upToDate) {
        copy.use(queue);
      }
      return upToDate;
    } finally {
      lock.unlock();
    }
  }

  /** The JDK compares with vector instructions, but takes all NaNs to be the same. */
  private boolean isCurrent(Copy copy) {
    return (type.element() instanceof Primitive && !copy.hasNaN())
        ? Objects.deepEquals(array, copy.snapshot())
        : same(array, copy.snapshot(), type.depth());
  }

  private static boolean hasNaN(@Nullable Object table) {
    boolean found = false;
    if (table instanceof float[] floats) {
      for (float value : floats) {
        found |= Float.isNaN(value);
      }
    } else if (table instanceof double[] doubles) {
      for (double value : doubles) {
        found |= Double.isNaN(value);
      }
    } else if (table instanceof Object[] rows) {
      for (Object row : rows) {
        found |= hasNaN(row);
      }
    }
    return found;
  }

  private boolean same(@Nullable Object rows, @Nullable Object copied, int levels) {
    if (rows == null || copied == null) {
      return rows == null && copied == null;
    } else if (Array.getLength(rows) != Array.getLength(copied)) {
      return false;
    } else if (levels == 0) {
      return type.element().same(rows, copied);
    }
    for (int i = 0; i < ((Object[]) rows).length; i++) {
      if (!same(((Object[]) rows)[i], ((Object[]) copied)[i], levels - 1)) {
        return false;
      }
    }
    return true;
  }

  private Copy upload(String kernel, String name) {
    Object snapshot = snapshot(array, type.depth());
    String nullPath = type.firstNullPath(snapshot);
    if (nullPath != null) {
      throw new IllegalStateException(
          "%s reads %s, but %2$s%s is null, and a table of enums or records on a device has no nulls"
              .formatted(kernel, name, nullPath));
    }
    List<Region> regions = new ArrayList<>();
    try {
      long address =
          type.depth() == 0
              ? uploadFlat(snapshot, regions).address()
              : uploadRows(snapshot, regions);
      return new Copy(snapshot, type, hasNaN(snapshot), address, regions);
    } catch (RuntimeException e) {
      regions.forEach(Region::close);
      throw e;
    }
  }

  private Region uploadFlat(Object elements, List<Region> regions) {
    Region region = backend.reserve(type.element(), Math.max(1, Array.getLength(elements)));
    regions.add(region);
    region.write(0, elements);
    return region;
  }

  private long uploadRows(Object snapshot, List<Region> regions) {
    PackedRows rows =
        new PackedRows(
            backend,
            (row, element, written) ->
                PackedRows.isLarge(row, element) ? uploadFlat(row, regions) : null);
    rows.add(snapshot, type, false);
    rows.copyIn(regions);
    return rows.addressOf(snapshot);
  }

  private Object snapshot(Object rows, int levels) {
    if (levels == 0) {
      return type.element().copyOf(rows);
    }
    Object[] copy = ((Object[]) rows).clone();
    for (int i = 0; i < copy.length; i++) {
      if (copy[i] != null) {
        copy[i] = snapshot(copy[i], levels - 1);
      }
    }
    return copy;
  }
}
