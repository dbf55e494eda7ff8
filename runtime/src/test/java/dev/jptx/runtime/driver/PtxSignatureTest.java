package dev.jptx.runtime.driver;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PtxSignatureTest {
  @ParameterizedTest
  @ValueSource(
      strings = {" .align 64 ", "\t.align 128 ", "  .align  32 ", " .align 0x40 ", " .align\t64"})
  void aLargeAlignmentIsNoticedInAnySpelling(String alignment) {
    String ptx = ".entry k(.param .u32 n, .param" + alignment + ".b8 map[128]) { ret; }";
    assertThat(PtxSignature.mayHaveOveralignedParameter(ptx)).isTrue();
    assertThat(PtxSignature.parseAll(ptx).get("k").slots().get(1).offset()).isGreaterThan(16);
  }

  @Test
  void usualCodeNeedsNoParsing() {
    String ptx = ".entry k(.param .align 8 .b8 pair[16]) { barrier.sync.aligned 0; ret; }";
    assertThat(PtxSignature.mayHaveOveralignedParameter(ptx)).isFalse();
  }
}
