package dev.jptx.benchmarks;

import dev.jptx.Device;
import dev.jptx.benchmarks.libraries.AlgorithmChecks;
import dev.jptx.benchmarks.libraries.CubTable;
import dev.jptx.benchmarks.libraries.GraphTable;
import dev.jptx.benchmarks.libraries.HopperTable;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Steps;
import dev.jptx.benchmarks.measure.Yardstick;
import dev.jptx.benchmarks.suites.SuiteTimes;
import dev.jptx.examples.ConjugateGradient;
import dev.jptx.examples.SalesByStore;
import dev.jptx.examples.VectorSearch;
import dev.jptx.examples.hopper.HopperChecks;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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
  SNIPPETS,
  HOPPER_API,
  ALGORITHMS,
  GRAPHS,
  EXAMPLES,
  HOPPER,
  RANDOM,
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
  public static void main(String[] args) {
    // The tests open devices of their own. This one keeps the context, which is slow to make.
    Device device = Boolean.parseBoolean(args[1]) ? Device.cuda() : Device.simulator();
    Part part = valueOf(args[0]);
    Optional<String> obstacle = part.obstacleOn(device);
    if (obstacle.isPresent()) {
      System.out.println("Skipped, since " + obstacle.get());
      System.exit(Supervisor.SKIP);
    }
    System.exit(part.passOn(device, Size.valueOf(args[2])) ? 0 : 1);
  }

  private Optional<String> obstacleOn(Device device) {
    return switch (this) {
      case HOPPER_API, HOPPER -> HopperChecks.obstacleOn(device);
      case CUB -> CubTable.obstacleOn(device);
      default -> Optional.empty();
    };
  }

  private boolean passOn(Device device, Size size) {
    DeviceTests tests = new DeviceTests(device);
    return switch (this) {
      case RANGES, KINDS, ENTRIES, LANGUAGE -> tests.passIn(packages);
      case SNIPPETS -> tests.passSnippets();
      case HOPPER_API -> tests.passOnHopper();
      case ALGORITHMS -> AlgorithmChecks.passOn(device, size);
      case GRAPHS -> GraphTable.passOn(device, size);
      case EXAMPLES ->
          Steps.allPass(
              List.of(
                  () -> VectorSearch.run(device),
                  () -> SalesByStore.run(device),
                  () -> ConjugateGradient.run(device)));
      case HOPPER -> HopperTable.passOn(device, size);
      case RANDOM -> tests.passRandomPrograms(size == Size.LARGE ? 100 : 10);
      case CUB -> CubTable.passOn(device, size);
      case SUITES -> SuiteTimes.passOn(device, size);
      case TESTS ->
          tests.passOutside(Stream.of(values()).flatMap(part -> part.packages.stream()).toList());
      case TWINS -> twinsAgree(device, size);
    };
  }

  private static boolean twinsAgree(Device device, Size size) {
    String baseline = Yardstick.packaged("baseline");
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
