package dev.jptx.ir.prover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jptx.ir.IrKernel;
import dev.jptx.ir.text.IrParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Whatever the prover claims holds in each run that meets the claim's preconditions. */
class SoundnessTest {
  private static final long FIRST = Long.getLong("jptx.test.seed", 0);
  private static final int KERNELS = Integer.getInteger("jptx.randomKernels", 300);

  @TestFactory
  Stream<DynamicTest> inWrittenKernels() throws IOException {
    String file = Files.readString(Path.of("src/test/resources/prover/edges.ir"));
    return Stream.of(file.split("\n(?=kernel )"))
        .skip(1)
        .map(IrParser::parse)
        .map(kernel -> dynamicTest(kernel.name(), () -> checkEveryValue(kernel)));
  }

  private static void checkEveryValue(IrKernel kernel) {
    assertThat(new Claims(kernel, new Random(1), kernel.valueCount()).check(400)).isPositive();
  }

  @Test
  void inRandomKernels() {
    long refusals = 0;
    for (long seed = FIRST; seed < FIRST + KERNELS; seed++) {
      Random random = new Random(seed * 0x9E3779B97F4A7C15L);
      refusals += new Claims(RandomIntegers.generate(random), random, 3).check(40);
    }
    assertThat(refusals).isGreaterThan(100L * KERNELS);
  }
}
