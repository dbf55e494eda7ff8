package dev.jptx.ir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jptx.ir.IrKernel;
import dev.jptx.ir.PassListener;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.text.IrParser;
import dev.jptx.ir.text.IrPrinter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PipelineTest {
  private static final int KERNELS = Integer.getInteger("jptx.randomKernels", 1000);

  @Test
  void everyEntryKeepsWhatRandomKernelsDo() {
    Map<String, Integer> compared = new HashMap<>();
    for (int seed = 0; seed < KERNELS; seed++) {
      IrKernel original = RandomKernels.generate(seed);
      for (KernelEntry entry : optimize(seed, PassListener.NONE)) {
        compared.merge(
            entry.name(), Interpreter.assertSameBehaviour(original, entry, 24), Integer::sum);
      }
    }
    // A rare kernel also has entries for more threads than the interpreter runs.
    assertThat(List.of("", "fast", "wide"))
        .allSatisfy(name -> assertThat(compared.get(name)).as(name).isGreaterThan(KERNELS / 20));
  }

  @Test
  void everyDumpParsesBackToItself() {
    List<String> dumps = new ArrayList<>();
    for (int seed = 0; seed < 30; seed++) {
      optimize(seed, (stage, text) -> dumps.add(text.get()));
    }
    assertThat(dumps)
        .anyMatch(dump -> dump.contains("\nrequire "))
        .anyMatch(dump -> dump.contains("\ndisjoint"))
        .allSatisfy(dump -> assertThat(IrPrinter.print(IrParser.parseEntry(dump))).isEqualTo(dump));
  }

  @Test
  void aPassThatBreaksTheIrIsNamed() {
    KernelEntry entry = new KernelEntry(RandomKernels.generate(1));
    Runnable careless = () -> entry.kernel().entry().body().remove(0);
    assertThatThrownBy(() -> new Pipeline(PassListener.NONE).run(entry, "Careless", careless))
        .hasMessageContaining("'Careless'");
  }

  @Test
  void theTableUsesEveryPassInAnOrderThatItNeeds() {
    List<Pass> table = Stream.of(Stage.values()).flatMap(stage -> stage.passes().stream()).toList();
    assertThat(table).contains(Pass.values());
    assertThat(Stage.ORDER)
        .allSatisfy(
            order ->
                assertThat(table.lastIndexOf(order.earlier()))
                    .as(order.reason())
                    .isLessThan(table.indexOf(order.later())));
  }

  @ParameterizedTest
  @EnumSource
  void aPassCanBeSkippedUnlessItIsRequired(Pass pass) {
    if (pass.isRequired()) {
      assertThatThrownBy(() -> new Pipeline(PassListener.NONE, Set.of(pass)))
          .hasMessageContaining(pass + " cannot be skipped");
      return;
    }
    Pipeline pipeline = new Pipeline(PassListener.NONE, Set.of(pass));
    for (int seed = 0; seed < 4; seed++) {
      for (KernelEntry entry : optimize(seed, pipeline)) {
        Interpreter.assertSameBehaviour(RandomKernels.generate(seed), entry, 8);
      }
    }
    assertThat(pipeline.nanoseconds()).doesNotContainKey(pass).containsKey(Pass.ADDRESS_LOWERING);
  }

  @Test
  void theDocsDescribeEveryPass() throws IOException {
    String page = Files.readString(Path.of("../docs/ir.md"));
    assertThat(Pass.values()).allSatisfy(pass -> assertThat(page).contains("| `" + pass + "` |"));
  }

  @Test
  void anUnknownPassIsRefusedWithTheNames() {
    assertThatThrownBy(() -> Pass.named("unroll")).hasMessageContainingAll("'unroll'", "Unrolling");
  }

  private static List<KernelEntry> optimize(int seed, PassListener trace) {
    return optimize(seed, new Pipeline(trace));
  }

  private static List<KernelEntry> optimize(int seed, Pipeline pipeline) {
    IrKernel kernel = RandomKernels.generate(seed);
    pipeline.prepare(kernel);
    return Entries.of(kernel, List.of(), List.of(), pipeline);
  }
}
