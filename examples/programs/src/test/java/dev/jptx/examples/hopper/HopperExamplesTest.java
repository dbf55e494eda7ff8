package dev.jptx.examples.hopper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jptx.Device;
import dev.jptx.Profile;
import dev.jptx.hopper.TensorMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The checks throw unless a kernel agrees with plain Java, and the sanitizer finds nothing. */
class HopperExamplesTest {
  @AutoClose final Device device = Device.simulator();
  final HopperChecks checks = new HopperChecks(device);

  private Profile.Line profileOf(Runnable check) {
    Profile profile = device.profile(check);
    assertThat(profile.entries()).singleElement().asString().endsWith("_fast");
    assertThat(profile.total().bankConflicts()).isZero();
    return profile.total();
  }

  /** The second goes round the stages and over several tiles; the third has more than one band. */
  @ParameterizedTest
  @CsvSource({"1, 1, 1", "259, 515, 321", "2305, 9, 7"})
  void float16Products(int m, int n, int k) {
    profileOf(() -> checks.halfProduct(m, n, k));
  }

  @Test
  void anEpilogueAddsNoTrafficButTheBias() {
    Profile.Line plain = profileOf(() -> checks.bfloat16Product(150, 200, 128));
    Profile.Line fused = profileOf(() -> checks.denseLayer(150, 200, 128));
    assertThat(fused.globalStores()).isEqualTo(plain.globalStores());
    // Each of a cluster's 16 consuming warps reads each sector of the bias twice.
    assertThat(fused.sectors() - plain.sectors()).isBetween(1L, 16 * 2 * 256 / 8L);
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "3, 129", "1, 400"})
  void causalAttention(int heads, int tokens) {
    profileOf(() -> checks.attention(heads, tokens));
  }

  @Test
  void theExampleRunsOnTheCpu() {
    try (Device cpu = Device.cpu()) {
      assertThat(cpu.profile(() -> HopperChecks.run(cpu)).entries()).hasSize(3);
    }
  }

  @Test
  void shapesThatDoNotMatchAreRefused() {
    TensorMap.Halves wide = TensorMap.of(device.halves(16), 1, 16);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new HopperGemm(device).multiply(wide, wide, wide))
        .withMessage("1 x 16 times 1 x 16 is not 1 x 16");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new FlashAttention(device).attend(wide, wide, wide, wide))
        .withMessageEndingWith("is not 1 layers of 1 x 128");
  }
}
