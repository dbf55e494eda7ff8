package dev.jptx.conformance.hostdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Collections whose copies would not behave as they do. */
class ViewsTest {
  private static final Grid ONE = Grid.blocks(1).blockSize(1);

  record Cell(int value) {}

  @AutoClose private final Device device = Device.simulator();
  private final ViewsTestLauncher kernels = new ViewsTestLauncher(device);

  @Kernel
  static void storeThenRead(Cell[] cells, List<Cell> list, int[] out) {
    cells[0] = new Cell(2);
    out[0] = list.get(0).value();
  }

  @Test
  void aViewOfAWrittenArrayIsRefused() {
    Cell[] cells = {new Cell(1)};
    int[] out = new int[1];
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.storeThenRead(ONE, cells, Arrays.asList(cells), out))
        .withMessageContaining("cells is written, and also read");
    kernels.storeThenRead(ONE, cells, new ArrayList<>(Arrays.asList(cells)), out);
    assertThat(out).containsExactly(1);
  }

  @Kernel
  static void readEach(List<List<Integer>> lists, int index, int[] out) {
    for (int i = 0; i < out.length; i++) {
      try {
        out[i] = lists.get(i).get(index);
      } catch (ArrayIndexOutOfBoundsException e) {
        out[i] = -1;
      } catch (IndexOutOfBoundsException e) {
        out[i] = -2;
      }
    }
  }

  @Test
  void aBadIndexThrowsWhatTheListDoes() {
    List<List<Integer>> lists =
        List.of(
            Arrays.asList(1, 2),
            new ArrayList<>(List.of(1, 2)),
            List.of(),
            List.of(1),
            List.of(1, 2, 3),
            List.of(1, 2, 3).subList(0, 2),
            new CopyOnWriteArrayList<>(List.of(1)),
            Collections.unmodifiableList(Arrays.asList(1, 2)),
            Collections.unmodifiableList(new ArrayList<>(List.of(1, 2))));
    for (int index = -1; index <= 3; index++) {
      int[] expected = new int[lists.size() + 1];
      int[] actual = expected.clone();
      readEach(lists, index, expected);
      kernels.readEach(ONE, lists, index, actual);
      assertThat(actual).isEqualTo(expected);
    }
  }

  @Kernel
  static void search(Set<Integer> set, boolean[] out) {
    out[0] = set.contains(-1);
  }

  @Test
  void aWrappedSortedSetIsRefused() {
    Set<Integer> bySize = new TreeSet<>(Comparator.comparingInt(Math::abs));
    bySize.add(1);
    boolean[] out = new boolean[1];
    kernels.search(ONE, Collections.unmodifiableSet(Set.of(-1)), out);
    assertThat(out).containsExactly(true);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.search(ONE, Collections.unmodifiableSet(bySize), out))
        .withMessageContaining("does not find its keys by equals");
  }
}
