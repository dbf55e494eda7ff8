package dev.jptx.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Device;
import dev.jptx.benchmarks.libraries.HopperTable;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Yardstick;
import dev.jptx.examples.hopper.HopperGemm;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HopperSassTest {
  /** What issues a product, waits for one, or would make the tensor cores wait. */
  private static final Pattern EVENT =
      Pattern.compile("\\b(HGMMA|WARPGROUP\\.DEPBAR|BAR\\.RED|MUFU\\.EX2|LDG|STG)\\b");

  /**
   * The order is of products (H), waits (W), exponentials (E), counts of a warpgroup (B) and plain
   * global accesses (L and S). In the attention's loop, exponentials run between its two waits. The
   * plain stores are those of rows that end within 16 bytes.
   */
  @ParameterizedTest
  @CsvSource({
    "HopperGemm, halves, H{4}W+SS",
    "HopperGemm, denseLayer, 'H{4}W(W|L){1,70}SS'",
    "FlashAttention, causal, 'H{8}WE+H{16}WE{32,}WE*H{8}WS'"
  })
  void productsAreAdjacentAndNothingSpills(
      String type, String kernel, String order, @TempDir Path folder) throws Exception {
    Class<?> owner = Class.forName(HopperGemm.class.getPackageName() + "." + type);
    Path ptx = Tools.yardstickWith("ptxas", "nvdisasm").ptxOf(owner, kernel);
    Path cubin = folder.resolve("kernel.cubin");
    String entry = "jptx_" + kernel + "_fast";
    assertThat(Yardstick.run("ptxas", "-v", "-arch=sm_90a", "-e", entry, ptx, "-o", cubin))
        .contains("0 bytes stack frame, 0 bytes spill stores", "Used 168 registers")
        .doesNotContain("C75");
    String sass = Yardstick.run("nvdisasm", "-c", cubin);
    assertThat(sass).contains("USETMAXREG", "UTMALDG", "UTMASTG");
    List<String> events =
        EVENT
            .matcher(sass)
            .results()
            .map(event -> event.group().replace("MUFU.", "").substring(0, 1))
            .toList();
    assertThat(String.join("", events)).matches(order);
  }

  @Test
  void theGpuChecksPartPassesOnTheSimulator() {
    try (Device simulator = Device.fastSimulator()) {
      assertThat(HopperTable.passOn(simulator, Size.SMALL)).isTrue();
    }
  }
}
