package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jptx.fake.FakeGpu;
import dev.jptx.fixture.TextKernel;
import dev.jptx.runtime.metadata.Precondition;
import dev.jptx.runtime.metadata.Shape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The choice among a kernel's entries. Each entry here tells which it is, and on what grid. */
class FastEntryTest {
  private static final String FAST_ENTRIES =
      """
      groups.offset=12
      variant.0.entry=wide
      variant.0.ids=4
      variant.0.test=resident,grid 0,block 0,mul 1 2,le 0 3
      variant.1.entry=long
      variant.1.test=const 4,unsigned 8 4,le 0 1
      """;

  private static String ptx(int base) {
    return entry("k", base) + entry("wide", base + 1) + entry("long", base + 2);
  }

  private static String entry(String name, int value) {
    return TextKernel.entry(
        name,
        """
        ld.param.u32 %%r1, [extra];
        mov.u32 %%r2, %%nctaid.x;
        st.global.u32 [%%d0], %s;
        st.global.u32 [%%d0+4], %%r2;
        st.global.u32 [%%d0+8], %%r1;
        """
            .formatted(value));
  }

  private static int[] run(TextKernel kernel, Device device, Grid grid, int length) {
    int[] out = new int[length];
    kernel.on(device).begin(grid).put(out).launch();
    return out;
  }

  @Test
  void theFirstEntryThatPassesRuns() {
    TextKernel kernel = new TextKernel(FAST_ENTRIES, ptx(0));
    try (Device device = Device.simulator()) {
      Grid small = Grid.blocks(1).blockSize(127);
      Grid large = Grid.blocks(9).blockSize(32);
      assertThat(run(kernel, device, small, 3)).startsWith(0, 1);
      assertThat(run(kernel, device, small, 4)).startsWith(2, 1);
      assertThat(run(kernel, device, large, 4)).startsWith(1, 3, 72);
      assertThat(device.profile(() -> run(kernel, device, large, 3)).entries())
          .containsExactly("wide");
    }
  }

  @Test
  void aPropertyTurnsFastEntriesOff() {
    System.setProperty("jptx.variants", "false");
    try (Device device = Device.simulator()) {
      assertThat(run(new TextKernel(FAST_ENTRIES, ptx(0)), device, Grid.blocks(9), 4))
          .startsWith(0, 9);
    } finally {
      System.clearProperty("jptx.variants");
    }
  }

  @Test
  void aReportNamesTheFirstThreadOfTheGroup() {
    String trap =
        """
        mov.u32 %r1, %tid.x;
        setp.eq.u32 %p, %r1, 9;
        @%p trap;
        """;
    TextKernel kernel =
        new TextKernel(FAST_ENTRIES, entry("k", 0) + TextKernel.entry("wide", trap));
    try (Device device = Device.simulator()) {
      KernelException fault =
          catchThrowableOfType(
              KernelException.class, () -> run(kernel, device, Grid.blocks(4).blockSize(32), 3));
      assertThat(fault.block()).contains(new Dim3(1, 0, 0));
      assertThat(fault.thread()).contains(new Dim3(4, 0, 0));
    }
  }

  @Test
  void theSecondFileServesFromSm80On() {
    TextKernel kernel = new TextKernel("sm80=true\n", ptx(0), ptx(10));
    try (FakeGpu gpu = new FakeGpu();
        Device newer = Device.cuda(0);
        Device older = Device.cuda(1)) {
      assertThat(run(kernel, newer, Grid.blocks(1), 3)).startsWith(10);
      assertThat(run(kernel, older, Grid.blocks(1), 3)).startsWith(0);
    }
  }

  @Test
  void stepsComputeAndFailAsSpecified() {
    for (String test :
        List.of(
            "",
            "signed 0 3,const -2,le 0 1,le 1 0",
            "unsigned 0 3,const 16777214,le 0 1,le 1 0",
            "signed 0 8,unsigned 0 8,le 1 0",
            "grid 2,block 1,shared,mul 0 1,sub 3 2,const 8,le 4 5,le 5 4",
            "const 7,const 2,div 0 1,and 0 1,min 2 3,max 2 3,add 4 5,const 5,le 6 7,le 7 6")) {
      assertThat(holds(test)).as(test).isTrue();
    }
    for (String test :
        List.of(
            "const 1,const 0,le 0 1",
            "const 1,const 0,div 0 1",
            "const -9223372036854775808,const -1,div 0 1",
            "const 4294967296,mul 0 0",
            "const 9223372036854775807,add 0 0")) {
      assertThat(holds(test)).as(test).isFalse();
    }
    for (String test : List.of("add 0 0", "block 3", "signed 1 8", "signed 0 0", "const", "x")) {
      assertThatIllegalArgumentException().as(test).isThrownBy(() -> holds(test));
    }
    TextKernel damaged = new TextKernel("variant.0.entry=k\nvariant.0.test=le 0 1\n", ptx(0));
    try (Device device = Device.simulator()) {
      assertThatExceptionOfType(DeviceException.class)
          .isThrownBy(() -> run(damaged, device, Grid.blocks(1), 3))
          .withMessageContaining("damaged");
    }
  }

  private static boolean holds(String text) {
    Shape shape = new Shape();
    Grid.blocks(1, 1, 5).blockSize(2, 3).sharedBytes(7).resolve("k", null, shape);
    ByteBuffer parameters = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(0, -2);
    Precondition test = new Precondition(text, 8);
    return test.holds(parameters, shape, 128, new long[test.length()]);
  }

  @Test
  void aProfileWritesAnUnmetTestAsJavaWould() {
    String test =
        """
        variant.0.entry=long
        variant.0.test=grid 0,const -1,add 0 1,block 0,mul 2 3,unsigned 8 4,le 5 5,sub 5 2,min 7 3,le 4 8,\\
        const 9223372036854775807,mul 10 0,le 11 5
        """;
    String reasons = "variant.0.reasons=rows fit;;nothing wraps\n";
    assertThat(advice(test + reasons))
        .satisfiesExactly(
            text ->
                assertThat(text)
                    .contains("long, which needs that rows fit: (gridDimX - 1) * blockDimX <= min(")
                    .contains(".length - (gridDimX - 1), blockDimX) is false with gridDimX = 5")
                    .endsWith(".length = 3"),
            text ->
                assertThat(text).endsWith("nothing wraps: the test overflows with gridDimX = 5"));
    assertThat(advice(test)).singleElement().asString().contains("the launch passes its test");
  }

  private static List<String> advice(String metadata) {
    TextKernel kernel = new TextKernel(metadata, ptx(0));
    try (Device device = Device.fastSimulator()) {
      Profile profile = device.profile(() -> run(kernel, device, Grid.blocks(5).blockSize(2), 3));
      return profile.advice().stream().map(Profile.Advice::text).toList();
    }
  }
}
