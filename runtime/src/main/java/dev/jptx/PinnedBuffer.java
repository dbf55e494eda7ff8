package dev.jptx;

import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.PinnedMemory;
import dev.jptx.runtime.device.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Host memory that a GPU copies at the bus's full speed, while the host and other streams go on.
 * {@link DeviceAllocator#pinned Device.pinned} makes it, and {@link GpuStream} copies it.
 * Thread-safe.
 */
public final class PinnedBuffer implements AutoCloseable {
  /** The largest page in use. Two buffers cannot pin the same one. */
  private static final int PAGE = 64 << 10;

  private static final int MOST_BYTES = Integer.MAX_VALUE - 2 * PAGE + 1;

  final Region region;

  /** All the pages, of which the region is the part that was asked for; null in a slice. */
  private final @Nullable Region owner;

  private PinnedBuffer(Region region, @Nullable Region owner) {
    this.region = region;
    this.owner = owner;
  }

  static PinnedBuffer allocate(Backend backend, long bytes) {
    if (bytes < 0 || bytes > MOST_BYTES) {
      throw new IllegalArgumentException(
          "a pinned buffer has from 0 to %s bytes, so it cannot have %s; use several"
              .formatted(MOST_BYTES, bytes));
    }
    int size = ((int) Math.max(1, bytes) + PAGE - 1) & -PAGE;
    Region pages = backend.pin(direct(backend, size + PAGE - 1).alignedSlice(PAGE).slice(0, size));
    return new PinnedBuffer(pages.slice(0, bytes), pages);
  }

  private static ByteBuffer direct(Backend backend, int bytes) {
    try {
      return ByteBuffer.allocateDirect(bytes);
    } catch (OutOfMemoryError first) {
      backend.heap.freeForgotten();
    }
    try {
      return ByteBuffer.allocateDirect(bytes);
    } catch (OutOfMemoryError e) {
      throw new DeviceException(
          ("the JVM is out of memory for a pinned buffer (%s); close those that are no longer"
                  + " needed, or raise -XX:MaxDirectMemorySize")
              .formatted(e.getMessage()),
          e);
    }
  }

  /** The number of bytes. */
  public int size() {
    return (int) region.length;
  }

  /**
   * Waits for the queued copies that use this memory, and gives a little-endian view of it. Call it
   * again after queueing another. A view stays safe to touch even after this is closed.
   *
   * @throws KernelException if what they copied comes from a launch that failed
   */
  public ByteBuffer buffer() {
    region.access(() -> {});
    return view(size());
  }

  /** A view of {@code length} bytes, starting at {@code from}, valid while this is open. */
  public PinnedBuffer slice(long from, long length) {
    return new PinnedBuffer(region.slice(from, length), null);
  }

  /** The bytes that a copy of the array touches. */
  Region roomFor(DeviceArray<?> array) {
    if (array.region.bytes() > size()) {
      throw new IllegalArgumentException(
          "the pinned buffer has %s bytes, but %s has %s; take a slice to copy a part"
              .formatted(size(), array, array.region.bytes()));
    }
    return region.part(0, array.region.bytes());
  }

  /** As many of the first bytes as the array has. */
  ByteBuffer start(Region array) {
    return view((int) array.bytes());
  }

  private ByteBuffer view(int bytes) {
    ByteBuffer pages = ((PinnedMemory) region.memory).pages;
    return pages.slice((int) region.offset, bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /**
   * Makes this buffer and its slices unusable and, unless it is itself a slice, unpins its memory.
   * Copies that are already queued are unaffected. Closing again does nothing.
   */
  @Override
  public void close() {
    region.close();
    if (owner != null) {
      owner.close();
    }
  }

  @Override
  public String toString() {
    return "PinnedBuffer[" + size() + "] for " + region.backend.name;
  }
}
