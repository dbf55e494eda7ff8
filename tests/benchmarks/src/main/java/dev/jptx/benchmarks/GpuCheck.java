package dev.jptx.benchmarks;

import dev.jptx.Device;
import dev.jptx.DeviceException;
import dev.jptx.benchmarks.Supervisor.Outcome;
import dev.jptx.benchmarks.measure.Size;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The program in the folder that {@code scripts/gpu-check} makes. It runs in that folder. */
public final class GpuCheck {
  private static final int DIFFERED = 1;
  private static final int INCOMPLETE = 2;
  private static final Duration LIMIT = Duration.ofSeconds(465);
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(60);

  /** Without a GPU, both limits are so many times as long. */
  private static final int SIMULATOR_SLACK = 3;

  private GpuCheck() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Instant start = Instant.now();
    List<String> options = List.of(args);
    List<Part> parts = partsIn(options);
    Optional<String> gpu = gpuName(options.contains("--require-gpu"));
    Size size = gpu.isEmpty() || options.contains("--small") ? Size.SMALL : Size.LARGE;
    String device = gpu.orElse("the simulator; no GPU was used");
    System.out.printf("Sizes: %s. Device: %s%n", size == Size.SMALL ? "small" : "large", device);

    int slack = gpu.isEmpty() ? SIMULATOR_SLACK : 1;
    Supervisor supervisor =
        new Supervisor(
            start.plus(LIMIT.multipliedBy(slack)), LONGEST_SILENCE.multipliedBy(slack), System.out);
    List<Outcome> outcomes = new ArrayList<>();
    StringBuilder summary = new StringBuilder();
    for (Part part : parts) {
      System.out.printf("%n== %s%n", part);
      Instant began = Instant.now();
      Outcome outcome = supervisor.run(Part.class, part.name(), gpu.isPresent(), size);
      outcomes.add(outcome);
      long seconds = Duration.between(began, Instant.now()).toSeconds();
      summary.append("%-14s%-12s%4d s%n".formatted(part, outcome, seconds));
    }
    Outcome worst = Collections.max(outcomes);
    System.out.printf("%n%s%n%s on %s%n", summary, worst, device);
    System.exit(
        switch (worst) {
          case SKIPPED, PASSED -> 0;
          case UNFINISHED -> INCOMPLETE;
          case FAILED -> DIFFERED;
        });
  }

  /** Those that are named, in that order; otherwise all. */
  private static List<Part> partsIn(List<String> options) {
    Map<String, Part> all = new LinkedHashMap<>();
    Stream.of(Part.values()).forEach(part -> all.put(part.toString(), part));
    List<String> named = new ArrayList<>(options);
    named.removeAll(List.of("--require-gpu", "--small"));
    if (!all.keySet().containsAll(named)) {
      stop("usage: run [--require-gpu] [--small] [" + String.join("] [", all.keySet()) + "]");
    }
    return named.isEmpty() ? List.of(Part.values()) : named.stream().map(all::get).toList();
  }

  private static Optional<String> gpuName(boolean required) {
    try (Device gpu = Device.cuda()) {
      return Optional.of(gpu.name());
    } catch (DeviceException e) {
      if (required || !GpuProbe.meansNoGpu(e, new File("/dev"))) {
        stop("FAILED to open the GPU: " + e.getMessage());
      }
      System.out.println("No GPU: " + e.getMessage());
      System.out.println("Running on the simulator. Its times say nothing about a GPU.");
      return Optional.empty();
    }
  }

  private static void stop(String reason) {
    System.out.println(reason);
    System.exit(INCOMPLETE);
  }
}
