package dev.jptx.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Device;
import dev.jptx.benchmarks.measure.CountedWork.Pass;
import dev.jptx.benchmarks.measure.Instruction;
import dev.jptx.benchmarks.measure.Yardstick;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RecordedCountsTest {
  @ParameterizedTest
  @EnumSource
  void noCountIsWorseThanItsRecord(Benchmark benchmark) throws IOException {
    Yardstick yardstick = Tools.yardstickWith("ptxas", "nvdisasm");
    try (Device simulator = Device.fastSimulator()) {
      Counts counts =
          Counts.of(benchmark, BenchmarkBuild.CHECKED, new Bench(simulator, ""), yardstick);
      assertThat(
              new RecordedCounts(yardstick.module)
                  .setbacks(benchmark, counts, Yardstick.ptxasRelease()))
          .as("setbacks; if they are meant, run scripts/sass-report --record")
          .isEmpty();
    }
  }

  @Test
  void anotherPtxasGetsSlackOnlyForSass(@TempDir Path module) throws IOException {
    Files.createDirectory(module.resolve("yardstick"));
    RecordedCounts ledger = new RecordedCounts(module);
    Counts old = counts(20, 100, 32);
    ledger.record(List.of(new Rivals(Benchmark.SAXPY, old, old)), "13.0");

    assertThat(ledger.setbacks(Benchmark.SAXPY, counts(19, 90, 20), "13.0")).isEmpty();
    assertThat(ledger.setbacks(Benchmark.SAXPY, counts(21, 100, 33), "13.0"))
        .containsExactly(
            "saxpy.instructions was 20, and is 21", "saxpy.occupancy was 100, and is 75");
    assertThat(ledger.setbacks(Benchmark.SAXPY, counts(21, 101, 33), "12.4"))
        .containsExactly("saxpy.sectors was 100, and is 101");
    assertThat(ledger.setbacks(Benchmark.SAXPY, counts(30, 100, 32), "12.4")).hasSize(1);
  }

  private static Counts counts(int instructions, int sectors, int registers) {
    Pass pass = new Pass(Collections.nCopies(instructions, new Instruction("", "FADD", "")), 1);
    return new Counts("entry", List.of(pass), 10, sectors, registers, 0);
  }
}
