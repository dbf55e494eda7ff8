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

  @Test
  void aSortingNetworkCostsLittleMoreThanOtherArithmetic() {
    assertThat(bytesAllocated("min", "max")).isLessThan(20 * bytesAllocated("and", "or"));
  }

  /** For an odd-even transposition sort whose comparators are these two operations. */
  private static long bytesAllocated(String low, String high) {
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
        text.append("v" + wires[i] + " = " + low + pair + "v" + wires[i + 1] + " = " + high + pair);
      }
    }
    IrKernel kernel = IrParser.parse(text.toString());
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    ConditionElimination.run(kernel);
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
