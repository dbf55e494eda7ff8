package dev.jptx.runtime.driver;

import static dev.jptx.runtime.driver.Context.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Native;
import dev.jptx.DeviceException;
import dev.jptx.GpuInfo;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PTX that the driver has compiled for its GPU. */
final class CudaModule implements Driver.Code {
  private static final int LOG_BYTES = 16 << 10;

  private final Context context;
  private final GpuInfo gpu;
  private final long module;
  private final Context.Made made;

  /** Empty unless a parameter may be aligned to more than 16 bytes, as a tensor map is. */
  private final Map<String, PtxSignature> overaligned;

  CudaModule(Context context, GpuInfo gpu, String ptx) {
    this.context = context;
    this.gpu = gpu;
    overaligned =
        PtxSignature.mayHaveOveralignedParameter(ptx) ? PtxSignature.parseAll(ptx) : Map.of();
    // Other libraries bring old versions of JNA, so this class uses only what 4.2 has.
    ByteBuffer log = ByteBuffer.allocateDirect(LOG_BYTES + 1);
    try {
      long[] loaded = {0};
      byte[] text = Native.toByteArray(ptx, UTF_8.name());
      // Without the last, the driver drops the Java lines that a profiler would show.
      int[] options = {
        LibCuda.JIT_ERROR_LOG_BUFFER,
        LibCuda.JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
        LibCuda.JIT_GENERATE_LINE_INFO
      };
      long[] values = {Context.addressOf(log), LOG_BYTES, 1};
      context.enter();
      int result = LibCuda.cuModuleLoadDataEx(loaded, text, options.length, options, values);
      if (result != LibCuda.SUCCESS) {
        throw refusal(result, Native.getDirectBufferPointer(log).getString(0).strip());
      }
      module = loaded[0];
      made = context.own(module, LibCuda::cuModuleUnload);
    } finally {
      Reference.reachabilityFence(log);
    }
  }

  private RuntimeException refusal(int result, String log) {
    String problem = gpu + " refused the PTX: " + Context.describe(result) + "\n" + log;
    return switch (result) {
      case LibCuda.ERROR_INVALID_PTX,
          LibCuda.ERROR_INVALID_IMAGE,
          LibCuda.ERROR_NO_BINARY_FOR_GPU ->
          new IllegalArgumentException(problem);
      default -> new DeviceException(problem);
    };
  }

  @Override
  public Driver.Entry entry(String name) {
    long[] function = {0};
    byte[] symbol = Native.toByteArray(name, UTF_8.name());
    context.enter();
    int result = LibCuda.cuModuleGetFunction(function, module, symbol);
    if (result == LibCuda.ERROR_NOT_FOUND) {
      throw new IllegalArgumentException("the PTX has no entry named " + name);
    }
    check("cuModuleGetFunction", result);
    return new Function(name, function[0]);
  }

  @Override
  public void unload() {
    context.destroy(made);
  }

  private final class Function implements Driver.Entry {
    private final String name;
    private final long handle;
    private final int mostThreads;
    private final int staticShared;
    private volatile int mostDynamicShared;

    /**
     * Where each parameter lies in a launch's buffer, if the driver must take them one by one. Each
     * GPU puts an overaligned parameter at another offset.
     */
    private final int @Nullable [] offsets;

    Function(String name, long handle) {
      this.name = name;
      this.handle = handle;
      PtxSignature signature = overaligned.get(name);
      offsets =
          signature == null
              ? null
              : signature.slots().stream().mapToInt(PtxSignature.Slot::offset).toArray();
      mostThreads = attribute(LibCuda.FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
      staticShared = attribute(LibCuda.FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
      mostDynamicShared = SharedMemory.DEFAULT_BYTES - staticShared;
    }

    private int attribute(int attribute) {
      int[] value = {0};
      context.enter();
      check("cuFuncGetAttribute", LibCuda.cuFuncGetAttribute(value, attribute, handle));
      return value[0];
    }

    @Override
    public int mostThreads() {
      return mostThreads;
    }

    @Override
    public void launch(Driver.Stream stream, Geometry geometry, ByteBuffer parameters) {
      if (geometry.threadsPerBlock() > mostThreads) {
        throw new IllegalArgumentException(
            "%s allows at most %s threads in a block on %s, not %s; use a smaller block"
                .formatted(name, mostThreads, gpu, geometry.threadsPerBlock()));
      }
      if (geometry.sharedBytes > mostDynamicShared) {
        optIn(geometry.sharedBytes);
      }
      ((CudaStream) stream).launch(handle, geometry, parameters, offsets);
    }

    /** Asks for all that there is, so that no launch lowers the limit under another. */
    private void optIn(int wanted) {
      SharedMemory.requireRoom(name, staticShared, wanted, gpu.sharedBytes(), gpu.toString());
      int most = gpu.sharedBytes() - staticShared;
      context.enter();
      check(
          "cuFuncSetAttribute",
          LibCuda.cuFuncSetAttribute(
              handle, LibCuda.FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, most));
      mostDynamicShared = most;
    }
  }
}
