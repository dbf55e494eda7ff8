package dev.jptx.examples.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jptx.Device;
import dev.jptx.KernelException;
import dev.jptx.conformance.Ptx;
import java.util.Arrays;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class InferenceTest {
  @AutoClose final Device device = Device.simulator();

  @Test
  void quantizedProductsTakeAnyNumberOfRowsAndBlocks() {
    for (Quantization format : Quantization.values()) {
      assertThat(QuantizedProducts.error(device, format, 1, 32)).isLessThan(1);
      assertThat(QuantizedProducts.error(device, format, 7, 32 * 75)).isLessThan(1);
    }
  }

  @Test
  void blocksHaveTheLayoutOfLlamaCpp() {
    float[] weights = new float[32];
    weights[1] = -8;
    weights[17] = 3;
    byte[] block = Quantization.Q4_0.encode(weights);
    assertThat(block).hasSize(18).startsWith(0x00, 0x3C, 0x88, 0xB0, 0x88);
    assertThat(Quantization.Q4_0.decode(block)).isEqualTo(weights);
    weights[1] = -127;
    assertThat(Quantization.Q8_0.encode(weights)).hasSize(34).startsWith(0x00, 0x3C, 0, -127, 0);
  }

  @Test
  void groupsOfHeadsAttendToMorePositionsThanThereAreWarps() {
    ModelShape shape = new ModelShape(2, 4, 2, 64, 32, 37, 10);
    try (Device fast = Device.fastSimulator()) {
      Weights weights = Weights.random(fast, shape, Quantization.Q4_0);
      Decoder decoder = new Decoder(fast.newStream(), weights);
      assertThat(TextGeneration.generateAndCheck(decoder, weights, 36, 0, 5))
          .hasSize(11)
          .startsWith(36, 0, 5);
    }
  }

  @Test
  void attentionHasNoFastEntryForHeadSizesThatItRefuses() {
    assertThat(Ptx.of(DecoderKernels.class, "attend").text())
        .contains("attend_is64_wide(", "attend_is128_wide(")
        .doesNotContain("attend_wide(", "attend_fast(");
  }

  @Test
  void aDecoderStartsAfreshAndStopsAtItsContext() {
    ModelShape shape = new ModelShape(1, 1, 1, 128, 288, 259, 2);
    Weights weights = Weights.random(device, shape, Quantization.Q8_0);
    Decoder decoder = new Decoder(device.defaultStream(), weights);
    int[] tokens = TextGeneration.generateAndCheck(decoder, weights, 258);
    decoder.replayStep();
    assertThatExceptionOfType(KernelException.class).isThrownBy(decoder::tokens);
    assertThat(decoder.generate(new int[] {258}, 1)).isEqualTo(Arrays.copyOf(tokens, 2));
    assertThatIllegalArgumentException().isThrownBy(() -> decoder.generate(new int[] {1}, 3));
    assertThatIllegalArgumentException().isThrownBy(() -> decoder.start(new int[] {259}));
  }
}
