package dev.jptx.benchmarks.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jptx.Device;
import dev.jptx.benchmarks.Tools;
import dev.jptx.benchmarks.measure.Size;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class SuitesTest {
  @TestFactory
  List<DynamicTest> javaHasTheBitsOfTheJvmAndNvccIsClose() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Suite suite : Suite.ALL) {
      String baseline = Files.readString(Tools.yardstickWith("nvcc").compile(suite.name()));
      for (Program program : suite.programs()) {
        tests.add(dynamicTest(program.name(), () -> compare(suite, program, baseline)));
      }
    }
    return tests;
  }

  private static void compare(Suite suite, Program program, String baseline) {
    try (Device simulator = ScaleModel.open(Device::simulator, program, Size.SMALL);
        Device jvm = Device.jvm()) {
      Contender oracle = Contender.java(suite, jvm);
      Contender java = Contender.java(suite, simulator);
      int round = program.sizes().at(Size.SMALL, false);
      int odd = program.sizes().at(Size.SMALL, true);
      double inexact = program.isExact() ? 0 : program.tolerance();
      assertThat(java.differenceFrom(oracle, program, round, inexact)).isEmpty();
      assertThat(java.differenceFrom(oracle, program, odd, inexact)).isEmpty();
      assertThat(
              Contender.nvcc(baseline, simulator)
                  .differenceFrom(oracle, program, odd, program.tolerance()))
          .isEmpty();
    }
  }
}
