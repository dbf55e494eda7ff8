package dev.jptx.benchmarks.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Device;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Steps;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlgorithmChecksTest {
  @Test
  void passOnTheSimulator() {
    try (Device simulator = Device.simulator()) {
      assertThat(AlgorithmChecks.passOn(simulator, Size.SMALL)).isTrue();
    }
  }

  @Test
  void replaysPassOnTheSimulator() {
    try (Device simulator = Device.fastSimulator()) {
      assertThat(GraphTable.passOn(simulator, Size.SMALL)).isTrue();
    }
  }

  @Test
  void aFailedStepFailsTheCheckAndTheRestStillRun() {
    List<String> ran = new ArrayList<>();
    Runnable failing =
        () -> {
          throw new IllegalStateException("on purpose");
        };
    assertThat(Steps.allPass(List.of(failing, () -> ran.add("second")))).isFalse();
    assertThat(ran).containsExactly("second");
  }

  @Test
  void aShareAbove100MeansThatWeAreFaster() {
    assertThat(new Contest(2, 3).rates(12)).matches(" +6.0 +4.0 +150%");
    assertThat(new Contest(2, Double.NaN).rates(12)).matches(" +6.0 +- +-");
  }
}
