package dev.jptx.simulator.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.simulator.syntax.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GlobalMemoryTest {
  private static final long GIB = 1L << 30;

  @Test
  void addressesStartAgainAndStayApartFromThoseInUse() {
    GlobalMemory memory = new GlobalMemory(256 * GIB);
    Allocation first = memory.allocate(Space.GLOBAL, 10 * GIB, 1);
    List<Allocation> live = new ArrayList<>(List.of(first));
    Random random = new Random(0);
    for (int i = 0; i < 500; i++) {
      Allocation made = memory.allocate(Space.GLOBAL, random.nextLong(4 * GIB), 1);
      assertThat(made.start).isBetween(first.start, first.start + 256 * GIB);
      for (Allocation other : live) {
        long gap =
            Math.max(made.start - other.start - other.size, other.start - made.start - made.size);
        assertThat(gap).isGreaterThan(4 * GIB);
      }
      live.add(made);
      if (live.size() > 12) memory.free(live.remove(random.nextInt(1, live.size())).start);
    }
  }
}
