package dev.jptx;

import dev.jptx.spi.KernelStub;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a device, and the rules of order, faults and lifetime that all devices share.
 *
 * <p>Its monitor guards everything that belongs to the device: regions, memory, loaded kernels and
 * the driver. So a check that something is open holds until the use that follows it.
 */
abstract class Backend {
  private static final long LARGEST_ARRAY_BYTES = 1L << 40;

  final String name;
  final Layouts layouts = new Layouts();
  private final Map<List<Object>, LoadedKernel> kernels = new HashMap<>();
  private final Map<LoadedKernel, Integer> staticShared = new HashMap<>();
  private @Nullable KernelException fault;
  private boolean closed;

  Backend(String name) {
    this.name = name;
  }

  /** Gives the owner of new, zeroed memory. */
  abstract Region newRegion(Element element, long length);

  abstract LoadedKernel load(KernelStub stub, KernelFiles files);

  abstract PtxModule loadPtx(String text);

  /** Waits for queued launches, and hands the fault of any to {@link #defer}. */
  abstract void await();

  /** Frees all that the device holds. */
  abstract void dispose();

  final synchronized Region allocate(Element element, long length) {
    requireOpen();
    if (length < 0 || length > LARGEST_ARRAY_BYTES / element.size()) {
      throw new IllegalArgumentException(
          "an array takes from 0 bytes to 1 TiB, so its length cannot be " + length);
    }
    return newRegion(element, length);
  }

  /** Loads a kernel once, however many launchers are made for it. */
  final synchronized LoadedKernel kernel(KernelStub stub) {
    requireOpen();
    List<Object> key = List.of(stub.getClass(), stub.resource());
    LoadedKernel kernel = kernels.get(key);
    if (kernel == null) {
      KernelFiles files = KernelFiles.read(stub);
      kernel = load(stub, files);
      staticShared.put(kernel, SharedMemory.staticBytes(files.ptx()));
      kernels.put(key, kernel);
    }
    return kernel;
  }

  final synchronized int staticSharedBytes(LoadedKernel kernel) {
    return staticShared.getOrDefault(kernel, 0);
  }

  /** Keeps a fault for the next wait. The first one stays, as it does in a GPU's status block. */
  final void defer(KernelException failure) {
    if (fault == null) {
      fault = failure;
    }
  }

  final synchronized void synchronize() {
    requireOpen();
    await();
    KernelException failure = fault;
    if (failure != null) {
      fault = null;
      failure.fillInStackTrace();
      throw failure;
    }
  }

  final synchronized void close() {
    if (closed) {
      return;
    }
    try {
      synchronize();
    } finally {
      closed = true;
      kernels.clear();
      dispose();
    }
  }

  final void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the device " + name + " is closed");
    }
  }

  /** Refuses an array that a launch on this device cannot use. */
  final void requireUsable(Region region, String kernel, String parameter) {
    if (region.backend != this) {
      throw new IllegalArgumentException(
          "%s: %s belongs to another device, %s; copy it through a Java array"
              .formatted(kernel, parameter, region.backend.name));
    }
    if (region.isClosed()) {
      throw new IllegalStateException(
          "%s: %s is closed, or is a slice of a closed array".formatted(kernel, parameter));
    }
  }
}
