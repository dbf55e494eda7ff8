package dev.jptx.runtime.driver;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.jptx.DeviceException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.LongToIntFunction;
import java.util.function.ToIntFunction;

/**
 * A GPU's primary context, and the streams, events, modules and host memory made in it. All but
 * modules last until it is closed, and are reused meanwhile, so a late use of one never meets a
 * dead handle.
 */
final class Context {
  // These are newer than CUDA 12.0, and LibCuda holds only what that release's cuda.h declares.
  private static final int ERROR_CONTAINED = 226;
  private static final int ERROR_TENSOR_MEMORY_LEAK = 721;

  final long handle;
  private final int device;
  private final Deque<Long> streams = new ConcurrentLinkedDeque<>();
  private final Set<Made> made = Collections.synchronizedSet(new LinkedHashSet<>());

  /** No record, since linking a record's {@code hashCode} would slow the opening of a GPU. */
  static final class Made {
    final long handle;
    private final LongToIntFunction destroy;

    private Made(long handle, LongToIntFunction destroy) {
      this.handle = handle;
      this.destroy = destroy;
    }
  }

  Context(int device) {
    long[] primary = {0};
    check("cuDevicePrimaryCtxRetain", LibCuda.cuDevicePrimaryCtxRetain(primary, device));
    this.device = device;
    this.handle = primary[0];
  }

  /**
   * Precedes every call. A context is current for one OS thread, which other libraries share, and
   * which a virtual thread may leave wherever it can block.
   */
  void enter() {
    checkUnlessCrashed("cuCtxSetCurrent", LibCuda.cuCtxSetCurrent(handle));
  }

  /** A stream that is not ordered with the default one. */
  long newStream() {
    long stream =
        make(
            "cuStreamCreate",
            out -> LibCuda.cuStreamCreate(out, LibCuda.STREAM_NON_BLOCKING),
            LibCuda::cuStreamDestroy_v2);
    streams.add(stream);
    return stream;
  }

  long newEvent(int flags) {
    return make(
        "cuEventCreate", out -> LibCuda.cuEventCreate(out, flags), LibCuda::cuEventDestroy_v2);
  }

  ByteBuffer newPinned(int bytes) {
    long address =
        make(
            "cuMemHostAlloc", out -> LibCuda.cuMemHostAlloc(out, bytes, 0), LibCuda::cuMemFreeHost);
    return new Pointer(address).getByteBuffer(0, bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private long make(String call, ToIntFunction<long[]> create, LongToIntFunction destroy) {
    long[] out = {0};
    enter();
    check(call, create.applyAsInt(out));
    own(out[0], destroy);
    return out[0];
  }

  Made own(long handle, LongToIntFunction destroy) {
    Made thing = new Made(handle, destroy);
    made.add(thing);
    return thing;
  }

  void destroy(Made thing) {
    if (made.remove(thing)) {
      quietly(thing.destroy, thing.handle);
    }
  }

  /** For cleaning up, where a failure has no remedy and must not stop the rest. */
  void quietly(LongToIntFunction call, long argument) {
    LibCuda.cuCtxSetCurrent(handle);
    int unused = call.applyAsInt(argument);
  }

  /** Waits for every stream, so that anything can be freed. */
  void quiesce() {
    quietly(LibCuda::cuStreamSynchronize, CudaStream.DEFAULT);
    streams.forEach(stream -> quietly(LibCuda::cuStreamSynchronize, stream));
  }

  void close() {
    List<Made> newestFirst = new ArrayList<>(made);
    Collections.reverse(newestFirst);
    newestFirst.forEach(this::destroy);
    checkUnlessCrashed("cuDevicePrimaryCtxRelease", LibCuda.cuDevicePrimaryCtxRelease_v2(device));
  }

  static long addressOf(ByteBuffer direct) {
    return Pointer.nativeValue(Native.getDirectBufferPointer(direct));
  }

  static void check(String call, int result) {
    if (result != LibCuda.SUCCESS) {
      throw new DeviceException(call + " failed: " + describe(result));
    }
  }

  /**
   * For calls that must not report a kernel's crash. The error is sticky, so the next wait finds
   * it.
   */
  static void checkUnlessCrashed(String call, int result) {
    if (!isCrash(result)) {
      check(call, result);
    }
  }

  static boolean isCrash(int result) {
    return result == LibCuda.ERROR_ILLEGAL_ADDRESS
        || result == LibCuda.ERROR_LAUNCH_TIMEOUT
        || result == LibCuda.ERROR_ASSERT
        || result == ERROR_CONTAINED
        || result == ERROR_TENSOR_MEMORY_LEAK
        || result == LibCuda.ERROR_MPS_CLIENT_TERMINATED
        || result == LibCuda.ERROR_EXTERNAL_DEVICE
        || (result >= LibCuda.ERROR_HARDWARE_STACK_ERROR && result <= LibCuda.ERROR_LAUNCH_FAILED);
  }

  static String describe(int result) {
    long[] name = {0};
    long[] text = {0};
    if (LibCuda.cuGetErrorName(result, name) != LibCuda.SUCCESS
        || LibCuda.cuGetErrorString(result, text) != LibCuda.SUCCESS) {
      return "CUDA error " + result;
    }
    return "%s (%s)%s"
        .formatted(
            new Pointer(name[0]).getString(0), new Pointer(text[0]).getString(0), remedy(result));
  }

  private static String remedy(int result) {
    return switch (result) {
      case LibCuda.ERROR_OUT_OF_MEMORY ->
          "; close the arrays, buffers and streams that are no longer needed, and call"
              + " Device.trim()";
      case LibCuda.ERROR_UNSUPPORTED_PTX_VERSION ->
          "; the NVIDIA driver is too old, so update the driver";
      case LibCuda.ERROR_JIT_COMPILER_NOT_FOUND ->
          "; install the driver's PTX compiler, libnvidia-ptxjitcompiler, or mount it in the"
              + " container";
      case LibCuda.ERROR_JIT_COMPILATION_DISABLED ->
          "; unset CUDA_DISABLE_PTX_JIT and CUDA_DISABLE_JIT";
      default -> isCrash(result) ? "; the GPU works again only in a new process" : "";
    };
  }
}
