package dev.jptx.runtime.compiled;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.jptx.runtime.element.ArrayType;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.metadata.Metadata;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExpectedTableTest {
  private final ExpectedTable table =
      new ExpectedTable(new Metadata.Expected(0, 0, List.of(2L, 1000L, -1L)));
  private final ParameterBuffer buffer = new ParameterBuffer().resize(1);

  private static Table.Copy copyOf(int... elements) {
    return new Table.Copy(elements, new ArrayType(Primitive.INT, 0), false, 0, List.of());
  }

  private byte flagFor(Table.Copy copy) {
    table.pack(copy, buffer);
    return buffer.bytes.get(0);
  }

  @Test
  void onlyTheSameLengthAndElementsSetTheFlag() {
    assertThat(flagFor(copyOf(1000, -1))).isOne();
    assertThat(flagFor(null)).isZero();
    assertThat(flagFor(copyOf(1000, 1))).isZero();
    assertThat(flagFor(copyOf(1000))).isZero();
    assertThat(flagFor(copyOf(1000, -1, 0))).isZero();
  }

  @Test
  void laterLaunchesWithOneCopyAllocateNothing() {
    Table.Copy copy = copyOf(1000, -1);
    flagFor(copy);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 1000; i++) {
      flagFor(copy);
    }
    assertThat((threads.getCurrentThreadAllocatedBytes() - before) / 1000).isZero();
  }
}
