package dev.jptx.driver;

import static dev.jptx.driver.Context.check;
import static java.util.stream.Collectors.joining;

import com.sun.jna.Native;
import dev.jptx.DeviceException;
import dev.jptx.GpuInfo;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the machine's GPUs. A missing or broken driver is a {@link DeviceException}. */
public final class Gpus {
  private Gpus() {}

  public static List<GpuInfo> list() {
    return IntStream.range(0, count()).mapToObj(Gpus::describe).toList();
  }

  public static Driver open(int ordinal) {
    int count = count();
    if (ordinal >= count) {
      throw new DeviceException(
          "there is no GPU %s: the NVIDIA driver sees %s; check nvidia-smi and CUDA_VISIBLE_DEVICES"
              .formatted(ordinal, count));
    }
    return new CudaDriver(describe(ordinal), new Context(device(ordinal)));
  }

  private static int count() {
    try {
      LibCuda.bind();
    } catch (LinkageError e) {
      throw new DeviceException(
          ("the NVIDIA driver's library cannot be loaded (%s); install the driver, or update one"
                  + " older than CUDA 12, and in a container pass the GPU through")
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
              .formatted(Context.describe(result)));
    }
    return count[0];
  }

  private static GpuInfo describe(int ordinal) {
    int device = device(ordinal);
    byte[] model = new byte[256];
    check("cuDeviceGetName", LibCuda.cuDeviceGetName(model, model.length, device));
    long[] memory = {0};
    check("cuDeviceTotalMem", LibCuda.cuDeviceTotalMem_v2(memory, device));
    int multiprocessors = attribute(LibCuda.DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
    return new GpuInfo(
        ordinal,
        Native.toString(model),
        10 * attribute(LibCuda.DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device)
            + attribute(LibCuda.DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device),
        memory[0],
        multiprocessors,
        multiprocessors
            * attribute(LibCuda.DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, device),
        attribute(LibCuda.DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, device));
  }

  private static int device(int ordinal) {
    int[] device = {0};
    check("cuDeviceGet", LibCuda.cuDeviceGet(device, ordinal));
    return device[0];
  }

  private static int attribute(int attribute, int device) {
    int[] value = {0};
    check("cuDeviceGetAttribute", LibCuda.cuDeviceGetAttribute(value, attribute, device));
    return value[0];
  }
}
