package dev.jptx;

import java.util.ArrayList;
import java.util.List;

/** Keeps a kernel's hidden parameters equal to the {@code static final} data that it reads. */
final class StaticData {
  /** A table that may change. */
  private record Watched(StaticField field, Object array, Table copy) {}

  private final PtxBackend backend;
  private final Metadata metadata;
  private final UserCode code;
  private final ParameterBuffer buffer;
  private final List<Watched> watched = new ArrayList<>();
  private boolean settled;

  StaticData(PtxBackend backend, Metadata metadata, UserCode code, ParameterBuffer buffer) {
    this.backend = backend;
    this.metadata = metadata;
    this.code = code;
    this.buffer = buffer;
    this.settled = metadata.statics.isEmpty();
  }

  /** Called before each launch. */
  void update() {
    if (!settled) {
      watched.clear();
      for (Metadata.Static datum : metadata.statics) {
        read(datum);
      }
      settled = !isInitializingAClass();
      return;
    }
    for (int i = 0; i < watched.size(); i++) { // An iterator would be an allocation.
      refresh(watched.get(i));
    }
  }

  private void read(Metadata.Static datum) {
    StaticField field = code.staticField(metadata, datum);
    Metadata.Parameter slot = datum.slot();
    if (!slot.isArray()) {
      buffer.put(
          slot.offset(),
          slot.size(),
          datum.presence() ? (field.isPresent() ? 1 : 0) : field.bits());
      return;
    }
    Object array = field.reference();
    if (array == null) {
      return; // The buffer holds zeros, and a final field does not go back to null.
    }
    Table copy = backend.table(array, code);
    if (!copy.signature().equals(slot.element())) {
      throw metadata.outdated(field.name(), slot.element(), copy.signature());
    }
    Watched table = new Watched(field, array, copy);
    refresh(table);
    buffer.put(slot, copy.address(), copy.length);
    if (!datum.frozen()) {
      watched.add(table);
    }
  }

  private static void refresh(Watched table) {
    String gap = table.copy().refresh(table.array());
    if (gap != null) {
      throw table.field().nullAt(table.field().name() + gap);
    }
  }

  /** While its class's initializer runs, even a final field or a frozen table can still change. */
  private static boolean isInitializingAClass() {
    for (StackTraceElement frame : Thread.currentThread().getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>")) {
        return true;
      }
    }
    return false;
  }
}
