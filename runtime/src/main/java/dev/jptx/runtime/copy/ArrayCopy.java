package dev.jptx.runtime.copy;

import dev.jptx.runtime.device.ArrayPassing;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.JvmMemory;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.element.Struct;
import dev.jptx.runtime.jfr.Trace;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;

/**
 * A Java array's copy on the device during a blocking launch. The steps are called in the order in
 * which they are declared.
 *
 * <p>Other threads may store to the array meanwhile, so only the elements that the kernel changed
 * go back. They are found by comparing with what was sent, never with the array.
 */
public abstract sealed class ArrayCopy
    permits UncopiedArray, SmallArrayCopy, LargeArrayCopy, RecordArrayCopy {
  final Object array;
  final int length;
  public final boolean written;
  public final Region region;

  /** Starts with the copy, and may be longer. */
  public final Region allocation;

  ArrayCopy(Object array, boolean written, Region allocation) {
    this.array = array;
    this.length = Array.getLength(array);
    this.written = written;
    this.allocation = allocation;
    this.region = allocation.length == length ? allocation : allocation.prefix(length);
  }

  /** A small array takes its room from {@code staging}. */
  public static ArrayCopy of(
      Backend backend,
      Object array,
      Element element,
      boolean written,
      ArrayPassing passing,
      ByteBuffer staging) {
    if (element instanceof Struct struct) {
      return RecordArrayCopy.of(backend, (Object[]) array, struct, written, passing);
    }
    if (passing == ArrayPassing.IN_PLACE || (passing == ArrayPassing.COPY_WRITTEN && !written)) {
      return inPlace(backend, array, element);
    }
    long room = (long) Array.getLength(array) * element.size() * (written ? 2 : 1);
    return passing == ArrayPassing.ON_DEVICE && room > 0 && room <= staging.remaining()
        ? new SmallArrayCopy(backend, array, (Primitive) element, written, staging)
        : new LargeArrayCopy(backend, array, (Primitive) element, written, passing);
  }

  /** The array itself, for a kernel's Java method. */
  public static ArrayCopy inPlace(Backend backend, Object array, Element element) {
    JvmMemory memory = new JvmMemory(element, array);
    memory.uncopied = true;
    return new UncopiedArray(array, new Region(backend, memory));
  }

  /** Room for a copy, where the kernel will look for it. */
  static Region reserve(Backend backend, Element element, long length, ArrayPassing passing) {
    return passing == ArrayPassing.ON_DEVICE
        ? backend.reserve(element, length)
        : new Region(backend, new JvmMemory(element, element.newArray((int) length)));
  }

  /** Whether the kernel must repeat its stores in the second half of the allocation. */
  public boolean isMirrored() {
    return false;
  }

  public abstract void copyIn(WorkQueue queue);

  /** Whether it holds device memory that it can do without. */
  public boolean hasDeviceSnapshot() {
    return false;
  }

  /** Frees that memory. The kernel has not been queued, and the queue is idle. */
  public void moveSnapshotToHost() {}

  /** If it is written, queues work behind the kernel, so that one wait serves both. */
  public void queueBehind(WorkQueue queue, String kernel) {}

  /** If it is written, the part of copying back that can be refused. It leaves the array alone. */
  public void fetch() {}

  /** If it is written, stores the changed elements. */
  public abstract void copyOut();

  public void close() {
    allocation.close();
  }

  /** Runs a copy of the whole array, and records it for Flight Recorder. */
  final void traced(String direction, Runnable copy) {
    Trace.copy(allocation.backend.name, direction, region.bytes(), false, copy);
  }
}
