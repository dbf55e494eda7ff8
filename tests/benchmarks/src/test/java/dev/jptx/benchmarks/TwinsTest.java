package dev.jptx.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Device;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.conformance.Ptxas;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TwinsTest {
  @AutoClose final Device simulator = Device.simulator();

  @ParameterizedTest
  @EnumSource
  void twinsAndNvccAgreeWithTheJvm(Benchmark benchmark) throws IOException {
    assertThat(Comparison.withJvm(benchmark, bench(baseline()))).isEmpty();
  }

  /** The small sizes are odd, so they miss the entries that large launches take. */
  @ParameterizedTest
  @EnumSource
  void twinsAgreeWithNvccInTheEntriesThatAreCounted(Benchmark benchmark) throws IOException {
    assertThat(Comparison.withBaseline(benchmark, bench(baseline()), Size.MODEL)).isEmpty();
  }

  @Test
  void aWrongKernelIsFound() throws IOException {
    Bench wrong = bench(baseline().replace("0f3E4CCCCD", "0f3E4CCCCE")); // stencil5's 0.2f
    assertThat(Comparison.withJvm(Benchmark.STENCIL5, wrong))
        .singleElement()
        .asString()
        .contains("nvcc on simulator");
    assertThat(Comparison.withBaseline(Benchmark.STENCIL5, wrong, Size.SMALL)).hasSize(2);
  }

  @Test
  void onlyStreamingKernelsAreTimedBesideACopy() throws IOException {
    Bench bench = bench(baseline());
    assertThat(TwinTimes.of(Benchmark.SAXPY, bench, Size.SMALL, Duration.ZERO).copy()).isPresent();
    assertThat(TwinTimes.of(Benchmark.FIR, bench, Size.SMALL, Duration.ZERO).copy()).isEmpty();
  }

  @TestFactory
  Stream<DynamicTest> ptxasAssemblesEveryTwin() throws Exception {
    return Ptxas.assembleAllBeside(Twins.class);
  }

  private Bench bench(String ptx) {
    return new Bench(simulator, ptx);
  }

  private static String baseline() throws IOException {
    return Files.readString(Tools.yardstickWith("nvcc").baseline());
  }
}
