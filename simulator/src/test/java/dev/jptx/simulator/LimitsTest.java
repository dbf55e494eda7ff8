package dev.jptx.simulator;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Short texts that would take a reader without limits all its stack or heap. */
class LimitsTest {
  private static final int DEEP = 30_000;

  @ParameterizedTest(name = "{0}{1}{2}{3}")
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      mov.b32 %r0,   # (      # 1    # )   # malformed
      mov.b32 %r0,   # -      # 1    # ''  # malformed
      mov.b32 %r0,   # 1?1:   # 1    # ''  # malformed
      mov.b32 %r0,   # {      # %h0  # }   # malformed
      ld.b32 %r0,    # [      # %out # ]   # malformed
      setp.eq.b32    # %p0|   # %p1  # ''  # malformed
      ''             # {      # ret; # }   # nest more than
      """)
  void refusesDeepNesting(String start, String open, String core, String close, String message) {
    assertRefused("", start + " " + open.repeat(DEEP) + core + close.repeat(DEEP) + ";", message);
  }

  @Test
  void refusesADeepInitializer() {
    String variable = ".global .b8 a" + "[1]".repeat(DEEP);
    assertRefused(
        variable + " = " + "{".repeat(DEEP) + "1" + "}".repeat(DEEP) + ";",
        "mov.u64 %d0, a;",
        "nest more than");
  }

  @Test
  void refusesALongChainOfCalls() {
    assertRefused(
        each(DEEP, i -> ".func f%s { call f%s; }".formatted(i, i + 1)),
        "call f0;",
        "nest more than");
  }

  @Test
  void refusesCallsThatMultiply() {
    String padding = " ".repeat(100);
    assertRefused(
        each(60, i -> ".func f%s { call f%s; %s call f%2$s; }".formatted(i, i + 1, padding))
            + ".func f60 {}",
        "call f0;",
        "inlining the calls takes more than");
  }

  @Test
  void refusesAHugeRangeOfTargets() {
    assertRefused("", "table: .branchtargets way<2000000000>;", "targets are not supported");
  }

  @Test
  void initializesALongChainOfVariables() {
    String chain = each(DEEP, i -> ".global .u64 v%s = v%s;".formatted(i + 1, i));
    Entry entry =
        Rig.kernel(
            ".global .u64 v0 = 7;" + chain,
            """
            mov.u64 %%d0, v%s;
            next: ld.global.u64 %%d0, [%%d0]; setp.gt.u64 %%p0, %%d0, 100; @%%p0 bra next;
            st.u64 [%%out], %%d0;
            """
                .formatted(DEEP));
    assertThat(Rig.run(entry, Dim3.of(1), Dim3.of(1)).getLong(0)).isEqualTo(7);
  }

  private static String each(int count, IntFunction<String> text) {
    return IntStream.range(0, count).mapToObj(text).collect(joining());
  }

  private static void assertRefused(String declarations, String body, String message) {
    assertThatExceptionOfType(PtxException.class)
        .isThrownBy(() -> Rig.run(Rig.kernel(declarations, body), Dim3.of(1), Dim3.of(1)))
        .withMessageContaining(message);
  }
}
