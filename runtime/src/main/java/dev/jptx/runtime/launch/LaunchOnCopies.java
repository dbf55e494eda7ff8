package dev.jptx.runtime.launch;

import dev.jptx.DeviceException;
import dev.jptx.runtime.compiled.CompiledKernel;
import dev.jptx.runtime.compiled.DriverBackend;
import dev.jptx.runtime.compiled.PackedRows;
import dev.jptx.runtime.copy.ArrayCopy;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.ArrayPassing;
import dev.jptx.runtime.device.LoadedKernel;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.launch.JavaArrays.Use;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kernel on copies of its Java arrays, so that a failed launch leaves them as they were. A
 * Java method writes those inside host data in place. Nothing undoes that, since the kernel's
 * stores cannot be told from those of other threads.
 */
final class LaunchOnCopies {
  private final JavaArrays arrays;
  private final Arguments arguments;
  private final WorkQueue queue;
  private final ArrayPassing passing;
  private final ByteBuffer staging;
  private final Set<Object> inPlace;
  private final List<ArrayCopy> copies = new ArrayList<>();
  private final List<ArrayCopy> written = new ArrayList<>();
  private final IdentityHashMap<Object, ArrayCopy> copiesByArray = new IdentityHashMap<>(4);
  private final List<Region> chunks = new ArrayList<>();

  LaunchOnCopies(JavaArrays arrays, Arguments arguments, WorkQueue queue, ArrayPassing passing) {
    this.passing = passing;
    this.arrays = arrays;
    this.arguments = arguments;
    this.queue = queue;
    this.staging = queue.staging();
    this.inPlace = passing == ArrayPassing.ON_DEVICE ? Set.of() : arrays.notReplaceable();
  }

  void run(Call call, LoadedKernel kernel) {
    try {
      List<Use> withRows = new ArrayList<>();
      Set<Object> writtenFlat = arrays.writtenFlat();
      for (Use use : arrays.uses) {
        arrays.check(use);
        if (use.isFlat()) {
          ArrayCopy copy =
              copyOf(use.array(), use.type().element(), writtenFlat.contains(use.array()));
          arguments.references[use.index()] = use.in(copy.region);
        } else if (passing == ArrayPassing.ON_DEVICE) {
          withRows.add(use.slot().written() ? 0 : withRows.size(), use);
        }
      }
      PackedRows rows = withRows.isEmpty() ? null : copyRows(withRows);
      for (ArrayCopy copy : copies) {
        copy.copyIn(queue);
      }
      submitMakingRoom(call, kernel);
      for (ArrayCopy copy : written) {
        copy.queueBehind(queue, kernel.metadata().name);
      }
      queue.finishBlockingLaunch();
      copyBack(rows);
    } finally {
      for (ArrayCopy copy : copies) {
        copy.close();
      }
      for (Region chunk : chunks) {
        chunk.close();
      }
    }
  }

  /** All that can be refused comes before the first store. */
  private void copyBack(@Nullable PackedRows rows) {
    for (ArrayCopy copy : written) {
      copy.fetch();
    }
    if (rows != null) {
      rows.fetch();
      rows.copyOut();
    }
    for (ArrayCopy copy : written) {
      copy.copyOut();
    }
  }

  /**
   * Snapshots on a GPU only save time, so they are freed if the kernel's tables, output buffer or
   * local memory do not fit beside them. A launch that was refused has not run.
   */
  private void submitMakingRoom(Call call, LoadedKernel kernel) {
    try {
      submit(call, kernel);
    } catch (DeviceException refused) {
      if (copies.stream().noneMatch(ArrayCopy::hasDeviceSnapshot)) {
        throw refused;
      }
      queue.settle();
      copies.forEach(ArrayCopy::moveSnapshotToHost);
      ((DriverBackend) queue.backend).trim();
      submit(call, kernel);
    }
  }

  private void submit(Call call, LoadedKernel kernel) {
    int mirrored = arguments.mirrored.size();
    call.submit(queue, mirrored == 0 ? kernel : ((CompiledKernel) kernel).mirroring(mirrored));
  }

  /** An array that is reached twice has one copy. */
  private ArrayCopy copyOf(Object array, Element element, boolean isWritten) {
    ArrayCopy copy = copiesByArray.get(array);
    if (copy == null) {
      copy =
          inPlace.contains(array)
              ? ArrayCopy.inPlace(queue.backend, array, element)
              : ArrayCopy.of(queue.backend, array, element, isWritten, passing, staging);
      copies.add(copy);
      if (copy.written) {
        written.add(copy);
      }
      if (copy.isMirrored()) {
        arguments.mirrored.add(copy.allocation);
      }
      copiesByArray.put(array, copy);
    }
    return copy;
  }

  /** The written ones come first, since the first use that reaches a row decides if it is. */
  private PackedRows copyRows(List<Use> uses) {
    PackedRows rows = new PackedRows(queue.backend, this::rowApart);
    for (Use use : uses) {
      rows.add(use.array(), use.type(), use.slot().written());
    }
    arguments.hidesOverlap = arrays.shareWrittenRow();
    rows.copyIn(chunks);
    arguments.rows.addAll(chunks);
    for (Use use : uses) {
      arguments.references[use.index()] =
          new Arguments.Placed(rows.addressOf(use.array()), Array.getLength(use.array()));
    }
    return rows;
  }

  /** A row has a copy of its own if it is large, or if it is also in a slot of its own. */
  private @Nullable Region rowApart(Object row, Element element, boolean isWritten) {
    if (!copiesByArray.containsKey(row) && !PackedRows.isLarge(row, element)) {
      return null;
    }
    Region region = copyOf(row, element, isWritten).region;
    arguments.rows.add(region);
    return region;
  }
}
