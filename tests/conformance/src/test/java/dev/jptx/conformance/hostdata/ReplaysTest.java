package dev.jptx.conformance.hostdata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jptx.Device;
import dev.jptx.Gpu;
import dev.jptx.GpuGraph;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.KernelException;
import dev.jptx.conformance.OnEveryDevice;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Graphs of compiled kernels and ranges: their host data, printing and faults. */
class ReplaysTest extends OnEveryDevice<ReplaysTestLauncher> {
  private static final int[] TABLE = {0};
  private static final int[][] ROWS = {{0}, {0}};
  private static int offset;

  static final class Model {
    int scale = 1;
    IntArray weights;
  }

  ReplaysTest() {
    super(ReplaysTestLauncher::new);
  }

  @Kernel
  static void apply(Model model, int fixed, IntArray out) {
    out.set(0, model.scale * model.weights.get(0) + TABLE[0] + ROWS[1][0] + offset + fixed);
  }

  @Kernel
  static void say(int id, IntArray divisor) {
    Gpu.printf("%d:%d%n", id, 12 / divisor.get(0));
  }

  private GpuGraph capture(Runnable work) {
    return device.defaultStream().capture(work);
  }

  private Model model() {
    Model model = new Model();
    model.weights = device.ints(new int[] {2});
    TABLE[0] = 0;
    ROWS[1][0] = 0;
    offset = 0;
    return model;
  }

  @Test
  void eachReplayReadsFieldsAndTables() {
    Model model = model();
    IntArray out = device.ints(1);
    IntArray seen = device.ints(5);
    GpuGraph graph = capture(() -> kernels.apply(ONE, model, 10_000, out));
    List<Runnable> changes =
        List.of(
            () -> {},
            () -> TABLE[0] = 100,
            () -> model.scale = 3,
            () -> offset = 1000,
            () -> {
              model.weights.close();
              model.weights = device.ints(new int[] {5});
            });
    for (int i = 0; i < changes.size(); i++) {
      changes.get(i).run();
      graph.launch();
      device.defaultStream().copy(out, seen.slice(i, 1));
      for (int steady = 0; steady < 20; steady++) { // So that a GPU makes its graph again.
        graph.launch();
      }
    }
    assertThat(seen.toArray()).containsExactly(10_002, 10_102, 10_106, 11_106, 11_115);
    assertThat(out.get(0)).isEqualTo(11_115);
    model.weights.close();
    assertThatIllegalStateException().isThrownBy(graph::launch).withMessageContaining("closed");
    model.weights = device.borrow(new int[1]);
    assertThatIllegalStateException()
        .isThrownBy(graph::launch)
        .withMessageContaining("model.weights, which is in the host's memory");
  }

  @Kernel
  static void compare(Model a, Model b, IntArray out) {
    out.set(0, a == b ? 1 : 2);
  }

  @Kernel
  static void measure(List<Model> models, IntArray out) {
    out.set(0, models.size());
  }

  @Test
  void aReplayKnowsWhichArgumentsAreOneObject() {
    Model model = model();
    IntArray other = device.ints(1);
    capture(() -> kernels.compare(ONE, model, new Model(), other)).launch();
    assertThat(other.get(0)).isEqualTo(2);
    capture(() -> kernels.compare(ONE, model, model, other)).launch();
    assertThat(other.get(0)).isEqualTo(1);
  }

  @Test
  void eachReplayReadsTheSizeOfAnArgument() {
    List<Model> models = new ArrayList<>();
    IntArray out = device.ints(1);
    GpuGraph graph = capture(() -> kernels.measure(ONE, models, out));
    for (int size = 1; size <= 2; size++) {
      models.add(new Model());
      graph.launch();
      assertThat(out.get(0)).isEqualTo(size);
    }
  }

  @Test
  void aCaptureMayNotChangeWhatItsKernelsHaveRead() {
    Model model = model();
    IntArray out = device.ints(1);
    List<Runnable> changes =
        List.of(
            () -> model.scale ^= 1, () -> TABLE[0] ^= 1, () -> ROWS[1][0] ^= 1, () -> offset ^= 1);
    for (Runnable change : changes) {
      for (int rounds = 1; rounds <= 2; rounds++) { // The second round undoes the first.
        IntStream each = IntStream.range(0, rounds);
        Runnable work =
            () ->
                each.forEach(
                    round -> {
                      kernels.apply(ONE, model, 0, out);
                      change.run();
                    });
        assertThatIllegalStateException()
            .isThrownBy(() -> capture(work))
            .withMessageContainingAll("ReplaysTest.apply", "changed during the capture");
      }
    }
  }

  @Test
  void eachReplayPrintsAndFails() {
    IntArray divisor = device.ints(new int[] {4});
    GpuGraph twice = capture(() -> List.of(1, 2).forEach(id -> kernels.say(ONE, id, divisor)));
    GpuGraph once = capture(() -> kernels.say(ONE, 3, divisor));
    PrintStream original = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      for (int i = 0; i < 8; i++) {
        twice.launch();
        kernels.say(ONE, 0, divisor);
        once.launch();
      }
      divisor.set(0, 0);
      once.launch();
      assertThatExceptionOfType(KernelException.class)
          .isThrownBy(device::synchronize)
          .withCauseInstanceOf(ArithmeticException.class);
      divisor.set(0, 6);
      once.launch();
      device.synchronize();
    } finally {
      System.setOut(original);
    }
    assertThat(String.join(" ", printed.toString(UTF_8).lines().toList()))
        .isEqualTo("1:3 2:3 0:3 3:3 ".repeat(8) + "3:2");
  }

  @Test
  void aProfileOnTheCpuSeesAReplaysKernels() {
    try (Device cpu = Device.cpu()) {
      Model model = model();
      model.weights = cpu.ints(new int[] {3});
      IntArray out = cpu.ints(1);
      Runnable work = () -> new ReplaysTestLauncher(cpu).apply(ONE, model, 1, out);
      GpuGraph graph = cpu.defaultStream().capture(work);
      assertThat(cpu.profile(graph::launch)).hasToString(cpu.profile(work).toString());
      model.scale = 2;
      graph.launch();
      assertThat(out.get(0)).isEqualTo(7);
    }
  }

  @Test
  void rangesStartEachReplayAfresh() {
    assertRangesReplay(device);
    try (Device cpu = Device.cpu()) {
      assertRangesReplay(cpu);
    }
  }

  private static void assertRangesReplay(Device device) {
    int n = 300;
    IntArray x = device.ints(n);
    IntArray sum = device.ints(1);
    Runnable work =
        () -> {
          try (IntArray prefixes = device.ints(n)) {
            device.range(0, n).forEach(i -> x.set(i, x.get(i) + 1));
            device.range(0, n).map(i -> x.get(i)).scan(0, Integer::sum).into(prefixes);
            device.range(0, n).map(i -> prefixes.get(i)).sumInto(sum);
          }
        };
    try (GpuGraph graph = device.defaultStream().capture(work)) {
      for (int round = 1; round <= 3; round++) {
        graph.launch();
        assertThat(sum.get(0)).isEqualTo(round * n * (n + 1) / 2);
      }
    }
  }
}
