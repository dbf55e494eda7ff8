package dev.jptx.benchmarks;

import dev.jptx.Device;
import dev.jptx.DeviceException;
import dev.jptx.benchmarks.libraries.AlgorithmChecks;
import dev.jptx.benchmarks.libraries.GraphTable;
import dev.jptx.benchmarks.libraries.HopperTable;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.suites.SuiteTimes;
import dev.jptx.examples.hopper.HopperChecks;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The program in the folder that {@code scripts/gpu-check} makes. It runs in that folder. */
public final class GpuCheck {
  private static final int DIFFERED = 1;
  private static final int INCOMPLETE = 2;
  private static final List<String> PARTS =
      List.of("tests", "algorithms", "graphs", "cub", "suites", "twins", "hopper");
  private static final Duration LIMIT = Duration.ofSeconds(470);

  private GpuCheck() {}

  public static void main(String[] args) throws IOException {
    List<String> options = List.of(args);
    if (!Stream.concat(Stream.of("--require-gpu", "--small"), PARTS.stream())
        .toList()
        .containsAll(options)) {
      stop("usage: run [--require-gpu] [--small] [" + String.join("] [", PARTS) + "]");
    }
    List<String> parts = Collections.disjoint(options, PARTS) ? PARTS : options;
    stopAfter(LIMIT);
    String baseline = Files.readString(Path.of("baseline.ptx"));
    Optional<Bench> gpu =
        openGpu(options.contains("--require-gpu")).map(device -> new Bench(device, baseline));
    Bench simulator = new Bench(Device.simulator(), baseline);
    Bench timed = gpu.orElse(simulator);
    Size size = gpu.isEmpty() || options.contains("--small") ? Size.SMALL : Size.LARGE;
    System.out.printf(
        "Device: %s, with %s sizes%n%n",
        timed.device.name(), size == Size.SMALL ? "small" : "large");

    List<Bench> compared = gpu.isEmpty() ? List.of(simulator) : List.of(timed, simulator);
    String tested = gpu.isEmpty() ? "simulator" : "cuda";
    boolean passed = !parts.contains("tests") || DeviceTests.passOn(tested, "!hopper");
    System.out.println();
    passed &= !parts.contains("algorithms") || AlgorithmChecks.passOn(timed.device, size);
    passed &= !parts.contains("graphs") || GraphTable.passOn(timed.device, size);
    passed &=
        !parts.contains("cub")
            || AlgorithmChecks.passBesideCub(
                timed.device, size, Files.readString(Path.of("cub.ptx")));
    passed &= !parts.contains("suites") || SuiteTimes.passOn(timed.device, size);
    passed &= !parts.contains("twins") || new TwinTable(timed, compared, size).print();
    System.out.println();
    if (parts.contains("hopper")) {
      passed &= HopperTable.passOn(timed.device, size);
      // Last, since they make kernels fail on purpose.
      passed &=
          HopperChecks.obstacleOn(timed.device).isPresent() || DeviceTests.passOn(tested, "hopper");
    }
    System.out.println();

    System.out.println(
        (passed ? "PASSED on " : "FAILED on ")
            + timed.device.name()
            + (gpu.isEmpty() ? "; no GPU was used" : ""));
    System.exit(passed ? 0 : DIFFERED);
  }

  private static Optional<Device> openGpu(boolean required) {
    try {
      return Optional.of(Device.cuda());
    } catch (DeviceException e) {
      if (required || !GpuProbe.meansNoGpu(e, new File("/dev"))) {
        stop("FAILED to open the GPU: " + e.getMessage());
      }
      System.out.println("No GPU: " + e.getMessage());
      System.out.println("Running on the simulator. Its times say nothing about a GPU.");
      return Optional.empty();
    }
  }

  /** Nothing can interrupt a thread that waits for a hung kernel. */
  private static void stopAfter(Duration limit) {
    CompletableFuture.delayedExecutor(limit.toSeconds(), TimeUnit.SECONDS)
        .execute(() -> stop("FAILED to finish within " + limit.toSeconds() + " seconds"));
  }

  private static void stop(String reason) {
    System.out.println(reason);
    Runtime.getRuntime().halt(INCOMPLETE);
  }
}
