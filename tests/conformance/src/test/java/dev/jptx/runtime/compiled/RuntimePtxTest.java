package dev.jptx.runtime.compiled;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.conformance.Ptx;
import dev.jptx.conformance.Ptxas;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The PTX that the runtime writes is legal. */
class RuntimePtxTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 8})
  void theChangeMaskAssembles(int size) {
    Ptxas.assertAssembles(new Ptx("the change mask", ChangeMask.ptx(size)));
  }

  @Test
  void theFaultLoggerAssembles() {
    Ptxas.assertAssembles(new Ptx("the fault logger", FaultLog.ptx()));
  }

  @Test
  void mirroredStoresAssemble() {
    String ptx =
        """
        .version 6.3
        .target sm_70
        .address_size 64
        .visible .entry k(.param .u64 p_out, .param .u32 p_out_length)
        {
          .reg .pred %p0;
          .reg .b32 %r0;
          .reg .b64 %rd0;
          ld.param.u64 %rd0, [p_out];
          mov.u32 %r0, %tid.x;
          setp.eq.u32 %p0, %r0, 0;
          st.global.s8 [%rd0], %r0;
          @!%p0 st.global.v2.b32 [%rd0+-8], {%r0, %r0};
          ret;
        }
        """;
    Ptx mirrored = new Ptx("mirrored stores", MirroredStores.instrument(ptx, 2));
    assertThat(mirrored.find("@%mirror (\\S+)"))
        .containsExactly("st.global.s8", "st.global.s8", "st.global.v2.b32", "st.global.v2.b32");
    Ptxas.assertAssembles(mirrored);
  }
}
