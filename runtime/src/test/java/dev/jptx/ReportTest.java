package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jptx.fixture.KernelsLauncher;
import dev.jptx.fixture.TextKernel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** How the simulator's reports and counts reach Java. */
class ReportTest {
  private static final Grid TWO = Grid.blocks(1).blockSize(2);

  /** Thread 0 writes element 2 on a line of {@code move}, which thread 1 reads on the given one. */
  private static final String RACE =
      """
      .loc 1 22 0
      mov.u32 %r1, %tid.x;
      setp.eq.u32 %p, %r1, 0;
      @%p st.global.u32 [%d0+8], 7;
      .loc LINE 0
      @!%p ld.global.u32 %r2, [%d0+8];
      """;

  private final Device device = Device.simulator();

  @AfterEach
  void close() {
    device.close();
  }

  private static void race(Device on, String line, Object array) {
    new TextKernel("", TextKernel.entry("k", RACE.replace("LINE", line)))
        .on(on)
        .begin(TWO)
        .put(array)
        .launch();
    on.synchronize();
  }

  @Test
  void aRaceNamesBothSidesAndTheElement() {
    KernelException race =
        catchThrowableOfType(
            KernelException.class, () -> race(device, "1 26", device.ints(9).slice(5, 4)));
    KernelException.Party other = race.other().orElseThrow();
    assertThat(race.thread()).contains(new Dim3(1, 0, 0));
    assertThat(other.thread()).isEqualTo(new Dim3(0, 0, 0));
    assertThat(race)
        .hasMessageContainingAll(
            "race", "on out[2]", "Kernels.load(Kernels.java:26)", "Kernels.move(Kernels.java:22)");
  }

  @Test
  void aLineWithoutAClassFileBorrowsNoMethod() {
    assertThatThrownBy(() -> race(device, "2 5", new int[3]))
        .hasMessageContainingAll("dev.jptx.fixture.Gone.?(Gone.java:5)", "out[2]");
  }

  @Test
  void theFastSimulatorLooksForNoRace() {
    int[] out = new int[3];
    try (Device fast = Device.fastSimulator()) {
      race(fast, "1 26", out);
    }
    assertThat(out).containsExactly(0, 0, 7);
  }

  @Test
  void aJavaFaultOutranksTheReportThatFollowsIt() {
    KernelsLauncher trapping =
        new KernelsLauncher(
            device, (name, text) -> text.replace("[%d0+56], %d2;", "[%d0+56], %d2; trap;"));
    assertThatThrownBy(() -> trapping.move(Grid.blocks(1), new byte[1], 3, 0))
        .hasCauseInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void aProfileSumsLaunchesByLine() {
    String store = ".loc 1 17 0\nmov.u32 %r1, %tid.x;\n.loc 1 22 0\nst.global.u32 [%d0], 1;";
    TextKernel kernel = new TextKernel("", TextKernel.entry("k", store));
    Runnable launch = () -> kernel.on(device).begin(TWO).put(new int[1]).launch();
    launch.run();
    Profile profile =
        device.profile(
            () -> {
              launch.run();
              launch.run();
            });
    assertThat(profile.lines())
        .contains(new Profile.Line("dev/jptx/fixture/Kernels.java", 17, 2, 4, 0, 0, 0, 0, 0));
    assertThat(profile.total().globalStores()).isEqualTo(2);
    assertThat(profile.toString()).contains("not time", "Kernels.java:22", "Sectors", "Total");
    assertThat(profile.toString().lines().skip(1).map(String::length).distinct()).hasSize(1);
    try (Device jvm = Device.jvm()) {
      assertThatExceptionOfType(UnsupportedOperationException.class)
          .isThrownBy(() -> jvm.profile(launch));
    }
  }
}
