package dev.jptx.ir.passes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jptx.ir.Kernel;
import dev.jptx.ir.Trace;
import dev.jptx.ir.text.IrParser;
import dev.jptx.ir.text.IrPrinter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PipelineTest {
  private static final int KERNELS = Integer.getInteger("jptx.randomKernels", 3000);

  @Test
  void keepsWhatRandomKernelsDo() {
    for (int seed = 0; seed < KERNELS; seed++) {
      Kernel original = RandomKernels.generate(seed);
      Kernel optimized = RandomKernels.generate(seed);
      Pipeline.optimize(optimized, Trace.NONE);
      for (int inputs = 0; inputs < 24; inputs++) {
        assertThat(Interpreter.run(optimized, inputs))
            .as(() -> IrPrinter.print(original) + IrPrinter.print(optimized))
            .isEqualTo(Interpreter.run(original, inputs));
      }
    }
  }

  @Test
  void everyDumpParsesBackToItself() {
    List<String> dumps = new ArrayList<>();
    for (int seed = 0; seed < 50; seed++) {
      Pipeline.optimize(RandomKernels.generate(seed), (stage, text) -> dumps.add(text.get()));
    }
    assertThat(dumps).hasSize(50 * Pipeline.PASSES.size());
    dumps.forEach(dump -> assertThat(IrPrinter.print(IrParser.parse(dump))).isEqualTo(dump));
  }

  @Test
  void aPassThatBreaksTheIrIsNamed() {
    Pipeline.Pass careless =
        new Pipeline.Pass("careless", kernel -> kernel.entry().body().remove(0));
    assertThatThrownBy(() -> Pipeline.run(RandomKernels.generate(1), careless, Trace.NONE))
        .hasMessageContaining("'careless'");
  }
}
