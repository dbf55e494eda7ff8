package dev.jptx.cli;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import dev.jptx.Device;
import dev.jptx.DeviceException;
import dev.jptx.Gpu;
import dev.jptx.GpuInfo;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import dev.jptx.KernelException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "doctor",
    description = "Shows the JDK, the driver and the GPUs, and runs a test kernel on each device.")
final class Doctor implements Callable<Integer> {
  private static final int ELEMENTS = 1000;

  @Spec CommandSpec command = CommandSpec.create();

  private boolean healthy = true;

  @Kernel
  static void scramble(int[] values) {
    int i = Gpu.globalIdX();
    if (i < values.length) {
      values[i] = scrambled(values[i]);
    }
  }

  private static int scrambled(int value) {
    return ((value * 0x9e3779b9) >>> 7) % 1009;
  }

  @Override
  public Integer call() {
    row("jptx", Jptx.version());
    row(
        "Java",
        "%s (%s) in %s%s"
            .formatted(
                Runtime.version(),
                System.getProperty("java.vendor"),
                System.getProperty("java.home"),
                ToolProvider.getSystemJavaCompiler() == null ? ", without javac" : ""));
    row("system", System.getProperty("os.name") + " " + System.getProperty("os.arch"));
    row("driver", driver());
    test("jvm", Device::jvm);
    test("simulator", Device::simulator);
    List<GpuInfo> gpus = Device.gpus();
    for (GpuInfo gpu : gpus) {
      row(
          "cuda:" + gpu.ordinal(),
          "%s, sm_%s, %s multiprocessors, %s MiB"
              .formatted(
                  gpu.model(), gpu.capability(), gpu.multiprocessors(), gpu.memoryBytes() >> 20));
      test("cuda:" + gpu.ordinal(), () -> Device.cuda(gpu.ordinal()));
    }
    if (gpus.isEmpty()) {
      // The runtime knows the cause, and the remedy.
      try (Device device = Device.cuda()) {
        row("cuda", device.name());
      } catch (DeviceException e) {
        row("cuda", "no GPU: " + e.getMessage());
      }
    }
    return healthy ? 0 : Jptx.FAILURE;
  }

  private static String driver() {
    int[] version = {0};
    try {
      NativeLibrary.getInstance(Platform.isWindows() ? "nvcuda" : "libcuda.so.1")
          .getFunction("cuDriverGetVersion")
          .invokeInt(new Object[] {version});
      return "for CUDA " + version[0] / 1000 + "." + version[0] % 1000 / 10;
    } catch (LinkageError e) {
      return "not found";
    }
  }

  private void test(String label, Supplier<Device> opener) {
    int[] values = IntStream.range(0, ELEMENTS).toArray();
    int[] expected = Arrays.stream(values).map(Doctor::scrambled).toArray();
    try (Device device = opener.get()) {
      new DoctorLauncher(device).scramble(Grid.covering(ELEMENTS), values);
      boolean right = Arrays.equals(values, expected);
      healthy &= right;
      row(label, right ? "the test kernel passed" : "FAILED: wrong results");
    } catch (DeviceException | KernelException e) {
      healthy = false;
      row(label, "FAILED: " + e.getMessage());
    }
  }

  private void row(String label, String text) {
    command.commandLine().getOut().printf("%-10s %s%n", label, text);
  }
}
