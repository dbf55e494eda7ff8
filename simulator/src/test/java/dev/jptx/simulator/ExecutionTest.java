package dev.jptx.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.nio.ByteBuffer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many threads at once: divergence, calls, barriers, warps and atomics. */
class ExecutionTest {
  private static void assertEach(ByteBuffer buffer, int count, IntUnaryOperator expected) {
    assertThat(Rig.ints(buffer, count))
        .containsExactly(IntStream.range(0, count).map(expected).toArray());
  }

  @Test
  void everyThreadOfAGridRunsOnce() {
    Entry entry =
        Rig.kernel(
            "",
            """
        .reg .v4 .u32 v;
        mov.u32 %r0, %ctaid.z; mov.u32 %r1, %ctaid.y; mov.u32 v.y, %nctaid.y; mad.lo.u32 %r0, %r0, v.y, %r1;
        mov.u32 %r1, %ctaid.x; mov.u32 v.x, %nctaid.x; mad.lo.u32 %r0, %r0, v.x, %r1;
        mov.u32 %r1, %tid.z; mov.u32 v.z, %ntid.z; mad.lo.u32 %r0, %r0, v.z, %r1;
        mov.u32 %r1, %tid.y; mad.lo.u32 %r0, %r0, 2, %r1; mad.lo.u32 %r0, %r0, 3, %t;
        mad.wide.u32 %d0, %r0, 4, %out; red.add.u32 [%d0], 1;
        """);
    assertEach(
        Rig.run(entry, new Dim3(7, 5, 3), new Dim3(3, 2, 5)), 4096, i -> i < 105 * 30 ? 1 : 0);
  }

  @Test
  void divergentLoopsKeepEachThreadsValues() {
    ByteBuffer steps =
        Rig.run(
            1000,
            """
        add.u32 %r0, %t, 1; mov.u32 %r1, 0;
        LOOP: setp.eq.u32 %p0, %r0, 1; @%p0 bra DONE;
        and.b32 %r2, %r0, 1; setp.ne.u32 %p0, %r2, 0; @%p0 bra ODD;
        shr.u32 %r0, %r0, 1;
        NEXT: add.u32 %r1, %r1, 1; bra LOOP;
        ODD: mad.lo.u32 %r0, %r0, 3, 1; bra NEXT;
        DONE: st.u32 [%own], %r1;
        """);
    assertEach(
        steps,
        1000,
        i ->
            (int)
                IntStream.iterate(i + 1, n -> n != 1, n -> n % 2 == 0 ? n / 2 : 3 * n + 1).count());
  }

  @Test
  void lanesJoinAgainAfterAnArmThatIsOutOfLine() {
    ByteBuffer masks =
        Rig.run(
            32,
            """
        setp.lt.u32 %p0, %t, 5; @%p0 bra COLD;
        JOIN: activemask.b32 %r0; st.u32 [%own], %r0; ret;
        COLD: mov.u32 %r1, 0; bra JOIN;
        """);
    assertEach(masks, 32, i -> -1);
  }

  @Test
  void indexedBranch() {
    ByteBuffer result =
        Rig.run(
            70,
            """
        rem.u32 %r0, %t, 3; T: .branchtargets A, B, A; brx.idx %r0, T;
        A: st.u32 [%own], 10; ret;
        B: st.u32 [%own], 20;
        """);
    assertEach(result, 70, i -> i % 3 == 1 ? 20 : 10);
  }

  @Test
  void callsPassParametersAndRegisters() {
    Entry entry =
        Rig.kernel(
            """
        .func (.reg .b32 y) half(.reg .b32 x) { shr.u32 y, x, 1; }
        .func (.param .b32 y) capped(.param .align 4 .b8 x[8]) {
          .reg .b32 a; .reg .pred p;
          ld.param.b32 a, [x+4]; call (a), half, (a); st.param.b32 [y], a;
          setp.lt.u32 p, a, 9; @p ret;
          st.param.b32 [y], 9; ret;
        }
        """,
            """
        mov.u32 %r0, 77; setp.ne.u32 %p0, %t, 3;
        { .param .align 4 .b8 a[8]; .param .b32 b;
          st.param.b32 [a], %r5; st.param.b32 [a+4], %t;
          @%p0 call (b), capped, (a); @%p0 ld.param.b32 %r0, [b]; }
        st.u32 [%own], %r0;
        """);
    assertEach(Rig.run(entry, Dim3.of(1), Dim3.of(40)), 40, i -> i == 3 ? 77 : Math.min(9, i / 2));
  }

  @Test
  void recursionIsRefused() {
    Entry entry = Rig.kernel(".func f() { call f; }", "call f;");
    assertThatExceptionOfType(PtxException.class)
        .isThrownBy(() -> Rig.run(entry, Dim3.of(1), Dim3.of(1)))
        .withMessageContaining("recursion");
  }

  @Test
  void localMemoryIsEachThreadsOwn() {
    ByteBuffer result =
        Rig.run(
            64,
            ".local .b32 a[4]; cvta.local.u64 %d0, a; st.u32 [%d0+8], %t; ld.local.u32 %r0, [a+8]; st.u32 [%own], %r0;");
    assertEach(result, 64, i -> i);
  }

  @Test
  void barrierWaitsForLiveThreadsWhereverTheyAre() {
    ByteBuffer result =
        Rig.run(
            128,
            """
        .shared .b32 a[100];
        setp.ge.u32 %p0, %t, 100; @%p0 bra LEAVE;
        mov.u32 %r0, a; mad.lo.u32 %r1, %t, 4, %r0; mad.lo.u32 %r2, %t, -4, %r0;
        setp.lt.u32 %p0, %t, 7; @%p0 bra FEW;
        st.shared.u32 [%r1], %t; barrier.sync 0; ld.shared.u32 %r3, [%r2+396]; st.u32 [%own], %r3; ret;
        FEW: st.shared.u32 [%r1], %t; barrier.sync 0; ld.shared.u32 %r3, [%r2+396]; st.u32 [%own], %r3;
        LEAVE:
        """);
    assertEach(result, 100, i -> 99 - i);
  }

