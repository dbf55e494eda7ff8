package dev.jptx;

import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** A driver's allocations, each freed once: when closed, when forgotten, or with the device. */
final class DriverHeap {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final int LARGEST_COPY = 1 << 20;
  private static final long MOST_HEAP_GROWTH = Runtime.getRuntime().maxMemory() / 4;

  private final Backend backend;
  private final Driver driver;
  private final Map<Allocation, Tenure> live = new HashMap<>();
  private ByteBuffer staging = ByteBuffer.allocateDirect(0);

  /** Bytes allocated, less those freed, since the last search for forgotten arrays. */
  private long growth;

  private record Tenure(WeakReference<Region> owner, Cleaner.Cleanable cleanable) {}

  DriverHeap(Backend backend, Driver driver) {
    this.backend = backend;
    this.driver = driver;
  }

  static long address(Region region) {
    return ((Allocation) region.memory).address(region.offset);
  }

  /** Saves a region's bytes on the host, and gives the means to put them back. */
  static Runnable checkpoint(Region region) {
    return ((Allocation) region.memory).checkpoint(region.offset, region.length);
  }

  Region allocate(Element element, long length) {
    if (length == 0) { // CUDA refuses a size of zero.
      return new Region(backend, new Allocation(element, 0, 0));
    }
    Allocation allocation = new Allocation(element, length, reserve(length * element.size()));
    Region owner = new Region(backend, allocation);
    live.put(
        allocation, new Tenure(new WeakReference<>(owner), CLEANER.register(owner, allocation)));
    return owner;
  }

  private long reserve(long bytes) {
    if (growth > MOST_HEAP_GROWTH && driver.usesJavaHeap()) {
      freeForgotten();
    }
    OptionalLong address = driver.allocate(bytes);
    if (address.isEmpty()) {
      freeForgotten();
      address = driver.allocate(bytes);
    }
    if (address.isEmpty()) {
      long held = live.keySet().stream().mapToLong(Allocation::bytes).sum();
      throw new DeviceException(
          ("%s is out of memory: %s bytes do not fit beside the %s that its arrays hold; close"
                  + " arrays that are no longer needed, or work in smaller pieces")
              .formatted(backend.name, bytes, held));
    }
    growth += bytes;
    return address.getAsLong();
  }

  /** The cleaner alone comes too late: it waits for a collection, and a full GPU starts none. */
  private void freeForgotten() {
    System.gc();
    for (Map.Entry<Allocation, Tenure> entry : Map.copyOf(live).entrySet()) {
      if (entry.getValue().owner().refersTo(null)) {
        entry.getKey().free();
      }
    }
    growth = 0;
  }

  void freeAll() {
    for (Allocation allocation : List.copyOf(live.keySet())) {
      allocation.free();
    }
  }

  private ByteBuffer staging(int bytes) {
    if (staging.capacity() < bytes) {
      int capacity = Math.min(LARGEST_COPY, 2 * bytes);
      staging = ByteBuffer.allocateDirect(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }
    return staging.clear().limit(bytes);
  }

  private final class Allocation extends Memory implements Runnable {
    private final long base;

    Allocation(Element element, long length, long base) {
      super(element, length);
      this.base = base;
    }

    long bytes() {
      return length * element.size();
    }

    long address(long index) {
      return base + index * element.size();
    }

    @Override
    void read(long index, Object array) {
      for (int done = 0, run; (run = nextRun(array, done)) > 0; done += run) {
        ByteBuffer bytes = staging(run * element.size());
        driver.read(address(index + done), bytes);
        element.unpack(bytes, array, done, run);
      }
    }

    @Override
    void write(long index, Object array) {
      for (int done = 0, run; (run = nextRun(array, done)) > 0; done += run) {
        ByteBuffer bytes = staging(run * element.size());
        element.pack(array, done, run, bytes);
        driver.write(address(index + done), bytes);
      }
    }

    Runnable checkpoint(long index, long count) {
      Memory raw = new Allocation(Primitive.BYTE, count * element.size(), address(index));
      Map<Long, byte[]> pieces = new HashMap<>();
      for (long at = 0; at < raw.length; at += LARGEST_COPY) {
        pieces.put(at, new byte[(int) Math.min(LARGEST_COPY, raw.length - at)]);
      }
      pieces.forEach(raw::read);
      return () -> pieces.forEach(raw::write);
    }

    private int nextRun(Object array, int done) {
      return Math.min(Array.getLength(array) - done, LARGEST_COPY / element.size());
    }

    @Override
    void free() {
      Tenure tenure = live.remove(this);
      if (tenure != null) {
        tenure.cleanable().clean();
        growth = Math.max(0, growth - bytes());
        driver.free(base);
      }
    }

    /** The cleaner's action. */
    @Override
    public void run() {
      synchronized (backend) {
        free();
      }
    }
  }
}
