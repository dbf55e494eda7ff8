package dev.jptx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * A GPU, in its primary context and on the default stream. A context is current for one OS thread,
 * and other libraries may change it, so every method sets it first.
 */
final class CudaDriver implements Driver {
  private static final long DEFAULT_STREAM = 0;
  private static final int LOG_BYTES = 16 << 10;

  private final int device;
  private final int capability;
  private final String name;
  private final long context;
  private final List<Long> modules = new ArrayList<>();

  static Driver open(int ordinal) {
    try {
      LibCuda.bind();
    } catch (LinkageError e) {
      throw new DeviceException(
          ("the NVIDIA driver's library cannot be loaded (%s); install the driver, and in a"
                  + " container pass the GPU through")
              .formatted(String.valueOf(e.getMessage()).lines().limit(2).collect(joining(" "))),
          e);
    }
    int[] count = {0};
    int result = LibCuda.cuInit(0);
    if (result == LibCuda.SUCCESS) {
      check("cuDeviceGetCount", LibCuda.cuDeviceGetCount(count));
    } else if (result != LibCuda.ERROR_NO_DEVICE) {
      throw new DeviceException(
          "the NVIDIA driver did not start: %s; check its installation with nvidia-smi"
              .formatted(describe(result)));
    }
    if (ordinal >= count[0]) {
      throw new DeviceException(
          "there is no GPU %s: the NVIDIA driver sees %s; check nvidia-smi and CUDA_VISIBLE_DEVICES"
              .formatted(ordinal, count[0]));
    }
    return new CudaDriver(ordinal);
  }

