package dev.jptx.ir.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.ir.Builder;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Special;
import dev.jptx.ir.text.IrParser;
import dev.jptx.ir.text.IrPrinter;
import java.util.List;
import org.junit.jupiter.api.Test;

class EntryGeometryTest {
  @Test
  void aBlockOfItsOwnReadsBackBesideTheUsers() {
    IrKernel kernel = new IrKernel("k", List.of(32, 8));
    KernelEntry entry = new KernelEntry(kernel);
    EntryGeometry.launchedThreads(new Builder(kernel), Special.Axis.Y);
    entry.reshape(kernel, new EntryGeometry(4, 2, List.of(16, 4)));

    String text = IrPrinter.print(entry);
    KernelEntry read = IrParser.parseEntry(text);
    assertThat(IrPrinter.print(read)).isEqualTo(text);
    assertThat(read.geometry()).isEqualTo(entry.geometry());
    assertThat(read.kernel().block()).containsExactly(16, 4);
    assertThat(read.preconditions().formulas().block()).containsExactly(32, 8);
  }
}
