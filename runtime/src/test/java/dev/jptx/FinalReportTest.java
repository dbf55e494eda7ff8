package dev.jptx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.fake.FakeGpu;
import dev.jptx.fixture.KernelsLauncher;
import dev.jptx.fixture.TextKernel;
import dev.jptx.spi.KernelHandle;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Text and faults that no call has waited for. */
@Timeout(120)
class FinalReportTest {
  private static final Grid SINGLE = Grid.blocks(1).blockSize(1);

  /** Each thread prints a line. */
  static KernelHandle printer(Device device) {
    String body =
        """
        ld.param.u64 %d1, [output];
        atom.global.add.u64 %d2, [%d1], 8;
        ld.global.u64 %d3, [%d1+8];
        setp.ge.u64 %p, %d2, %d3;
        @%p ret;
        add.u64 %d1, %d1, %d2;
        ld.param.u32 %r1, [extra];
        st.global.u32 [%d1+16], %r1;
        """;
    String metadata =
        """
        output.offset=16
        tag.offset=12
        bytes=24
        print.0.recipe=(call "Ljava/io/PrintStream;" "println" "(Ljava/lang/String;)V" \
        (field "Ljava/lang/System;" "out") "hello")
        """;
    String entry = TextKernel.entry("k", body).replace("extra)", "extra, .param .u64 output)");
    return new TextKernel(metadata, entry).on(device);
  }

  private static void printAndFail(Device device, long index) {
    printer(device).begin(SINGLE).put(device.ints(1)).launch();
    new KernelsLauncher(device).move(SINGLE, device.bytes(1), index, 0);
  }

  private static String output(Runnable action, String awaited) throws InterruptedException {
    PrintStream out = System.out;
    PrintStream err = System.err;
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    System.setOut(new PrintStream(text, true, UTF_8));
    System.setErr(System.out);
    try {
      action.run();
      while (!text.toString(UTF_8).contains(awaited)) {
        System.gc();
        Thread.sleep(5);
      }
      return text.toString(UTF_8);
    } finally {
      System.setOut(out);
      System.setErr(err);
    }
  }

  @Test
  void aForgottenDeviceShowsThem() throws InterruptedException {
    try (FakeGpu gpu = new FakeGpu()) {
      assertThat(output(() -> printAndFail(Device.cuda(), 71), "Index 71"))
          .containsOnlyOnce("hello");
      assertThat(gpu.calls("cuDevicePrimaryCtxRelease_v2")).isOne();
    }
    assertThat(output(() -> printAndFail(Device.simulator(), 72), "Index 72")).contains("hello");
    assertThat(output(() -> printAndFail(Device.jvm(), 73), "Index 73")).contains("never closed");
  }

  @Test
  void launchesThatFillTheBufferTogetherLoseNoText() throws InterruptedException {
    System.setProperty("jptx.output.mib", "1");
    try (FakeGpu gpu = new FakeGpu();
        Device device = Device.cuda()) {
      KernelHandle printer = printer(device);
      Runnable launches =
          () -> {
            for (int i = 0; i < 3; i++) {
              printer.begin(Grid.blocks(200)).put(device.ints(1)).launch();
            }
            device.synchronize();
          };
      assertThat(output(launches, "hello").lines().filter("hello"::equals).count())
          .isEqualTo(3 * 200 * 256);
      assertThat(gpu.calls("cuLaunchKernelEx")).isEqualTo(3);
    } finally {
      System.clearProperty("jptx.output.mib");
    }
  }

  @Test
  void theExitShowsThemAndOutlastsAnEndlessKernel() throws Exception {
    new FakeGpu().close(); // Skips the test if there is no libcuda.
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process program =
        new ProcessBuilder(
                java, "-cp", System.getProperty("java.class.path"), NeverCloses.class.getName())
            .redirectErrorStream(true)
            .start();
    String text = new String(program.getInputStream().readAllBytes(), UTF_8);
    assertThat(program.waitFor()).as(text).isZero();
    assertThat(text).contains("Index 7 ", "Index 8 ", "Index 9 ", "still running");
    assertThat(text.lines().filter("hello"::equals)).hasSize(2);
  }

  static final class NeverCloses {
    static final FakeGpu GPU = new FakeGpu();
    static final Device CUDA = Device.cuda();

    private NeverCloses() {}

    public static void main(String[] arguments) {
      GpuStream endless = CUDA.newStream();
      GPU.hold(endless.handle(), true);
      new KernelsLauncher(endless).move(SINGLE, CUDA.bytes(1), 0, 0);
      printAndFail(CUDA, 7);
      printAndFail(Device.simulator(), 8);
      printAndFail(Device.jvm(), 9);
    }
  }
}
