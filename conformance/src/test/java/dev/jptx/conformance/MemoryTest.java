package dev.jptx.conformance;

import static dev.jptx.Gpu.globalIdX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Kernel;
import org.junit.jupiter.api.Test;

class MemoryTest extends OnEveryDevice<MemoryTestLauncher> {
  MemoryTest() {
    super(MemoryTestLauncher::new);
  }

  @Kernel
  static void permute(int[] a) {
    int base = 3 * globalIdX();
    int x = a[base];
    int y = a[base + 1];
    int z = a[base + 2];
    a[base] = y;
    a[base + 1] = z;
    a[base + 2] = x;
  }

  @Test
  void elementsAreWrittenBackPermuted() {
    assertThat(assertAgrees(new int[] {1, 2, 3, 4, 5, 6}, (k, a) -> k.permute(threads(2), a)))
        .containsExactly(2, 3, 1, 5, 6, 4);
    assertThat(Ptx.of(MemoryTest.class, "permute").canFault()).isTrue();
    assertFailsAlike(k -> k.permute(threads(2), new int[5]));
  }
}
