package dev.jptx;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;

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
  static final int ERROR_UNSUPPORTED_PTX_VERSION = 222;
  static final int ERROR_NOT_FOUND = 500;
  static final int ERROR_ILLEGAL_ADDRESS = 700;
  static final int ERROR_LAUNCH_TIMEOUT = 702;
  static final int ERROR_ASSERT = 710;
  static final int ERROR_HARDWARE_STACK_ERROR = 714;
  static final int ERROR_LAUNCH_FAILED = 719;

  static final int DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
  static final int DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;
  static final int FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0;
  static final int FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1;
  static final int FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8;
  static final int DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;
  static final int JIT_ERROR_LOG_BUFFER = 5;
  static final int JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;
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

  static native int cuStreamSynchronize(long stream);

  static native int cuMemAlloc_v2(long[] address, long bytes);

  static native int cuMemFree_v2(long address);

  static native int cuMemsetD8_v2(long address, byte value, long count);

  static native int cuMemcpyHtoD_v2(long device, Pointer host, long bytes);

  static native int cuMemcpyDtoH_v2(Pointer host, long device, long bytes);

  static native int cuModuleLoadDataEx(
      long[] module, byte[] image, int optionCount, int[] options, long[] optionValues);

  static native int cuModuleGetFunction(long[] function, long module, byte[] name);

  static native int cuModuleUnload(long module);

  static native int cuFuncGetAttribute(int[] value, int attribute, long function);

  static native int cuFuncSetAttribute(long function, int attribute, int value);

  static native int cuLaunchKernel(
      long function,
      int gridX,
      int gridY,
      int gridZ,
      int blockX,
      int blockY,
      int blockZ,
      int sharedBytes,
      long stream,
      long kernelParams,
      long extra);
}
