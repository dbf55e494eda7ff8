package dev.jptx.runtime.range;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.cpu.CpuBackend;
import dev.jptx.runtime.device.ApiAccess;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Command;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.jvm.JvmBackend;
import dev.jptx.runtime.launch.LinkedKernel;
import dev.jptx.spi.RangeStub;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.WeakHashMap;

/** The stream that a range runs on, with the kernels of the chains that have run there. */
public final class RangeTarget {
  final WorkQueue queue;
  final Backend backend;
  private final Object stream;

  /**
   * A handle holds references to its chain's classes, which a long-lived stream must not keep for
   * ever.
   */
  private final Map<RangeStub, SoftReference<LinkedKernel>> kernels = new WeakHashMap<>();

  public RangeTarget(Object stream, WorkQueue queue) {
    this.stream = stream;
    this.queue = queue;
    this.backend = queue.backend;
  }

  synchronized LinkedKernel kernel(RangeStub stub) {
    SoftReference<LinkedKernel> known = kernels.get(stub);
    LinkedKernel kernel = known == null ? null : known.get();
    if (kernel == null) {
      kernel = new LinkedKernel(stream, queue, stub);
      kernels.put(stub, new SoftReference<>(kernel));
    }
    return kernel;
  }

  boolean isCpu() {
    return backend instanceof JvmBackend
        || (backend instanceof CpuBackend cpu && !cpu.isProfiling());
  }

  DeviceArray<?> uninitializedLongs(long length) {
    return ApiAccess.api().array(backend.reserve(Primitive.LONG, length));
  }

  /** The stream zeroes them, since a zeroed allocation would wait. */
  DeviceArray<?> zeroedLongs(long length) {
    DeviceArray<?> longs = uninitializedLongs(length);
    try {
      backend.run(() -> queue.enqueue(new Command.Reset(ApiAccess.api().region(longs), true)));
      return longs;
    } catch (RuntimeException e) {
      longs.close();
      throw e;
    }
  }
}
