package dev.jptx;

import dev.jptx.Metadata.Parameter;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a kernel on copies of its Java arrays, so that a failed launch leaves them as they were. */
final class BlockingLaunch {
  private final Backend backend;
  private final LoadedKernel kernel;
  private final Metadata metadata;
  private final UserCode code;
  private final Arguments arguments;
  private final IdentityHashMap<Object, ArrayCopy> copies = new IdentityHashMap<>();

  BlockingLaunch(Backend backend, LoadedKernel kernel, UserCode code, Arguments arguments) {
    this.backend = backend;
    this.kernel = kernel;
    this.metadata = kernel.metadata();
    this.code = code;
    this.arguments = arguments;
  }

  void run(Shape shape) {
    backend.synchronize();
    if (shape.isEmpty()) {
      return;
    }
    try {
      List<Region> writtenOnDevice = new ArrayList<>();
      for (int i = 0; i < metadata.parameters.length; i++) {
        Parameter parameter = metadata.parameters[i];
        Object value = arguments.references[i];
        if (value != null && value.getClass().isArray()) {
          arguments.references[i] = copyOf(value, parameter).onDevice;
        } else if (parameter.written()) {
          writtenOnDevice.add(arguments.region(i));
        }
      }
      if (backend instanceof PtxBackend ptx && isRisky()) {
        attemptUntilSure(ptx, shape, writtenOnDevice);
      } else {
        attempt(shape);
      }
      for (ArrayCopy copy : copies.values()) {
        copy.copyOut();
      }
    } finally {
      for (ArrayCopy copy : copies.values()) {
        copy.onDevice.close();
      }
    }
  }

  private ArrayCopy copyOf(Object array, Parameter parameter) {
    Element element = backend.layouts.of(array.getClass().getComponentType(), code);
    if (element instanceof Struct struct) {
      metadata.requireElement(parameter, struct);
      // A store of a record without data leaves no trace, so it could not replace a null.
      String gap = parameter.read() || struct.dataSize() == 0 ? struct.firstGap(array) : null;
      if (gap != null) {
        throw metadata.refusal(
            parameter.name() + gap, "is null, which only an array that the kernel fills may hold");
      }
    }
    if (parameter.written()) {
      refuseIfStatic(array, parameter);
    }
    ArrayCopy copy = copies.get(array);
    if (copy == null) {
      copy = new ArrayCopy(backend, array, element);
      copies.put(array, copy);
    }
    copy.written |= parameter.written();
    return copy;
  }

  /**
   * In Java, the kernel would see its writes through the static field; with a copy it would not.
   */
  private void refuseIfStatic(Object array, Parameter parameter) {
    for (Metadata.Static datum : metadata.statics) {
      if (datum.slot().isArray() && !datum.frozen() && holds(tableOrNull(datum), array)) {
        throw metadata.refusal(
            parameter.name(),
            "is written, but the kernel also reads that array through %s; pass a clone"
                .formatted(code.staticField(metadata, datum).name()));
      }
    }
  }

  private @Nullable Object tableOrNull(Metadata.Static datum) {
    try {
      return code.staticField(metadata, datum).reference();
    } catch (DeviceException unreachable) {
      return null; // The devices that need the table say why; the JVM does not need it.
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean holds(@Nullable Object table, Object array) {
    if (table instanceof Object[] rows && rows.getClass().getComponentType().isArray()) {
      for (Object row : rows) {
        if (holds(row, array)) {
          return true;
        }
      }
    }
    return table == array;
  }

  private void attempt(Shape shape) {
    for (ArrayCopy copy : copies.values()) {
      copy.copyIn();
    }
    kernel.run(shape, arguments);
    backend.synchronize();
    for (ArrayCopy copy : copies.values()) {
      copy.fetch();
    }
  }

  private boolean isRisky() {
    for (ArrayCopy copy : copies.values()) {
      if (copy.isRisky()) {
        return true;
      }
    }
    return false;
  }

  /** See {@link ArrayCopy}. A second run starts from the same memory, and prints nothing. */
  private void attemptUntilSure(PtxBackend ptx, Shape shape, List<Region> writtenOnDevice) {
    List<Runnable> restorers = writtenOnDevice.stream().map(DriverHeap::checkpoint).toList();
    attempt(shape);
    if (copies.values().stream().anyMatch(ArrayCopy::isInDoubt)) {
      restorers.forEach(Runnable::run);
      copies.values().forEach(ArrayCopy::invertVacancy);
      ptx.silently(() -> attempt(shape));
    }
  }
}
