package dev.jptx.benchmarks.libraries;

import static dev.jptx.Gpu.globalIdX;

import dev.jptx.Device;
import dev.jptx.GpuGraph;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.algorithms.Algorithms;
import dev.jptx.benchmarks.measure.Inputs;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Steps;
import dev.jptx.examples.inference.Decoder;
import dev.jptx.examples.inference.ModelShape;
import dev.jptx.examples.inference.Quantization;
import dev.jptx.examples.inference.TextGeneration;
import dev.jptx.examples.inference.Weights;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Checks replays against plain Java, and times one beside the launches that it stands for. */
public final class GraphTable {
  private static final int ELEMENTS = 256;
  private static final int REPLAYS = 2;

  /** A step of the large one is 219 launches. */
  private static final ModelShape LARGE_MODEL = new ModelShape(24, 7, 1, 64, 1376, 4001, 45);

  private static final ModelShape SMALL_MODEL = new ModelShape(1, 1, 1, 64, 32, 11, 2);

  private GraphTable() {}

  public static boolean passOn(Device device, Size size) {
    Workload work = Workload.of(size);
    return Steps.allPass(
        List.of(
            () -> algorithms(device, work.keys() / size.pick(1, 1, 100)),
            () -> launches(device, work, size.pick(20, 20, 500)),
            () -> decoding(device, work, size == Size.LARGE ? LARGE_MODEL : SMALL_MODEL)));
  }

  /** It keeps a bounds check, so its replays pay for the reporting of faults. */
  @Kernel
  static void step(int number, int[] order, int[] values) {
    int i = order[globalIdX()];
    values[i] = next(values[i], number);
  }

  /** Steps do not commute. */
  private static int next(int value, int number) {
    return 31 * value + number;
  }

  private static void launches(Device device, Workload work, int count) {
    GraphTableLauncher kernels = new GraphTableLauncher(device);
    Grid grid = Grid.covering(ELEMENTS);
    int[] expected = IntStream.range(0, ELEMENTS).toArray();
    try (IntArray order = device.ints(expected);
        IntArray values = device.ints(expected)) {
      Runnable launches =
          () -> {
            for (int number = 0; number < count; number++) {
              kernels.step(grid, number, order, values);
            }
          };
      try (GpuGraph graph = device.defaultStream().capture(launches)) {
        IntStream.range(0, REPLAYS).forEach(any -> graph.launch());
        IntStream.range(0, REPLAYS * count)
            .forEach(at -> Arrays.setAll(expected, i -> next(expected[i], at % count)));
        expect("replays of " + count + " launches", values, expected);
        Contest contest = Contest.of(device, work.budget(), graph::launch, launches);
        print("Thousand kernels in a second", count + " small kernels", contest, 1e-3 * count);
      }
    }
  }

  private static void decoding(Device device, Workload work, ModelShape shape) {
    for (Quantization format : Quantization.values()) {
      try (Weights weights = Weights.random(device, shape, format);
          Decoder decoder = new Decoder(device.defaultStream(), weights)) {
        TextGeneration.generateAndCheck(decoder, weights, 3, 10);
        Contest contest =
            Contest.of(
                device,
                work.budget(),
                () -> fillContext(decoder, shape, decoder::replayStep),
                () -> fillContext(decoder, shape, decoder::launchStep));
        String model = "%s layers of %s, %s".formatted(shape.layers(), shape.width(), format);
        print("Tokens in a second", model, contest, shape.context());
      }
    }
  }

  private static void fillContext(Decoder decoder, ModelShape shape, Runnable step) {
    decoder.start(new int[] {0});
    IntStream.range(0, shape.context()).forEach(any -> step.run());
  }

  private static void print(String unit, String name, Contest contest, double amount) {
    System.out.printf(
        "%n%-32s%12s%12s%8s%n%-32s%s%n",
        unit, "replayed", "launched", "share", name, contest.rates(amount));
  }

  private static void algorithms(Device device, int n) {
    Algorithms algorithms = new Algorithms(device);
    try (Inputs in = new Inputs(device)) {
      IntArray keys = in.ints(new int[n]);
      IntArray best = in.ints(new int[100]);
      Runnable work =
          () -> {
            algorithms.topK(keys, best);
            algorithms.sort(keys);
          };
      try (GpuGraph graph = device.defaultStream().capture(work)) {
        for (int replay = 0; replay < REPLAYS; replay++) {
          int[] values = new SplittableRandom(replay).ints(n).toArray();
          keys.copyFrom(values);
          graph.launch();
          Comparator<Integer> byValue = Comparator.comparing(i -> values[i]);
          IntStream ranked =
              IntStream.range(0, n).boxed().sorted(byValue.reversed()).mapToInt(i -> i);
          expect("a replay's topK", best, ranked.limit(best.length()).toArray());
          expect("a replay's sort", keys, IntStream.of(values).sorted().toArray());
        }
      }
    }
  }

  private static void expect(String name, IntArray actual, int[] expected) {
    AlgorithmChecks.expect(name, actual.toArray(), expected);
  }
}
