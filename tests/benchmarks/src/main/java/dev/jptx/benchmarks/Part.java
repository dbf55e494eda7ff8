package dev.jptx.benchmarks;

import dev.jptx.Device;
import dev.jptx.benchmarks.libraries.AlgorithmChecks;
import dev.jptx.benchmarks.libraries.GraphTable;
import dev.jptx.benchmarks.libraries.HopperTable;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.suites.SuiteTimes;
import dev.jptx.examples.hopper.HopperChecks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The parts of the GPU check, in their order. Those that a GPU has already passed come last, so
 * that they are the ones to go if time runs out.
 */
enum Part {
  RANGES("ranges", "hostdata"),
  KINDS("kinds"),
  ENTRIES("entries", "sass"),
  LANGUAGE("language", "cooperative", "instructions"),
  HOPPER_API,
  ALGORITHMS,
  GRAPHS,
  HOPPER,
  CUB,
  SUITES,
  /** The packages that no other part names. */
  TESTS,
  TWINS;

  /** Those of the conformance module whose tests it runs. */
  @SuppressWarnings("ImmutableEnumChecker") // The list cannot change.
  private final List<String> packages;

  Part(String... packages) {
    this.packages = List.of(packages);
  }

  /** Takes a part, whether to use the GPU, and the size. */
  public static void main(String[] args) throws IOException {
    // The tests open devices of their own. This one keeps the context, which is slow to make.
    Device device = Boolean.parseBoolean(args[1]) ? Device.cuda() : Device.simulator();
    System.exit(valueOf(args[0]).passOn(device, Size.valueOf(args[2])) ? 0 : 1);
  }

  private boolean passOn(Device device, Size size) throws IOException {
    DeviceTests tests = new DeviceTests(device);
    return switch (this) {
      case RANGES, KINDS, ENTRIES, LANGUAGE -> tests.passIn(packages);
      case TESTS ->
          tests.passOutside(Stream.of(values()).flatMap(part -> part.packages.stream()).toList());
      case HOPPER_API -> lacksHopper(device) || tests.passOnHopper();
      case HOPPER -> lacksHopper(device) || HopperTable.passOn(device, size);
      case ALGORITHMS -> AlgorithmChecks.passOn(device, size);
      case GRAPHS -> GraphTable.passOn(device, size);
      case CUB -> AlgorithmChecks.passBesideCub(device, size, Files.readString(Path.of("cub.ptx")));
      case SUITES -> SuiteTimes.passOn(device, size);
      case TWINS -> twinsAgree(device, size);
    };
  }

  private static boolean lacksHopper(Device device) {
    HopperChecks.obstacleOn(device).ifPresent(why -> System.out.println("Skipped, since " + why));
    return HopperChecks.obstacleOn(device).isPresent();
  }

  private static boolean twinsAgree(Device device, Size size) throws IOException {
    String baseline = Files.readString(Path.of("baseline.ptx"));
    Bench timed = new Bench(device, baseline);
    List<Bench> compared =
        device.gpu().isEmpty()
            ? List.of(timed)
            : List.of(timed, new Bench(Device.simulator(), baseline));
    return new TwinTable(timed, compared, size).print();
  }

  /** As the command line names it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
