package dev.jptx.ir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.PassListener;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.text.IrParser;
import dev.jptx.ir.text.IrPrinter;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Four times the code may cost about four times the memory, and the launcher as many tests. */
class LinearGrowthTest {
  private static final int SHORT = 50;

  /**
   * One link of a chain. {@code #} is its number; it ends in block {@code bD}, and passes {@code
   * v7} on.
   */
  enum Link {
    UNEQUAL_GUARD(
        "v10 = mul v5, #/v11 = eq v6, v10/branch v11, bB, bC/bC:/v12 = add v6, #/LOAD/jump bD(v15)"),
    LESS_GUARD(
        "v10 = mul v5, #/v12 = add v6, v10/v11 = lt v12, v4/branch v11, bC, bB/bC:/LOAD/jump bD(v15)"),
    GUARD_ON_DATA("v12 = add v6, #/LOAD/v11 = lt v6, v15/branch v11, bC, bB/bC:/jump bD(v15)"),
    CHECK("v12 = add v6, #/LOAD/jump bD(v15)"),
    CHECK_OF_DATA("v12 = add v7, #/LOAD/jump bD(v15)"),
    STORE(
        "v10 = mul v6, 1024/v12 = add v10, #/LOAD/v16 = element 4 v0, v12/store s32 v16, v15/jump bD(v15)"),
    BRANCH(
        "v12 = add v6, #/v11 = lt v12, v4/branch v11, bB, bC/bC:/jump bD(v7)/bB:/LOAD/jump bD(v15)"),
    BRANCH_ON_DATA(
        "v11 = lt v7, #/branch v11, bB, bC/bC:/jump bD(v7)/bB:/v12 = add v6, #/LOAD/jump bD(v15)"),
    MOVING_INDEX(
        "v12 = add v7, 1/v13 = ult v12, v1/check \"i\" v13/v11 = lt v6, #/branch v11, bB, bC/bC:/jump bD(v7)/bB:/store s32 v0, #/jump bD(v12)"),
    LOOP(
        "jump bE(0, v7)/bE(v12: i32, v7: i32):/v11 = lt v12, v4/branch v11, bB, bC/bC:/jump bD(v7)/bB:/LOAD/v16 = add v12, v5/jump bE(v16, v15)");

    private final String text;

    Link(String text) {
      this.text =
          text.replace(
              "LOAD",
              "v13 = ult v12, v1/check \"i\" v13/v14 = element 4 v0, v12/v14 = load s32 v14/v15 = add v7, v14");
    }

    IrKernel chain(int length) {
      StringBuilder all =
          new StringBuilder(
              "kernel k(a: array 4 i32, out: array 4 i32, n: s32, m: s32)/b0:/v0 = argument a 0/v1 = argument a 1/v2 = argument out 0/v4 = argument n 0/v5 = argument m 0/v6 = special globalId.x/v7 = argument m 0/");
      for (int i = 1; i <= length; i++) {
        String link = text + "/bD(v7: i32):/";
        for (int block = 0; block < 4; block++) {
          link = link.replace("b" + "BCED".charAt(block), "b" + (4 * i + block));
        }
        all.append(link.replace("#", String.valueOf(i)));
      }
      return IrParser.parse(
          all.append("v8 = element 4 v2, v6/store s32 v8, v7").toString().replace('/', '\n'));
    }
  }

  private record Cost(long bytesAllocated, long launchSteps) {
    static Cost of(IrKernel kernel) {
      ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      long before = threads.getCurrentThreadAllocatedBytes();
      Pipeline pipeline = new Pipeline(PassListener.NONE);
      pipeline.prepare(kernel);
      List<KernelEntry> entries = Entries.of(kernel, List.of(), List.of(), pipeline);
      long bytes = threads.getCurrentThreadAllocatedBytes() - before;
      long steps =
          entries.stream()
              .flatMap(entry -> IrPrinter.print(entry).lines())
              .filter(line -> line.startsWith("p") || line.startsWith("require"))
              .count();
      return new Cost(bytes / entries.size(), steps);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aChainCostsInProportionToItsLength(Link link) {
    Cost small = Cost.of(link.chain(SHORT));
    Cost large = Cost.of(link.chain(4 * SHORT));
    assertThat(large.bytesAllocated).isLessThan(6 * small.bytesAllocated);
    assertThat(large.launchSteps)
        .isLessThan(100 + 5 * small.launchSteps)
        .isLessThan(4 * SHORT * 50);
  }
}
