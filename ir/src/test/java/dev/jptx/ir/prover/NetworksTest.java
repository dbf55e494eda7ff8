package dev.jptx.ir.prover;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.passes.ConditionElimination;
import dev.jptx.ir.text.IrParser;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class NetworksTest {
  private static final int WIRES = 32;

  /** A question that takes all of its steps allocates about 50 KB, and a comparator asks four. */
  @Test
  void theComparatorsOfASortingNetworkTakeFewSteps() {
    IrKernel kernel = oddEvenTranspositionSort();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    ConditionElimination.run(kernel);
    long bytes = threads.getCurrentThreadAllocatedBytes() - before;
    assertThat(bytes / (WIRES * WIRES / 2)).isLessThan(60_000);
  }

  private static IrKernel oddEvenTranspositionSort() {
    StringBuilder text = new StringBuilder("kernel k(a: array 4 i32)\nb0:\nv0 = argument a 0\n");
    int[] wires = new int[WIRES];
    int next = 1;
    for (int i = 0; i < WIRES; i++) {
      wires[i] = next++;
      text.append("v" + wires[i] + " = load s32 v0\n");
    }
    for (int round = 0; round < WIRES; round++) {
      for (int i = round % 2; i + 1 < WIRES; i += 2) {
        String pair = " v" + wires[i] + ", v" + wires[i + 1] + "\n";
        wires[i] = next++;
        wires[i + 1] = next++;
        text.append("v" + wires[i] + " = min" + pair + "v" + wires[i + 1] + " = max" + pair);
      }
    }
    return IrParser.parse(text.toString());
  }
}
