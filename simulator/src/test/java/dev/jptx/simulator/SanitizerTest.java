package dev.jptx.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jptx.simulator.SimulationException.Action;
import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.SimulationException.Side;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class SanitizerTest {
  private static Entry kernel(String body) {
    return Rig.kernel(
        ".file 1 \"K.java\"",
        """
        .shared .align 16 .b32 s[64]; .reg .b32 %s, %mine, %b; .reg .pred %first;
        mov.u32 %s, s; mad.lo.u32 %mine, %t, 4, %s; mov.u32 %b, %ctaid.x; setp.eq.u32 %first, %t, 0;
        """
            + body);
  }

  private static void run(int blocks, int threads, String body, LaunchOptions options) {
    Rig.launch(
        kernel(body), Dim3.of(blocks), Dim3.of(threads), Rig.buffer(Rig.BUFFER_BYTES), options);
  }

  private static SimulationException report(
      int blocks, int threads, String body, LaunchOptions options) {
    SimulationException report =
        catchThrowableOfType(SimulationException.class, () -> run(blocks, threads, body, options));
    assertThat(report).as("the report").isNotNull();
    return report;
  }

  @TestFactory
  Stream<DynamicTest> eachFaultIsReportedAndItsTwinIsNot() throws IOException {
    return ReportCases.in("reports.txt", SanitizerTest::kernel);
  }

  @Test
  void aRaceNamesBothSidesAndTheByte() {
    SimulationException race =
        report(
            1,
            64,
            """
            setp.eq.u32 %p0, %t, 40; setp.eq.u32 %p1, %t, 3;
            .loc 1 11 0
            @%p0 st.shared.u16 [s+10], 1;
            .loc 1 12 0
            @%p1 ld.shared.u32 %r0, [s+8];
            """,
            LaunchOptions.SANITIZED);
    assertThat(race.side())
        .extracting(Side::thread, Side::sourceFile, Side::sourceLine, Side::action)
        .containsExactly(new Dim3(3, 0, 0), "K.java", 12, Action.READ);
    assertThat(race.other().orElseThrow())
        .extracting(Side::thread, Side::line, Side::sourceLine, Side::action)
        .containsExactly(new Dim3(40, 0, 0), race.line() - 2, 11, Action.WRITE);
    assertThat(race.memory()).contains(new SimulationException.Shared("s", 10));
    assertThat(race).hasMessageContainingAll("K.java:11", "K.java:12", "(40, 0, 0)", "(3, 0, 0)");
  }

  @Test
  void aDryRunSeesItsOwnWritesAndLeavesNone() {
    Entry entry =
        kernel(
            """
            ld.u32 %r0, [%own]; add.u32 %r0, %r0, 1; st.u32 [%own], %r0; bar.sync 0;
            ld.u32 %r0, [%out]; setp.eq.u32 %p0, %r0, 8; @%p0 trap;
            """);
    try (Simulator simulator = new Simulator()) {
      long array = simulator.allocate(8);
      ByteBuffer data = Rig.buffer(8).putInt(0, 7);
      simulator.write(array, data);
      SimulationException report =
          catchThrowableOfType(
              SimulationException.class,
              () -> simulator.dryRun(entry, Dim3.of(1), Dim3.of(2), 0, Rig.pointer(array)));
      assertThat(report.kind()).isEqualTo(Kind.TRAP);
      simulator.read(array, data);
      assertThat(Rig.ints(data, 2)).containsExactly(7, 0);
    }
  }

  @Test
  void aRaceFarIntoAHugeArrayIsFound() {
    try (Simulator simulator = new Simulator()) {
      long array = simulator.allocate(20L << 30);
      Entry entry = kernel("add.u64 %d0, %out, 0x4f0000000; st.global.u32 [%d0], %b;");
      SimulationException race =
          catchThrowableOfType(
              SimulationException.class,
              () ->
                  simulator.launch(
                      entry,
                      Dim3.of(2),
                      Dim3.of(1),
                      0,
                      Rig.pointer(array),
                      LaunchOptions.SANITIZED));
      assertThat(race.memory()).contains(new SimulationException.Global(array + 0x4_f000_0000L));
      assertThat(race.block().x() + race.other().orElseThrow().block().x()).isEqualTo(1);
    }
  }

  /** The shadows of 80M words would take more than the tests' heap. */
  @Test
  void aRaceAtTheEndOfALongStreamIsFound() {
    int blocks = 1 << 15;
    try (Simulator simulator = new Simulator()) {
      long array = simulator.allocate(blocks * 10240L);
      Entry entry =
          kernel(
              """
              mad.lo.u32 %r0, %b, 40, %t; mad.wide.u32 %d0, %r0, 256, %out; ld.global.u32 %r1, [%d0];
              setp.eq.u32 %p0, %b, 32767; and.pred %p0, %p0, %first; @%p0 st.global.u32 [%d0+256], 1;
              """);
      SimulationException race =
          catchThrowableOfType(
              SimulationException.class,
              () ->
                  simulator.launch(
                      entry,
                      Dim3.of(blocks),
                      Dim3.of(40),
                      0,
                      Rig.pointer(array),
                      LaunchOptions.SANITIZED));
      assertThat(race.kind()).isEqualTo(Kind.RACE);
      assertThat(race.block().x()).isEqualTo(blocks - 1);
    }
  }

  /** A single-pass scan of ones, in which a warp looks back over 32 blocks at a time. */
  @Test
  void decoupledLookBackFinishesWithNoReport() {
    int blocks = 1500;
    Entry entry =
        kernel(
            """
            mad.wide.u32 %d0, %b, 16, %out; setp.ge.u32 %p0, %t, 32; @%p0 bra DONE;
            @%first st.u32 [%d0+4], 1; @%first st.release.gpu.u32 [%d0], 1;
            mov.u32 %r0, 1; sub.s32 %r1, %b, %t;
            BACK: sub.s32 %r2, %r1, 1; mad.wide.s32 %d1, %r2, 16, %out; setp.ge.s32 %p1, %r2, 0; mov.u32 %r3, 2;
            WAIT: @%p1 ld.acquire.gpu.u32 %r3, [%d1]; setp.eq.u32 %p0, %r3, 0; vote.sync.any.pred %p0, %p0, -1; @%p0 bra WAIT;
            mad.wide.u32 %d1, %r3, 4, %d1; mov.u32 %r4, 0; @%p1 ld.u32 %r4, [%d1];
            setp.eq.u32 %p0, %r3, 2; vote.sync.ballot.b32 %r5, %p0, -1; mov.u32 %r6, %lanemask_lt; and.b32 %r6, %r6, %r5;
            setp.ne.u32 %p0, %r6, 0; @%p0 mov.u32 %r4, 0; redux.sync.add.u32 %r4, %r4, -1; add.u32 %r0, %r0, %r4;
            sub.s32 %r1, %r1, 32; setp.eq.u32 %p0, %r5, 0; @%p0 bra BACK;
            @%first st.u32 [%d0+8], %r0; @%first st.release.gpu.u32 [%d0], 2;
            DONE: bar.sync 0; ld.u32 %r0, [%d0+8];
            """);
    ByteBuffer data = Rig.buffer(16 * blocks);
    Rig.launch(entry, Dim3.of(blocks), Dim3.of(64), data, LaunchOptions.SANITIZED);
    for (int block = 0; block < blocks; block++)
      assertThat(data.getInt(16 * block + 8)).isEqualTo(block + 1);
  }
}
