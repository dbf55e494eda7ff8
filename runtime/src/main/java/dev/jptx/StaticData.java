package dev.jptx;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Packs the {@code static final} data that a kernel reads. Thread-safe. */
final class StaticData {
  /** A table that may change. */
  private record Watched(StaticField field, Table table) {}

  /** A parameter buffer with all that cannot change, and the rest. */
  private record Known(ByteBuffer constants, List<Watched> watched) {}

  private final PtxBackend backend;
  private final Metadata metadata;
  private final UserCode code;
  private volatile @Nullable Known known;

  StaticData(PtxBackend backend, Metadata metadata, UserCode code) {
    this.backend = backend;
    this.metadata = metadata;
    this.code = code;
    this.known = metadata.statics.isEmpty() ? new Known(ByteBuffer.allocate(0), List.of()) : null;
  }

  /** Runs before any lock is taken, since an initializer may itself use the device. */
  void initializeClasses() {
    if (known == null) {
      for (Metadata.Static datum : metadata.statics) {
        code.staticField(metadata, datum).isPresent();
      }
    }
  }

  /** Comes first, as it overwrites the whole buffer. */
  void pack(ParameterBuffer buffer, WorkQueue queue) {
    Known settled = known;
    if (settled == null) {
      try {
        readAll(buffer, queue);
      } catch (ExceptionInInitializerError | NoClassDefFoundError e) {
        throw new DeviceException(
            "cannot launch %s: a class whose static data it may read failed to initialize (%s)"
                .formatted(metadata.name, e.getCause() == null ? e : e.getCause()),
            e);
      }
      return;
    }
    buffer.bytes.put(0, settled.constants(), 0, settled.constants().limit());
    for (int i = 0; i < settled.watched().size(); i++) { // An iterator would be an allocation.
      Watched watched = settled.watched().get(i);
      watched.table().pack(watched.field(), buffer, queue, false);
    }
  }

  private void readAll(ParameterBuffer buffer, WorkQueue queue) {
    boolean lasting = !isInitializingAClass();
    List<Watched> watched = new ArrayList<>();
    for (Metadata.Static datum : metadata.statics) {
      StaticField field = code.staticField(metadata, datum);
      Metadata.Parameter slot = datum.slot();
      Object array = slot.isArray() ? field.reference() : null;
      if (array != null) {
        Table table = backend.table(array, code);
        if (!table.signature().equals(slot.element())) {
          throw metadata.outdated(field.name(), slot.element(), table.signature());
        }
        table.pack(field, buffer, queue, lasting && datum.frozen());
        if (!datum.frozen()) {
          watched.add(new Watched(field, table));
        }
      } else if (slot.isArray()) {
        buffer.put(slot, 0, 0);
      } else if (datum.presence()) {
        buffer.put(slot.offset(), slot.size(), field.isPresent() ? 1 : 0);
      } else {
        buffer.put(slot.offset(), slot.size(), field.bits());
      }
    }
    if (lasting) {
      ByteBuffer constants =
          ByteBuffer.allocate(metadata.bytes).put(0, buffer.bytes, 0, metadata.bytes);
      known = new Known(constants, watched);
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