  private CudaDriver(int ordinal) {
    int[] handle = {0};
    check("cuDeviceGet", LibCuda.cuDeviceGet(handle, ordinal));
    device = handle[0];
    capability =
        10 * attribute(LibCuda.DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
            + attribute(LibCuda.DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    byte[] model = new byte[256];
    check("cuDeviceGetName", LibCuda.cuDeviceGetName(model, model.length, device));
    name = "cuda:%s (%s, sm_%s)".formatted(ordinal, Native.toString(model), capability);
    long[] primary = {0};
    check("cuDevicePrimaryCtxRetain", LibCuda.cuDevicePrimaryCtxRetain(primary, device));
    context = primary[0];
  }

  private int attribute(int attribute) {
    int[] value = {0};
    check("cuDeviceGetAttribute", LibCuda.cuDeviceGetAttribute(value, attribute, device));
    return value[0];
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int capability() {
    return capability;
  }

  @Override
  public OptionalLong allocate(long bytes) {
    enter();
    long[] address = {0};
    int result = LibCuda.cuMemAlloc_v2(address, bytes);
    if (result == LibCuda.ERROR_OUT_OF_MEMORY) {
      return OptionalLong.empty();
    }
    check("cuMemAlloc", result);
    result = LibCuda.cuMemsetD8_v2(address[0], (byte) 0, bytes);
    if (result != LibCuda.SUCCESS) {
      free(address[0]);
    }
    check("cuMemsetD8", result);
    return OptionalLong.of(address[0]);
  }

  @Override
  public boolean usesJavaHeap() {
    return false;
  }

  @Override
  public void free(long address) {
    enter();
    checkUnlessCrashed("cuStreamSynchronize", LibCuda.cuStreamSynchronize(DEFAULT_STREAM));
    checkUnlessCrashed("cuMemFree", LibCuda.cuMemFree_v2(address));
  }

  @Override
  public void write(long address, ByteBuffer source) {
    enter();
    Pointer host = Native.getDirectBufferPointer(source);
    check("cuMemcpyHtoD", LibCuda.cuMemcpyHtoD_v2(address, host, source.limit()));
  }

  @Override
  public void read(long address, ByteBuffer target) {
    enter();
    Pointer host = Native.getDirectBufferPointer(target);
    check("cuMemcpyDtoH", LibCuda.cuMemcpyDtoH_v2(host, address, target.limit()));
  }

  @Override
  public Code load(String ptx) {
    enter();
    try (com.sun.jna.Memory log = new com.sun.jna.Memory(LOG_BYTES + 1)) {
      log.clear();
      long[] module = {0};
      int[] options = {LibCuda.JIT_ERROR_LOG_BUFFER, LibCuda.JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
      long[] values = {Pointer.nativeValue(log), LOG_BYTES};
      int result =
          LibCuda.cuModuleLoadDataEx(
              module, Native.toByteArray(ptx, UTF_8), options.length, options, values);
      if (result != LibCuda.SUCCESS) {
        throw loadFailure(result, log.getString(0).strip());
      }
      modules.add(module[0]);
      return entry -> function(module[0], entry);
    }
  }

  private RuntimeException loadFailure(int result, String log) {
    String problem = name + " refused the PTX: " + describe(result) + "\n" + log;
    return switch (result) {
      case LibCuda.ERROR_INVALID_PTX,
          LibCuda.ERROR_INVALID_IMAGE,
          LibCuda.ERROR_NO_BINARY_FOR_GPU ->
          new IllegalArgumentException(problem);
      case LibCuda.ERROR_UNSUPPORTED_PTX_VERSION ->
          new DeviceException(problem + "\nThe NVIDIA driver is too old for it; update the driver");
      default -> new DeviceException(problem);
    };
  }

  private Entry function(long module, String entry) {
    enter();
    long[] function = {0};
    int result = LibCuda.cuModuleGetFunction(function, module, Native.toByteArray(entry, UTF_8));
    if (result == LibCuda.ERROR_NOT_FOUND) {
      throw new IllegalArgumentException("the PTX has no entry named " + entry);
    }
    check("cuModuleGetFunction", result);
    int[] mostThreads = {0};
    check(
        "cuFuncGetAttribute",
        LibCuda.cuFuncGetAttribute(
            mostThreads, LibCuda.FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function[0]));
    return new Function(entry, function[0], mostThreads[0]);
  }

  @Override
  public void synchronize() throws Crash {
    enter();
    int result = LibCuda.cuStreamSynchronize(DEFAULT_STREAM);
    if (isCrash(result)) {
      throw new Crash("it, or a launch queued before it, crashed the GPU: " + describe(result));
    }
    check("cuStreamSynchronize", result);
  }

  @Override
  public void close() {
    try {
      enter();
      for (long module : modules) {
        checkUnlessCrashed("cuModuleUnload", LibCuda.cuModuleUnload(module));
      }
    } finally {
      checkUnlessCrashed("cuDevicePrimaryCtxRelease", LibCuda.cuDevicePrimaryCtxRelease_v2(device));
    }
  }

  private void enter() {
    checkUnlessCrashed("cuCtxSetCurrent", LibCuda.cuCtxSetCurrent(context));
  }

  private static void check(String call, int result) {
    if (result != LibCuda.SUCCESS) {
      throw new DeviceException(call + " failed: " + describe(result));
    }
  }

  /**
   * For calls that must not report a kernel's crash. It sticks, so the next wait still finds it.
   */
  private static void checkUnlessCrashed(String call, int result) {
    if (!isCrash(result)) {
      check(call, result);
    }
  }

  private static boolean isCrash(int result) {
    return result == LibCuda.ERROR_ILLEGAL_ADDRESS
        || result == LibCuda.ERROR_LAUNCH_TIMEOUT
        || result == LibCuda.ERROR_ASSERT
        || (result >= LibCuda.ERROR_HARDWARE_STACK_ERROR && result <= LibCuda.ERROR_LAUNCH_FAILED);
  }

  private static String describe(int result) {
    long[] name = {0};
    long[] text = {0};
    if (LibCuda.cuGetErrorName(result, name) != LibCuda.SUCCESS
        || LibCuda.cuGetErrorString(result, text) != LibCuda.SUCCESS) {
      return "CUDA error " + result;
    }
    return "%s (%s)%s"
        .formatted(
            new Pointer(name[0]).getString(0),
            new Pointer(text[0]).getString(0),
            isCrash(result) ? "; the GPU works again only in a new process" : "");
  }

  private final class Function implements Entry {
    /** After five slots of launch options, and the size that one of them points to. */
    private static final int PARAMETERS = 6 * Long.BYTES;

    private final String entry;
    private final long handle;
    private final int mostThreads;
    private ByteBuffer extra = ByteBuffer.allocate(0);

    /** Zero for a kernel without parameters. */
    private long extraAddress;

    private int allowedShared;

    Function(String entry, long handle, int mostThreads) {
      this.entry = entry;
      this.handle = handle;
      this.mostThreads = mostThreads;
    }

    @Override
    public void launch(Shape shape, ByteBuffer parameters) {
      if (shape.threadsPerBlock() > mostThreads) {
        throw new IllegalArgumentException(
            "%s allows at most %s threads in a block on %s, not %s; use a smaller block"
                .formatted(entry, mostThreads, name, shape.threadsPerBlock()));
      }
      int size = parameters.limit();
      if (size > 0) {
        if (extraAddress == 0) {
          layOutExtra(size);
        }
        extra.put(PARAMETERS, parameters, 0, size);
      }
      enter();
      if (shape.sharedBytes > allowedShared) {
        allowShared(shape.sharedBytes);
      }
      checkUnlessCrashed(
          "cuLaunchKernel",
          LibCuda.cuLaunchKernel(
              handle,
              shape.gridX,
              shape.gridY,
              shape.gridZ,
              shape.blockX,
              shape.blockY,
              shape.blockZ,
              shape.sharedBytes,
              DEFAULT_STREAM,
              0,
              extraAddress));
    }

    private void allowShared(int bytes) {
      int[] fixed = {0};
      check(
          "cuFuncGetAttribute",
          LibCuda.cuFuncGetAttribute(fixed, LibCuda.FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, handle));
      SharedMemory.requireRoom(
          entry,
          fixed[0],
          bytes,
          attribute(LibCuda.DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
          name);
      check(
          "cuFuncSetAttribute",
          LibCuda.cuFuncSetAttribute(
              handle, LibCuda.FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes));
      allowedShared = bytes;
    }

    private void layOutExtra(int size) {
      extra = ByteBuffer.allocateDirect(PARAMETERS + size).order(ByteOrder.nativeOrder());
      extraAddress = Pointer.nativeValue(Native.getDirectBufferPointer(extra));
      extra.putLong(LibCuda.LAUNCH_PARAM_BUFFER_POINTER).putLong(extraAddress + PARAMETERS);
      extra.putLong(LibCuda.LAUNCH_PARAM_BUFFER_SIZE).putLong(extraAddress + 5 * Long.BYTES);
      extra.putLong(LibCuda.LAUNCH_PARAM_END).putLong(size);
    }
  }
}
