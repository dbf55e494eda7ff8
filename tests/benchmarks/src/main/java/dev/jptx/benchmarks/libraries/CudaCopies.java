package dev.jptx.benchmarks.libraries;

import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.DeviceException;
import dev.jptx.IntArray;

/** The driver's own {@code cuMemcpy}, between memory that only it uses. For one thread. */
final class CudaCopies implements AutoCloseable {
  /** As {@code cuda.h} declares it. */
  interface Api extends Library {
    int cuCtxSetCurrent(long context);

    int cuMemHostAlloc(PointerByReference host, long bytes, int flags);

    int cuMemFreeHost(Pointer host);

    int cuMemcpyHtoD_v2(long device, Pointer host, long bytes);

    int cuMemcpyDtoH_v2(Pointer host, long device, long bytes);

    int cuMemsetD8Async(long device, byte value, long bytes, long stream);
  }

  private static final Api API = Native.load("libcuda.so.1", Api.class);

  final Pointer pinned;
  final Memory pageable;
  private final int bytes;
  private final ByteArray array;

  CudaCopies(Device gpu, int bytes) {
    this.bytes = bytes;
    array = gpu.bytes(bytes);
    pageable = new Memory(bytes);
    pageable.clear(); // Untouched pages would all be one page.
    makeCurrent(gpu);
    PointerByReference host = new PointerByReference();
    check("cuMemHostAlloc", API.cuMemHostAlloc(host, bytes, 0));
    pinned = host.getValue();
  }

  /** Points this thread's calls to the driver, and to CUDA's libraries, at this GPU. */
  static void makeCurrent(Device gpu) {
    check("cuCtxSetCurrent", API.cuCtxSetCurrent(gpu.context()));
  }

  /** Queues a memset on the default stream. */
  static void queueClearing(Device gpu, IntArray array) {
    makeCurrent(gpu);
    check(
        "cuMemsetD8Async",
        API.cuMemsetD8Async(
            array.address(),
            (byte) 0,
            array.length() * Integer.BYTES,
            gpu.defaultStream().handle()));
  }

  Runnable upload(Pointer host) {
    return () -> check("cuMemcpyHtoD", API.cuMemcpyHtoD_v2(array.address(), host, bytes));
  }

  Runnable download(Pointer host) {
    return () -> check("cuMemcpyDtoH", API.cuMemcpyDtoH_v2(host, array.address(), bytes));
  }

  private static void check(String call, int result) {
    if (result != 0) {
      throw new DeviceException(call + " failed with CUDA error " + result);
    }
  }

  @Override
  public void close() {
    array.close();
    pageable.close();
    check("cuMemFreeHost", API.cuMemFreeHost(pinned));
  }
}
