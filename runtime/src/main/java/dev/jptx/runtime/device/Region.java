package dev.jptx.runtime.device;

import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.jfr.Trace;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The elements that a device array stands for, whatever their type, and their lifetime. A slice
 * keeps its parent reachable, and with it the memory. A <em>view</em> is a slice of memory that
 * holds bytes, whose own elements are wider.
 */
public final class Region {
  public final Backend backend;
  public final Memory memory;
  public final Element element;

  /** Where it starts, in the memory's elements. */
  public final long offset;

  /** The number of its own elements. */
  public final long length;

  private final @Nullable Region parent;
  private volatile boolean closed;

  /** Whether it was closed during a capture, so that the graph's replays can still use it. */
  private volatile boolean keptForReplays;

  /** The owner of {@code memory}. */
  public Region(Backend backend, Memory memory) {
    this(backend, memory, memory.element, 0, memory.length, null);
  }

  private Region(
      Backend backend,
      Memory memory,
      Element element,
      long offset,
      long length,
      @Nullable Region parent) {
    this.backend = backend;
    this.memory = memory;
    this.element = element;
    this.offset = offset;
    this.length = length;
    this.parent = parent;
  }

  public long bytes() {
    return length * element.size();
  }

  public boolean isView() {
    return element != memory.element;
  }

  /** Where one of its elements starts, in the memory's elements. */
  public long position(long index) {
    return offset + (isView() ? index * element.size() : index);
  }

  /** Where it ends, in the memory's elements. */
  public long end() {
    return position(length);
  }

  /** How many of the memory's elements it covers. */
  public long extent() {
    return end() - offset;
  }

  /** Where it starts in the memory, in bytes. */
  public long byteOffset() {
    return offset * memory.element.size();
  }

  /** Its address as far as alignment goes. Only another library's memory starts anywhere. */
  public long nominalAddress() {
    return (memory.exposed ? memory.address() : 0) + byteOffset();
  }

  public long address() {
    return memory.address() + byteOffset();
  }

  /** See {@link Memory#addressForLaunch}. */
  public long addressForLaunch(boolean writes) {
    return memory.addressForLaunch(offset, end(), writes) + byteOffset();
  }

  public Region slice(long from, long count) {
    if (from < 0 || count < 0 || count > length - from) {
      throw new IllegalArgumentException(
          "a slice of %s elements from %s does not lie within %s".formatted(count, from, length));
    }
    return child(element, position(from), count);
  }

  /** As many elements of that type as fit these bytes. The caller has checked their alignment. */
  public Region view(Primitive type) {
    return child(type, offset, length / type.size());
  }

  private Region child(Element type, long start, long count) {
    // A launch keeps its arrays until it ends, even if they are closed meanwhile.
    if (!KernelThread.isCurrent()) {
      backend.run(this::requireOpen);
    }
    return new Region(backend, memory, type, start, count, this);
  }

  /** The same elements in a copy of all its memory. */
  public Region in(Region copy) {
    return new Region(
        copy.backend,
        copy.memory,
        isView() ? element : copy.element,
        copy.offset + offset,
        length,
        copy);
  }

  /** The first elements, for the owner's own use. */
  public Region prefix(long count) {
    return new Region(backend, memory, element, offset, count, this);
  }

  public void read(long index, Object array) {
    if (KernelThread.isCurrent()) {
      readDirectly(index, array, 0, Array.getLength(array));
    } else {
      part(index, Array.getLength(array)).readInto(array, 0);
    }
  }

  public void write(long index, Object array) {
    if (KernelThread.isCurrent()) {
      writeDirectly(index, array, 0, Array.getLength(array));
    } else {
      part(index, Array.getLength(array)).writeFrom(array, 0);
    }
  }

  /** Copies all its elements to a Java array, from that index of the array on. */
  public void readInto(Object array, int from) {
    copyOut(() -> readDirectly(0, array, from, (int) length));
  }

  /** The reverse of {@link #readInto}. */
  public void writeFrom(Object array, int from) {
    copyIn(Trace.TO_DEVICE, () -> writeDirectly(0, array, from, (int) length));
  }

  private void readDirectly(long index, Object array, int from, int count) {
    if (isView()) {
      int size = element.size();
      memory.readPieces(
          position(index),
          (long) count * size,
          (piece, at) ->
              element.unpack(piece, array, from + (int) (at / size), piece.limit() / size));
    } else {
      memory.read(position(index), array, from, count);
    }
  }

  /** For a launch that holds the region. It waits for nothing, and checks no bounds. */
  public void writeDirectly(long index, Object array, int from, int count) {
    if (isView()) {
      int size = element.size();
      memory.writePieces(
          position(index),
          (long) count * size,
          (piece, at) ->
              element.pack(array, from + (int) (at / size), piece.limit() / size, piece));
    } else {
      memory.write(position(index), array, from, count);
    }
  }

  public void readPieces(Driver.Pieces target) {
    copyOut(() -> memory.readPieces(offset, extent(), target));
  }

