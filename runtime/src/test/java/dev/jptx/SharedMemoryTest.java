package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jptx.fixture.TextKernel;
import org.junit.jupiter.api.Test;

class SharedMemoryTest extends OnEveryDevice {
  private final TextKernel kernel =
      new TextKernel(
          "shared.bytes=16\nwholeWarps=true\n",
          TextKernel.entry(
              "k",
              """
              .shared .align 16 .b8 fixed[16];
              st.shared.u32 [fixed], 1;
              mov.u32 %r1, %dynamic_smem_size;
              st.global.u32 [%d0], %r1;
              """));

  private int launch(Device on, Grid grid) {
    int[] out = {-1};
    kernel.on(on).begin(grid).put(out).launch();
    return out[0];
  }

  @Test
  void anySizeUpToTheLimitArrives() {
    for (int bytes : new int[] {0, 48 << 10, 100, (227 << 10) - 16}) {
      assertThat(launch(device, ONE.sharedBytes(bytes).blockSize(32)))
          .isEqualTo(kind == Kind.JVM ? -1 : bytes);
    }
  }

  @Test
  void theLimitsAreNamed() {
    assertThatIllegalArgumentException().isThrownBy(() -> ONE.sharedBytes(-1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launch(device, ONE.sharedBytes(227 << 10)))
        .withMessageContainingAll("16 bytes of static", "232448 of dynamic", "at most 232432");
    if (kind == Kind.CUDA) {
      try (Device older = Device.cuda(1)) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> launch(older, ONE.sharedBytes(64 << 10)))
            .withMessageContainingAll("16 bytes of static", "sm_75", "at most 65520");
      }
    }
  }

  @Test
  void partialWarpsAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launch(device, ONE.blockSize(8, 5)))
        .withMessageContainingAll("40 threads", "multiple of 32");
  }
}
