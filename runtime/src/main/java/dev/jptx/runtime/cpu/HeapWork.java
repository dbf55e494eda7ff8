package dev.jptx.runtime.cpu;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.device.Command;
import dev.jptx.runtime.device.RangeAccess;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.spi.LaunchTarget;
import java.util.List;
import java.util.Objects;

/** Lets plain Java work on the CPU device's arrays, in a stream's order, as a kernel would. */
public final class HeapWork {
  private final WorkQueue queue;

  public HeapWork(LaunchTarget stream) {
    queue = api().queue(stream);
  }

  /** Whether this is the CPU device, and takes no profile. */
  public boolean isAvailable() {
    return queue.backend instanceof CpuBackend cpu && !cpu.isProfiling();
  }

  /** Whether {@link #run} can take these arrays. */
  public boolean accepts(DeviceArray<?>... arrays) {
    for (DeviceArray<?> array : arrays) {
      Region region = api().region(array);
      if (!(region.memory instanceof CpuMemory) || region.isView()) {
        return false;
      }
    }
    return isAvailable();
  }

  /** For work whose result goes to the host: throws the fault that a read of the array would. */
  public void requireSound(DeviceArray<?> array) {
    queue.backend.run(api().region(array)::requireSound);
  }

  /** Runs the code, in which {@link #elements} works for these arrays. */
  public void run(List<DeviceArray<?>> read, List<DeviceArray<?>> written, Runnable code) {
    queue.backend.run(() -> queue.enqueue(new JavaCommand(read, written, code)));
  }

  private record JavaCommand(List<DeviceArray<?>> read, List<DeviceArray<?>> written, Runnable code)
      implements Command {
    @Override
    public void declare(Accesses accesses) {
      read.forEach(array -> access(accesses, array, RangeAccess.Mode.READ));
      written.forEach(array -> access(accesses, array, RangeAccess.Mode.READ_WRITE));
    }

    private static void access(Accesses accesses, DeviceArray<?> array, RangeAccess.Mode mode) {
      accesses.access(api().region(array), mode, "an algorithm", "an array");
    }

    @Override
    public void run(WorkQueue queue) {
      queue.current().accepted = true; // Even if the code throws, it may have written.
      CpuBackend.runInJava(queue, code);
    }
  }

  /** The Java array that holds the elements, from {@link #offset} on. */
  public static Object elements(DeviceArray<?> array) {
    Region region = api().region(array);
    return region.length == 0
        ? region.memory.element.newArray(0)
        : Objects.requireNonNull(region.memory.flat);
  }

  public static int offset(DeviceArray<?> array) {
    Region region = api().region(array);
    return region.length == 0 ? 0 : (int) region.offset;
  }
}
