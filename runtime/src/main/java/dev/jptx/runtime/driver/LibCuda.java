package dev.jptx.runtime.driver;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;

/**
 * The CUDA driver API as {@code cuda.h} declares it, through JNA's direct mapping. A {@code long}
 * is a handle, an address or a {@code size_t}; an array of one is a result. Where the header maps a
 * name to {@code _v2}, the bare symbol is an older ABI.
 */
final class LibCuda {
  static final int SUCCESS = 0;
  static final int ERROR_OUT_OF_MEMORY = 2;
  static final int ERROR_NO_DEVICE = 100;
  static final int ERROR_NO_BINARY_FOR_GPU = 209;
  static final int ERROR_INVALID_IMAGE = 200;
  static final int ERROR_INVALID_PTX = 218;
  static final int ERROR_JIT_COMPILER_NOT_FOUND = 221;
  static final int ERROR_UNSUPPORTED_PTX_VERSION = 222;
  static final int ERROR_JIT_COMPILATION_DISABLED = 223;
  static final int ERROR_NOT_FOUND = 500;
  static final int ERROR_NOT_READY = 600;
  static final int ERROR_ILLEGAL_ADDRESS = 700;
  static final int ERROR_LAUNCH_TIMEOUT = 702;
  static final int ERROR_ASSERT = 710;
  static final int ERROR_HARDWARE_STACK_ERROR = 714;
  static final int ERROR_LAUNCH_FAILED = 719;
  static final int ERROR_MPS_CLIENT_TERMINATED = 810;
  static final int ERROR_EXTERNAL_DEVICE = 911;

  static final int DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
  static final int DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;
  static final int DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16;
  static final int DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;
  static final int DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR = 39;
  static final int STREAM_NON_BLOCKING = 1;
  static final int STREAM_CAPTURE_MODE_RELAXED = 2;
  static final int EVENT_DEFAULT = 0;
  static final int EVENT_DISABLE_TIMING = 2;
  static final int FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0;
  static final int FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1;
  static final int FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8;
  static final int TENSOR_MAP_INTERLEAVE_NONE = 0;
  static final int TENSOR_MAP_SWIZZLE_NONE = 0;
  static final int TENSOR_MAP_SWIZZLE_32B = 1;
  static final int TENSOR_MAP_SWIZZLE_64B = 2;
  static final int TENSOR_MAP_SWIZZLE_128B = 3;
  static final int TENSOR_MAP_L2_PROMOTION_L2_128B = 2;
  static final int TENSOR_MAP_FLOAT_OOB_FILL_NONE = 0;
  static final int JIT_ERROR_LOG_BUFFER = 5;
  static final int JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;
  static final int JIT_GENERATE_LINE_INFO = 13;
  static final long LAUNCH_PARAM_END = 0;
  static final long LAUNCH_PARAM_BUFFER_POINTER = 1;
  static final long LAUNCH_PARAM_BUFFER_SIZE = 2;

  private static boolean bound;

  private LibCuda() {}

  /** Binds the methods below, or throws a {@link LinkageError}. */
  static synchronized void bind() {
    if (!bound) {
      Native.register(
          LibCuda.class,
          NativeLibrary.getInstance(Platform.isWindows() ? "nvcuda" : "libcuda.so.1"));
      bound = true;
    }
  }

  static native int cuInit(int flags);

  static native int cuGetErrorName(int error, long[] text);

  static native int cuGetErrorString(int error, long[] text);

  static native int cuDeviceGetCount(int[] count);

  static native int cuDeviceGet(int[] device, int ordinal);

  static native int cuDeviceGetName(byte[] name, int length, int device);

  static native int cuDeviceGetAttribute(int[] value, int attribute, int device);

  static native int cuDevicePrimaryCtxRetain(long[] context, int device);

  static native int cuDevicePrimaryCtxRelease_v2(int device);

  static native int cuCtxSetCurrent(long context);

  static native int cuDeviceTotalMem_v2(long[] bytes, int device);

  static native int cuStreamCreate(long[] stream, int flags);

  static native int cuStreamSynchronize(long stream);

  static native int cuStreamWaitEvent(long stream, long event, int flags);

  static native int cuStreamDestroy_v2(long stream);

  static native int cuStreamBeginCapture_v2(long stream, int mode);

  static native int cuStreamEndCapture(long stream, long[] graph);

  static native int cuGraphInstantiateWithFlags(long[] executable, long graph, long flags);

  static native int cuGraphDestroy(long graph);

  static native int cuGraphLaunch(long executable, long stream);

  static native int cuGraphExecDestroy(long executable);

  static native int cuEventCreate(long[] event, int flags);

  static native int cuEventRecord(long event, long stream);

  static native int cuEventQuery(long event);

  static native int cuEventSynchronize(long event);

  /** Its {@code _v2} came only with CUDA 12.8. */
  static native int cuEventElapsedTime(float[] milliseconds, long start, long end);

  static native int cuEventDestroy_v2(long event);

  static native int cuMemAlloc_v2(long[] address, long bytes);

  static native int cuMemFree_v2(long address);

  static native int cuMemHostAlloc(long[] host, long bytes, int flags);

  static native int cuMemFreeHost(long host);

  static native int cuMemHostRegister_v2(long host, long bytes, int flags);

  static native int cuMemHostUnregister(long host);

  static native int cuMemsetD8Async(long address, byte value, long count, long stream);

  static native int cuMemcpyHtoDAsync_v2(long device, long host, long bytes, long stream);

  static native int cuMemcpyDtoHAsync_v2(long host, long device, long bytes, long stream);

  static native int cuMemcpyDtoDAsync_v2(long target, long source, long bytes, long stream);

  static native int cuMemcpyPeerAsync(
      long target, long targetContext, long source, long sourceContext, long bytes, long stream);

  static native int cuTensorMapEncodeTiled(
      long tensorMap,
      int dataType,
      int rank,
      long address,
      long[] extents,
      long[] strides,
      int[] box,
      int[] elementStrides,
      int interleave,
      int swizzle,
      int l2Promotion,
      int outOfBoundsFill);

  static native int cuModuleLoadDataEx(
      long[] module, byte[] image, int optionCount, int[] options, long[] optionValues);

  static native int cuModuleGetFunction(long[] function, long module, byte[] name);

  static native int cuModuleUnload(long module);

  static native int cuFuncGetAttribute(int[] value, int attribute, long function);

  static native int cuFuncSetAttribute(long function, int attribute, int value);

  /** JNA's overhead grows with each argument, and {@code cuLaunchKernel} has eleven. */
  static native int cuLaunchKernelEx(long config, long function, long kernelParams, long extra);
}
