package dev.jptx.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PtxModuleTest {
  @Test
  void givesTheSignatureOfWhatItCannotRun() {
    PtxModule module =
        PtxModule.parse(
            """
        .version 8.6 /* a comment
        */ .target sm_100a, debug
        .address_size 64
        .extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
        .global .samplerref s = { filter_mode = nearest };
        .weak .entry b(.param .u8 flag, .param .u64 .ptr .global .align 256 p, .param .s16 h,
            .param .align 16 .b8 wide[9], .param.f32 f, .param .b8 last) .maxnreg 32 .explicitcluster {
          { tex.2d.v4.f32.s32 {a, b, c, d}, [t, {x, y}]; } // }
          tcgen05.fence::before_thread_sync;
        }
        .entry a { ret; }
        .file 1 "a.cu", 17, 4
        .section .debug_str { L: .b8 107, 0 }
        """);
    assertThat(module.entryNames()).containsExactly("b", "a");
    assertThat(module.entry("b").parameters())
        .containsExactly(
            new Parameter("flag", 0, 1, Parameter.Kind.UNSIGNED),
            new Parameter("p", 8, 8, Parameter.Kind.UNSIGNED),
            new Parameter("h", 16, 2, Parameter.Kind.SIGNED),
            new Parameter("wide", 32, 9, Parameter.Kind.ARRAY),
            new Parameter("f", 44, 4, Parameter.Kind.FLOAT),
            new Parameter("last", 48, 1, Parameter.Kind.BITS));
    assertThat(module.entry("b").parameterBytes()).isEqualTo(49);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> module.entry("c"))
        .withMessageContaining("[b, a]");
  }

  @Test
  void takesTextThatEndsAsACString() {
    assertThat(PtxModule.parse(".version 8.0 .entry k { ret; }\n\0").entryNames())
        .containsExactly("k");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      nonsense                        => unknown directive
      .entry k() {                    => ends too early
      /* open                         => never closed
      // caf\u00e9                    => U+00E9
      .entry k(.param .u4 a) {}       => unknown .u4
      .entry k(.param .pred a) {}     => .pred
      .entry k(.param .b8 a[0]) {}    => not empty
      .entry k {} .entry k {}         => defined twice
      .shared .b32 a = 1;             => initializer
      """)
  void refusesMalformedText(String text, String message) {
    assertThatExceptionOfType(PtxException.class)
        .isThrownBy(() -> PtxModule.parse(".version 7.0\n" + text))
        .withMessageContainingAll("line 2", message);
  }
}