  public void writePieces(Driver.Pieces source) {
    copyIn(Trace.TO_DEVICE, () -> memory.writePieces(offset, extent(), source));
  }

  /** Reads an element into an array of one. */
  public Object fetch(long index) {
    Object one = element.newArray(1);
    read(Objects.checkIndex(index, length), one);
    return one;
  }

  /** The reverse of {@link #fetch}. */
  public void store(long index, Object one) {
    write(Objects.checkIndex(index, length), one);
  }

  public void readBytes(ByteBuffer target) {
    access(() -> readBytesDirectly(target));
  }

  /** For a launch that has run, and so must get its results even if the device is closing. */
  public void readBytesDirectly(ByteBuffer target) {
    Trace.copy(backend.name, Trace.TO_HOST, bytes(), false, () -> memory.readBytes(offset, target));
  }

  public void writeBytes(ByteBuffer source) {
    copyIn(Trace.TO_DEVICE, () -> memory.writeBytes(offset, source));
  }

  /** Copies a region of the same length and element, from any device. */
  public void copyFrom(Region source) {
    source.access(
        () ->
            copyIn(
                Trace.BETWEEN_ARRAYS,
                () -> memory.copyFrom(offset, source.memory, source.offset, extent())));
  }

  /** A slice whose bounds are known to be right, and whose user checks that it is open. */
  public Region part(long from, long count) {
    return count == length || closed
        ? this
        : new Region(backend, memory, element, position(from), count, this);
  }

  private void copyOut(Runnable transfer) {
    access(() -> Trace.copy(backend.name, Trace.TO_HOST, bytes(), false, transfer));
  }

  private void copyIn(String direction, Runnable transfer) {
    borrow(
        () -> {
          backend.faults.beforeOverwrite(this);
          Trace.copy(backend.name, direction, bytes(), false, transfer);
          backend.faults.afterOverwrite(this);
        });
  }

  /**
   * Lets the host read the elements, or throws a fault that taints them and that this thread has
   * not been told of.
   */
  public void access(Runnable action) {
    borrow(
        () -> {
          backend.faults.beforeRead(this);
          action.run();
        });
  }

  /** Waits for the work that uses the elements, and throws a fault that a read would throw. */
  public void requireSound() {
    backend.requireNoCapture("a call that waits for a result");
    settle();
    backend.faults.beforeRead(this);
  }

  private void settle() {
    for (Memory.Use use : memory.uses()) {
      WorkQueue queue = use.queue;
      if (!queue.hasRetired(use.ticket)
          && !queue.hasRetired(backend.hazards.lastAccess(use, this))) {
        queue.collect();
      }
    }
  }

  /** Waits for the work that uses the elements, and keeps the memory during the action. */
  private void borrow(Runnable action) {
    if (!(memory instanceof ModuleMemory)) {
      backend.requireNoCapture("a read or write from the host");
    }
    backend.enter();
    memory.borrowers.incrementAndGet();
    try {
      requireOpen();
      settle();
      memory.requireNoRunaway();
      if (memory.exposed) {
        backend.catchUp();
      }
      action.run();
    } finally {
      try {
        memory.borrowers.decrementAndGet();
        backend.heap.freeIfIdle(memory);
      } finally {
        backend.leave();
      }
    }
  }

  public void close() {
    Recorder recorder = closed ? null : backend.recorder();
    if (recorder != null && (parent != null || recorder.adopt(this))) {
      keptForReplays = true;
    }
    closed = true;
    if (parent == null && !keptForReplays) {
      backend.unlessClosed(() -> backend.heap.retire(memory, true));
    }
  }

  /** Frees an array that a {@link Recorder} has adopted. */
  public void closeForReplays() {
    keptForReplays = false;
    close();
  }

  public boolean isClosed() {
    return isClosed(false);
  }

  boolean isClosed(boolean toReplay) {
    for (Region region = this; region != null; region = region.parent) {
      if (region.closed && !(toReplay && region.keptForReplays)) {
        return true;
      }
    }
    return false;
  }

  public void requireOpen() {
    if (isClosed()) {
      String what =
          memory instanceof PinnedMemory
              ? "buffer"
              : memory instanceof ModuleMemory ? "module" : "array";
      throw new IllegalStateException(
          "the " + what + (closed ? " is closed" : " that this is a slice of is closed"));
    }
  }

  public boolean isWhole() {
    return length == memory.length && !isView();
  }

  public boolean coincides(Region other) {
    return memory == other.memory
        && element == other.element
        && offset == other.offset
        && length == other.length;
  }

  @SuppressWarnings("ReferenceEquality")
  public boolean overlaps(Region other) {
    boolean sameMemory =
        memory == other.memory
            || (memory.borrowed && other.memory.borrowed && memory.flat == other.memory.flat);
    return sameMemory && Math.max(offset, other.offset) < Math.min(end(), other.end());
  }
}
