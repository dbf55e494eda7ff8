package dev.jptx.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.simulator.Profile.Counts;
import dev.jptx.simulator.Profile.Line;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileTest {
  private static Profile profile(int blocks, int threads, String body, boolean wanted) {
    return Rig.launch(
        Rig.kernel(
            ".file 1 \"K.java\"",
            ".shared .align 16 .b32 s[2048]; mov.u32 %r7, s;\n.loc 1 5 0\n" + body),
        Dim3.of(blocks),
        Dim3.of(threads),
        Rig.buffer(Rig.BUFFER_BYTES),
        new LaunchOptions(false, wanted));
  }

  @Test
  void countsByLineAndByWarp() {
    String body =
        """
        setp.lt.u32 %p0, %t, 36; @%p0 bra JOIN;
        .loc 1 6 0
        ld.global.u32 %r0, [%own]; nanosleep.u32 1;
        .loc 1 7 0
        JOIN: shfl.sync.idx.b32 %r0, %t, 0, 31, -1; st.u32 [%own], %r0;
        """;
    assertThat(profile(1000, 40, body, true).lines())
        .containsExactly(
            new Line("", 0, new Counts(8000, 160_000, 0, 0, 0, 0, 0, 0, 0, 0)),
            new Line("K.java", 5, new Counts(4000, 80_000, 0, 0, 0, 0, 1000, 0, 0, 0)),
            new Line("K.java", 6, new Counts(2000, 8000, 1000, 0, 1000, 0, 0, 0, 0, 0)),
            new Line("K.java", 7, new Counts(4000, 80_000, 0, 2000, 5000, 0, 0, 0, 0, 0)));
    assertThat(profile(1, 40, body, false).lines()).isEmpty();
  }

  @Test
  void aWarpsCountsDoNotDependOnItsNeighbours() {
    String body =
        """
        mov.u32 %r0, %laneid; mul.lo.u32 %r0, %r0, 9;
        LOOP: ld.global.u32 %r1, [%out]; sub.s32 %r0, %r0, 1; setp.gt.s32 %p0, %r0, 0; @%p0 bra LOOP;
        st.global.u32 [%own], 0;
        """;
    Counts one = profile(1, 32, body, true).total();
    assertThat(one.globalStores()).isEqualTo(1);
    assertThat(one.divergentBranches()).isEqualTo(31);
    assertThat(profile(1, 96, body, true).total()).isEqualTo(one.plus(one).plus(one));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0   | ld.global.u32 %r1, [%d0]                                      | 1 | 1  | 0
          4   | ld.global.u32 %r1, [%d0+4]                                    | 1 | 5  | 0
          64  | ld.u8 %r1, [%d0]                                              | 1 | 32 | 0
          16  | ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%d0]                  | 1 | 16 | 0
          16  | cp.async.cg.shared.global [%r0], [%d0], 16                    | 1 | 16 | 0
          0   | ld.shared.u32 %r1, [%r0]                                      | 0 | 0  | 0
          1   | ld.shared.u8 %r1, [%r0]                                       | 0 | 0  | 0
          8   | st.shared.u32 [%r0], 1                                        | 0 | 0  | 1
          128 | ld.shared.u32 %r1, [%r0]                                      | 0 | 0  | 31
          132 | ld.shared.u32 %r1, [%r0]                                      | 0 | 0  | 0
          8   | ld.shared.u64 %d1, [%r0]                                      | 0 | 0  | 0
          32  | ld.shared.v4.u32 {%r1, %r2, %r3, %r4}, [%r0]                  | 0 | 0  | 4
          128 | ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r1, %r2}, [%r0]    | 0 | 0  | 14
          144 | ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r1, %r2}, [%r0]    | 0 | 0  | 0
          """)
  void sectorsAndBanks(int stride, String access, long loads, long sectors, long conflicts) {
    assertThat(profile(1, 32, strided(stride, access), true).total())
        .extracting(Counts::globalLoads, Counts::sectors, Counts::bankConflicts)
        .containsExactly(loads, sectors, conflicts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0  | ld.global.u32 %r1, [%d0]          | 0  | 0  | 0
          4  | ld.global.u32 %r1, [%d0+4]        | 0  | 0  | 0
          64 | ld.global.u32 %r1, [%d0]          | 54 | 0  | 0
          4  | red.global.add.u32 [%d0], 1       | 0  | 64 | 0
          0  | atom.add.u32 %r1, [%d0], 1        | 0  | 64 | 63
          0  | red.shared.add.u32 [%r0], 1       | 0  | 64 | 62
          """)
  void stridesAndContention(int stride, String access, long wasted, long atomics, long conflicts) {
    assertThat(profile(1, 64, strided(stride, access), true).total())
        .extracting(Counts::wastedSectors, Counts::atomics, Counts::atomicConflicts)
        .containsExactly(wasted, atomics, conflicts);
  }

  private static String strided(int stride, String access) {
    return "mad.wide.u32 %d0, %t, N, %out; mad.lo.u32 %r0, %t, N, %r7;".replace("N", "" + stride)
        + access
        + ";";
  }
}
