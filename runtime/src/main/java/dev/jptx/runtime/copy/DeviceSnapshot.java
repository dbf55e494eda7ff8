package dev.jptx.runtime.copy;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.DeviceException;
import dev.jptx.Grid;
import dev.jptx.runtime.compiled.ChangeMask;
import dev.jptx.runtime.compiled.DriverBackend;
import dev.jptx.runtime.compiled.DriverQueue;
import dev.jptx.runtime.compiled.LoadedEntry;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.ParallelCopy;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.element.ChangedRuns;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.metadata.IdCoverage;
import dev.jptx.runtime.metadata.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A second copy of primitives on a GPU, which compares the two after the kernel. Its memory is many
 * times as fast as the bus, and the host then needs only a bit for each element.
 */
final class DeviceSnapshot {
  private static final int BLOCK = 256;

  private final DriverBackend backend;
  private final Primitive element;
  private final Region current;

  /** The snapshot, and then the mask. */
  private final Region allocation;

  private DeviceSnapshot(Region current, Primitive element, Region allocation) {
    this.backend = (DriverBackend) current.backend;
    this.element = element;
    this.current = current;
    this.allocation = allocation;
  }

  /** So many elements fill the mask's last word. */
  static long padded(int length) {
    return (length + Long.SIZE - 1L) & -Long.SIZE;
  }

  /** For an allocation of a {@link #padded} length. Null if the GPU has no room. */
  static @Nullable DeviceSnapshot reserve(Region current, Primitive element) {
    long words = current.bytes() / Long.BYTES + current.length / Long.SIZE;
    try {
      // Loaded now, because a failure after the kernel would lose its results.
      ((DriverBackend) current.backend).changeMask.entry(element);
      return new DeviceSnapshot(current, element, current.backend.reserve(Primitive.LONG, words));
    } catch (DeviceException full) {
      return null;
    }
  }

  void take(WorkQueue queue) {
    queue.copy(current, allocation, on -> on.transfer(current, allocation));
  }

  /** Queues the making of the mask. A crash of the GPU is still blamed on the user's kernel. */
  void compare(DriverQueue queue, String kernel) {
    LoadedEntry program =
        new LoadedEntry(
            backend.changeMask.entry(element), kernel, List.of(), null, IdCoverage.AS_LAUNCHED);
    long threads = current.length / ChangeMask.ELEMENTS_PER_THREAD;
    Shape shape = new Shape();
    api().resolve(Grid.covering(threads).blockSize(BLOCK), kernel, null, shape);
    queue.copy(
        current,
        allocation,
        any -> {
          ChangeMask.pack(
              queue,
              allocation.address(),
              current.address(),
              allocation.address() + current.bytes(),
              (int) threads);
          queue.launch(program, shape, new Arguments(0));
        });
  }

  /** Stores the changed elements in the Java array, which has that length. */
  void copyOut(Object array, int length) {
    ParallelCopy.run(
        (int) (current.length / Long.SIZE),
        Long.SIZE * element.size(),
        (word, words) -> copyOut(array, length, word, words));
  }

  private void copyOut(Object array, int length, int word, int words) {
    long[] mask = new long[words];
    allocation.memory.read(current.bytes() / Long.BYTES + word, mask);
    int first = 0;
    int end = words;
    while (first < end && mask[first] == 0) {
      first++;
    }
    while (first < end && mask[end - 1] == 0) {
      end--;
    }
    if (first == end) {
      return;
    }
    int size = element.size();
    int base = word * Long.SIZE;
    int start = base + first * Long.SIZE;
    long count = Math.min(length, base + (long) end * Long.SIZE) - start;
    backend.driver.read(
        current.address() + (long) start * size,
        count * size,
        size,
        (piece, at) -> {
          int index = start + (int) (at / size);
          ChangedRuns.inMask(
              mask, index - base, piece.limit() / size, element.unpacker(piece, array, index));
        });
  }

  void close() {
    allocation.close();
  }
}
