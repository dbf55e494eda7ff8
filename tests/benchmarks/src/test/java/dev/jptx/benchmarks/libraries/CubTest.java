package dev.jptx.benchmarks.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.benchmarks.Tools;
import dev.jptx.benchmarks.measure.Yardstick;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CubTest {
  /** In a JVM with one processor, where no block spins and so the counts never vary. */
  @Test
  void theAlgorithmsAgreeWithCubAndHaveNoMoreGlobalInstructionsOrSectors() throws IOException {
    Yardstick yardstick = Tools.yardstickWith("nvcc");
    String table =
        Yardstick.run(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:ActiveProcessorCount=1",
            "-cp",
            System.getProperty("java.class.path"),
            CubReport.class.getName(),
            yardstick.module,
            1 << 22, // At small sizes, a range's sum has a few more sectors than CUB's.
            100_003);
    assertThat(table.lines()).as(table).hasSize(10);
  }
}
