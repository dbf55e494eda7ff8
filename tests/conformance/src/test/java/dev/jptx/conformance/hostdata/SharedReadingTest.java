package dev.jptx.conformance.hostdata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Device;
import dev.jptx.GpuGraph;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import java.util.AbstractCollection;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The launches of a graph share one reading of static data, and each has its own arguments. */
class SharedReadingTest {
  private static final Grid ONE = Grid.blocks(1).blockSize(1);

  static final class Cell {
    int value;

    Cell(int value) {
      this.value = value;
    }
  }

  private static final Cell[] CELLS = {new Cell(0), new Cell(0), new Cell(0)};
  private static int readings;

  private static final Collection<Cell> COUNTED =
      new AbstractCollection<>() {
        @Override
        public Iterator<Cell> iterator() {
          readings++;
          return List.of(CELLS).iterator();
        }

        @Override
        public int size() {
          return CELLS.length;
        }
      };

  private static Collection<Cell> cells = COUNTED;

  @AutoClose private final Device device = Device.simulator();
  private final SharedReadingTestLauncher kernels = new SharedReadingTestLauncher(device);
  private final IntArray out = device.ints(3);

  @Kernel
  static void scaledSum(Cell factor, IntArray out, int at) {
    int sum = 0;
    for (Cell cell : cells) {
      sum += cell.value;
    }
    out.set(at, factor.value * sum);
  }

  @Test
  void replayReadsAStaticTableOnce() {
    Cell[] factors = {new Cell(1), new Cell(2), new Cell(3)};
    cells = COUNTED;
    GpuGraph graph =
        device
            .defaultStream()
            .capture(
                () -> {
                  for (int i = 0; i < factors.length; i++) {
                    kernels.scaledSum(ONE, factors[i], out, i);
                  }
                });
    for (int sum = 1; sum <= 3; sum++) {
      CELLS[1].value = sum;
      factors[2].value = -sum;
      readings = 0;
      graph.launch();
      assertThat(out.toArray()).containsExactly(sum, 2 * sum, -sum * sum);
      assertThat(readings).isEqualTo(1);
    }
  }

  @Kernel
  static void find(Cell wanted, IntArray out, int at) {
    for (int i = 0; i < CELLS.length; i++) {
      if (CELLS[i] == wanted) {
        out.set(at, i);
      }
    }
  }

  @Test
  void eachLaunchFindsItsOwnArgumentInAStaticTable() {
    GpuGraph graph =
        device
            .defaultStream()
            .capture(
                () -> {
                  for (int i = 0; i < CELLS.length; i++) {
                    kernels.find(ONE, CELLS[2 - i], out, i);
                  }
                });
    graph.launch();
    assertThat(out.toArray()).containsExactly(2, 1, 0);
  }
}
