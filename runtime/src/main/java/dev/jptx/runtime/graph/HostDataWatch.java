package dev.jptx.runtime.graph;

import dev.jptx.runtime.device.Command;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/**
 * Refuses a capture that changes host data after a launch has read it. A replay reads that data
 * once, at its start, so it would give the launch another value than the captured code did.
 */
final class HostDataWatch {
  private record Reading(Command.WithHostData launch, long changes) {}

  private final List<Reading> readings = new ArrayList<>();

  /** The elements that each table had when a launch first read it. */
  private final IdentityHashMap<Object, Object> snapshots = new IdentityHashMap<>();

  void add(Command.WithHostData launch) {
    try {
      long changes = launch.reread();
      requireSameTables(launch);
      readings.add(new Reading(launch, changes));
    } finally {
      launch.endReading();
    }
  }

  void requireUnchanged() {
    try {
      for (Reading reading : readings) {
        if (reading.launch.reread() != reading.changes) {
          throw changed(reading.launch);
        }
        requireSameTables(reading.launch);
      }
    } finally {
      readings.forEach(reading -> reading.launch.endReading());
    }
  }

  private void requireSameTables(Command.WithHostData launch) {
    for (Object table : launch.tables()) {
      if (!Objects.deepEquals(table, snapshots.computeIfAbsent(table, HostDataWatch::deepCopy))) {
        throw changed(launch);
      }
    }
  }

  private static Object deepCopy(Object array) {
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    if (copy instanceof Object[] rows) {
      for (int i = 0; i < length; i++) {
        rows[i] = rows[i] != null && rows[i].getClass().isArray() ? deepCopy(rows[i]) : rows[i];
      }
    }
    return copy;
  }

  private static IllegalStateException changed(Command.WithHostData launch) {
    return new IllegalStateException(
        ("a field or table that %s reads was changed during the capture, which a replay cannot"
                + " repeat; pass its value as an argument or in a local variable, or change it"
                + " between replays")
            .formatted(launch.kernel()));
  }
}