  @Test
  void barrierCountsAndHandsOver() {
    assertEach(
        Rig.run(96, "setp.lt.u32 %p0, %t, 41; bar.red.popc.u32 %r0, 0, !%p0; st.u32 [%own], %r0;"),
        96,
        i -> 55);
    ByteBuffer handed =
        Rig.run(
            64,
            """
        .shared .b32 a; setp.ge.u32 %p0, %t, 32; @%p0 bra PRODUCE;
        bar.sync 1, 64; ld.shared.u32 %r0, [a]; st.u32 [%own], %r0; ret;
        PRODUCE: st.shared.u32 [a], 5; bar.arrive 1, 64;
        """);
    assertEach(handed, 32, i -> 5);
  }

  @Test
  void warpOperations() {
    String store = "; st.u32 [%own], %r0;";
    assertEach(
        Rig.run(96, "shfl.sync.down.b32 %r0, %t, 3, 31, -1" + store),
        96,
        i -> i % 32 < 29 ? i + 3 : i);
    assertEach(
        Rig.run(96, "shfl.sync.up.b32 %r0, %t, 3, 0x1800, -1" + store),
        96,
        i -> i % 8 >= 3 ? i - 3 : i);
    assertEach(Rig.run(96, "shfl.sync.bfly.b32 %r0, %t, 5, 31, -1" + store), 96, i -> i ^ 5);
    assertEach(
        Rig.run(96, "shfl.sync.idx.b32 %r0, %t, 18, 0x101f, -1" + store), 96, i -> i / 16 * 16 + 2);
    assertEach(
        Rig.run(40, "setp.gt.u32 %p0, %t, 3; vote.sync.ballot.b32 %r0, %p0, -1" + store),
        40,
        i -> i < 32 ? -16 : 255);
    assertEach(Rig.run(64, "redux.sync.add.u32 %r0, %t, -1" + store), 64, i -> i < 32 ? 496 : 1520);
    assertEach(
        Rig.run(32, "shr.u32 %r1, %t, 2; match.any.sync.b32 %r0, %r1, -1" + store),
        32,
        i -> 15 << (i & ~3));
  }

  @Test
  void shufflesInTwoArmsMeet() {
    ByteBuffer result =
        Rig.run(
            32,
            """
        setp.lt.u32 %p0, %t, 16; @%p0 bra LOW;
        shfl.sync.bfly.b32 %r0, %t, 16, 31, -1; st.u32 [%own], %r0; ret;
        LOW: shfl.sync.bfly.b32 %r1, %t, 16, 31, -1; st.u32 [%own], %r1;
        """);
    assertEach(result, 32, i -> i ^ 16);
  }

  @Test
  void atomicsHoldAcrossWorkers() {
    Entry entry =
        Rig.kernel(
            "",
            "red.global.add.u32 [%out], 1; atom.cas.b32 %r0, [%out+4], 0, 1; setp.eq.u32 %p0, %r0, 0; @%p0 red.add.u32 [%out+8], 1;");
    assertThat(Rig.ints(Rig.run(entry, Dim3.of(4000), Dim3.of(256)), 3))
        .containsExactly(4000 * 256, 1, 1);
  }

  @Test
  void spinningThreadsLetTheHolderOfALockRun() {
    Entry entry =
        Rig.kernel(
            "",
            """
        SPIN: atom.acquire.gpu.cas.b32 %r0, [%out], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra SPIN;
        ld.u32 %r1, [%out+4]; add.u32 %r1, %r1, 1; st.u32 [%out+4], %r1; st.release.gpu.u32 [%out], 0;
        """);
    assertThat(Rig.run(entry, Dim3.of(6), Dim3.of(20)).getInt(4)).isEqualTo(120);
  }

  /** No jump closes these loops: their last instruction falls through to the test. */
  @ParameterizedTest
  @ValueSource(strings = {"", "@%p2 bra DONE;", "bar.warp.sync -1;"})
  void threadsThatSpinInALoopEnteredAtItsTestLetOthersRun(String last) {
    String body =
        """
        setp.ge.u32 %p0, %t, 32; setp.eq.u32 %p2, %t, 40; mov.u32 %r0, 0;
        @%p0 bra SET;
        bra TEST;
        SPIN: ld.acquire.gpu.u32 %r0, [%out];
        LAST
        TEST: setp.eq.u32 %p1, %r0, 0; @%p1 bra SPIN;
        st.u32 [%own+4], %r0;
        DONE: ret;
        SET: @%p2 st.release.gpu.u32 [%out], 7;
        """;
    assertThat(Rig.ints(Rig.run(64, body.replace("LAST", last)), 33)).containsOnly(7);
  }

  @Test
  void aBlockCanWaitForAnEarlierOne() {
    Entry entry =
        Rig.kernel(
            "",
            """
        mov.u32 %r0, %ctaid.x;
        WAIT: ld.acquire.gpu.u32 %r1, [%out]; setp.ne.u32 %p0, %r1, %r0; @%p0 bra WAIT;
        bar.sync 0; add.u32 %r0, %r0, 1; setp.eq.u32 %p0, %t, 0; @%p0 st.release.gpu.u32 [%out], %r0;
        """);
    assertThat(Rig.run(entry, Dim3.of(200), Dim3.of(32)).getInt(0)).isEqualTo(200);
  }
}
