package dev.jptx.ir;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A table by the ids of one kernel's values. It grows as the kernel does. */
public final class ValueMap<T> {
  private @Nullable Object[] entries = new Object[256];

  @SuppressWarnings("unchecked") // Only put writes.
  public @Nullable T get(Value value) {
    return value.id() < entries.length ? (T) entries[value.id()] : null;
  }

  /** Null removes the entry. */
  public void put(Value value, @Nullable T entry) {
    if (value.id() >= entries.length) {
      entries = Arrays.copyOf(entries, 2 * value.id());
    }
    entries[value.id()] = entry;
  }
}
