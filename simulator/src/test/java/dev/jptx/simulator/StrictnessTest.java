package dev.jptx.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrictnessTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      frobnicate.b32 %r0;                                   => unknown or unsupported instruction
      add.quickly.s32 %r0, 1, 2;                            => modifier .quickly
      add.sat.u32 %r0, 1, 2;                                => modifier .sat
      cvt.rn.f64.f32 %d0, %r0;                              => modifier .rn
      cvt.f64.s32 %d0, %r0;                                 => needs one of .rn
      mul.s32 %r0, 1, 2;                                    => needs one of .lo
      setp.lt.b32 %p0, 1, 2;                                => needs one of .eq
      shl.s32 %r0, 1, 2;                                    => needs a type
      add.u8 %h0, 1, 2;                                     => needs a type
      add.s32 %r0, 1;                                       => too few operands
      add.s32 %r0, 1, 2, 3;                                 => too many operands
      add.s32 %r8, 1, 2;                                    => %r8 is not a declared register
      { .reg .b32 x; } mov.b32 x, 1;                        => x is not a declared register
      add.s64 %d0, %d1, %r0;                                => %r0 is a .b32 register
      popc.b64 %d0, 1;                                      => %d0 is a .b64 register
      ld.u64 %r0, [%out];                                   => %r0 is a .b32 register
      ld.global.u32 %r0, [%r1];                             => %r1 is a .b32 register
      .reg .f32 f; add.s32 %r0, f, 1;                       => f is a .f32 register
      .reg .f64 f; ld.f32 f, [%out];                        => f is a .f64 register
      add.f32 %r0, %r1, 1;                                  => literal
      add.u32 %r0, %tid.x, 1;                               => only be read by mov
      ld.u32 %r0, [%out+2147483648];                        => outside signed 32 bits
      ld.u32 %r0, [%out+-2147483649];                       => outside signed 32 bits
      ld.u32 %r0, [%out-4];                                 => malformed
      ld.param.u64 %d0, [out+8];                            => beyond the 8 bytes of parameter out
      ld.param.u32 %r0, [out+2];                            => misaligned
      st.param.u64 [out], 1;                                => read-only
      bra nowhere;                                          => undefined label nowhere
      call missing;                                         => not a function with a body
      """)
  void refusesText(String body, String message) {
    Entry entry = Rig.kernel("", "ret; " + body);
    assertThatExceptionOfType(PtxException.class)
        .isThrownBy(() -> Rig.run(entry, Dim3.of(1), Dim3.of(1)))
        .withMessageContaining(message)
        .satisfies(e -> assertThat(e.line()).isEqualTo(8));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      ld.u32 %r0, [%out+2];                                                => misaligned address
      mad.wide.u32 %d0, %t, 6, %out; st.u32 [%d0], 0;                      => misaligned address
      ld.v2.u32 {%r0, %r1}, [%own];                                        => misaligned address
      ld.u8 %r0, [%out+-1];                                                => at offset -1 of an allocation
      st.u32 [%own+16380], 0;                                              => at offset 16384 of an allocation
      ld.u32 %r0, [%own+2147483644];                                       => stray address
      ld.global.u32 %r0, [0];                                              => in no allocation
      ld.shared.u32 %r0, [%out];                                           => stray address
      .shared .b32 a[1], b[1]; st.shared.u32 [b], 0; st.u32 [a+4], 0;      => at offset 4 of a
      .extern .shared .b32 a[]; st.shared.u32 [a+64], 0;                   => which has 64 bytes
      .local .b32 a[2]; ld.local.u32 %r0, [a+8];                           => at offset 8 of a
      mov.u64 %d0, out; ld.param.u32 %r0, [%d0+8];                         => at offset 8 of out
      .const .b32 c; cvta.const.u64 %d0, c; st.u32 [%d0], 0;               => read-only
      st.u32 [%out], %r0;                                                  => the stored value is unset
      add.s32 %r1, %r0, 1; st.u32 [%out], %r1;                             => the stored value is unset
      setp.eq.u32 %p0, %t, 0; @%p0 mov.u32 %r0, 1; st.u32 [%own], %r0;     => thread (1, 0, 0)
      mov.u32 %r0, 1; @%p0 mov.u32 %r0, 2; st.u32 [%own], %r0;             => the stored value is unset
      selp.b32 %r0, 1, 2, %p0; st.u32 [%own], %r0;                         => the stored value is unset
      .local .b32 a; ld.local.u32 %r0, [a]; st.u32 [%own], %r0;            => the stored value is unset
      .local .b32 a; st.u32 [a], %r1; ld.u32 %r0, [a]; st.u32 [%own], %r0; => the stored value is unset
      div.u32 %r0, 1, %t; st.u32 [%own], %r0;                              => the stored value is unset
      rem.s64 %d0, 1, 0; st.u64 [%out], %d0;                               => the stored value is unset
      div.s32 %r0, -2147483648, -1; st.u32 [%own], %r0;                    => the stored value is unset
      addc.u32 %r0, 1, 2; st.u32 [%own], %r0;                              => the stored value is unset
      shfl.sync.idx.b32 %r0, %t, 5, 31, -1; st.u32 [%own], %r0;            => the stored value is unset
      ld.u32 %r0, [%d0];                                                   => the address is unset
      atom.add.u32 %r0, [%out], %r1;                                       => the operand is unset
      @%p0 bra L; L:                                                       => the guard is unset
      @%p0 st.u32 [%out], 1;                                               => the guard is unset
      T: .branchtargets L; brx.idx %t, T; L:                               => branch index 1 is outside
      vote.sync.any.pred %p0, 1, 1;                                        => not in its member mask
      setp.eq.u32 %p0, %t, 0; @%p0 bar.sync 0; @!%p0 bar.sync 1;           => deadlock
      trap;                                                                => trapped
      """)
  void refusesToRun(String body, String message) {
    assertThatExceptionOfType(SimulationException.class)
        .isThrownBy(() -> Rig.run(2, body))
        .withMessageContaining(message);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      mov.b32 %r1, %r2; mul.lo.s32 %r1, %r1, 3; mov.b32 %r0, 7;                            => 7
      div.u32 %r1, 7, %t; setp.eq.u32 %p0, %t, 0; selp.b32 %r0, 7, %r1, %p0;               => 7
      setp.eq.u32 %p0, %t, 9; and.pred %p0, %p0, %p1; selp.b32 %r0, 1, 7, %p0;             => 7
      setp.ne.u32 %p0, %t, 9; or.pred %p0, %p1, %p0; selp.b32 %r0, 7, 1, %p0;              => 7
      .local .b32 a; st.u32 [a], %r1; mov.b32 %r0, 7;                                      => 7
      @%p0 mov.u32 %r1, 1; mov.b32 %r0, 7;                                                 => 7
      setp.eq.u32 %p0, %t, 9; @%p0 st.u32 [%d0], %r1; mov.b32 %r0, 7;                      => 7
      add.s64 %d0, %out, 2147483648; st.u8 [%d0+-2147483648], 7; ld.u8 %r0, [%out];        => 7
      sub.s64 %d0, %out, 2147483647; st.u8 [%d0+2147483647], 7; ld.u8 %r0, [%out];         => 7
      """)
  void allowsWhatCannotMatter(String body, int expected) {
    assertThat(Rig.ints(Rig.run(2, body + "st.u32 [%own], %r0;"), 2)).containsOnly(expected);
  }

  @ParameterizedTest
  @CsvSource({"0", "63", "64", "199"})
  void oneUnsetLaneAmongManyIsFound(int lane) {
    assertThatExceptionOfType(SimulationException.class)
        .isThrownBy(
            () ->
                Rig.run(
                    200, "sub.u32 %r0, %t, " + lane + "; div.u32 %r0, 1, %r0; st.u32 [%own], %r0;"))
        .withMessageContaining("thread (" + lane + ", 0, 0)");
  }

  @Test
  void registersDoNotOutliveTheirBlock() {
    Entry entry =
        Rig.kernel(
            "",
            "mov.u32 %r0, %ctaid.x; setp.lt.u32 %p0, %r0, 9; @%p0 mov.u32 %r1, 1; st.u32 [%own], %r1;");
    assertThatExceptionOfType(SimulationException.class)
        .isThrownBy(() -> Rig.run(entry, Dim3.of(10), Dim3.of(1024)))
        .withMessageContaining("block (9, 0, 0)");
  }

  @Test
  void faultSaysWhereItHappened() {
    Entry entry =
        Rig.kernel(
            ".file 1 \"Blas.java\"",
            """
        mov.u32 %r0, %ctaid.y; mov.u32 %r1, %tid.z; mul.lo.u32 %r0, %r0, %r1; setp.eq.u32 %p0, %r0, 6;
        .loc 1 31 0
        .loc 1 42 0, function_name F, inlined_at 1 31 0
        @%p0   st.u32 [%out+1], 0;
        """);
    SimulationException e =
        catchThrowableOfType(
            SimulationException.class, () -> Rig.run(entry, new Dim3(1, 4, 1), new Dim3(1, 1, 3)));
    assertThat(e.entry()).isEqualTo("k");
    assertThat(e.block()).isEqualTo(new Dim3(0, 3, 0));
    assertThat(e.thread()).isEqualTo(new Dim3(0, 0, 2));
    assertThat(e.line()).isEqualTo(11);
    assertThat(e.instruction()).isEqualTo("@%p0 st.u32 [%out+1], 0");
    assertThat(e.sourceFile()).isEqualTo("Blas.java");
    assertThat(e.sourceLine()).isEqualTo(42);
  }
}
