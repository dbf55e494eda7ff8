package dev.jptx;

import org.jspecify.annotations.Nullable;

/**
 * The elements that a device array stands for, whatever their type, and their lifetime. A slice
 * keeps its parent reachable, and with it the memory.
 */
final class Region {
  final Backend backend;
  final Memory memory;
  final long offset;
  final long length;
  private final @Nullable Region parent;
  private boolean closed;

  /** The owner of {@code memory}. */
  Region(Backend backend, Memory memory) {
    this(backend, memory, 0, memory.length, null);
  }

  private Region(
      Backend backend, Memory memory, long offset, long length, @Nullable Region parent) {
    this.backend = backend;
    this.memory = memory;
    this.offset = offset;
    this.length = length;
    this.parent = parent;
  }

  Region slice(long from, long count) {
    if (from < 0 || count < 0 || count > length - from) {
      throw new IllegalArgumentException(
          "a slice of %s elements from %s does not lie within %s".formatted(count, from, length));
    }
    synchronized (backend) {
      requireOpen();
      return new Region(backend, memory, offset + from, count, this);
    }
  }

  void read(long index, Object array) {
    if (JvmWorker.inKernel()) { // The launching thread holds the lock for it.
      memory.read(offset + index, array);
      return;
    }
    synchronized (backend) {
      requireOpen();
      backend.synchronize();
      memory.read(offset + index, array);
    }
  }

  void write(long index, Object array) {
    if (JvmWorker.inKernel()) {
      memory.write(offset + index, array);
      return;
    }
    synchronized (backend) {
      requireOpen();
      backend.synchronize();
      memory.write(offset + index, array);
    }
  }

  /** Fills a region that no launch has seen, and so waits for none. */
  void initialize(Object array) {
    synchronized (backend) {
      requireOpen();
      memory.write(offset, array);
    }
  }

  void close() {
    synchronized (backend) {
      if (parent == null && !closed) {
        memory.free();
      }
      closed = true;
    }
  }

  /** The caller holds the backend's lock. */
  boolean isClosed() {
    for (Region region = this; region != null; region = region.parent) {
      if (region.closed) {
        return true;
      }
    }
    return false;
  }

  private void requireOpen() {
    backend.requireOpen();
    if (isClosed()) {
      throw new IllegalStateException(
          closed ? "the array is closed" : "the array that this is a slice of is closed");
    }
  }

  boolean isWhole() {
    return length == memory.length;
  }

  boolean coincides(Region other) {
    return memory == other.memory && offset == other.offset && length == other.length;
  }

  boolean overlaps(Region other) {
    return memory == other.memory
        && Math.max(offset, other.offset) < Math.min(offset + length, other.offset + other.length);
  }
}
