package dev.jptx.conformance.hostdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.collect.ImmutableMap;
import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import dev.jptx.conformance.Tags;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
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
    Cell[] cells = {new Cell(1), new Cell(3)};
    int[] out = new int[1];
    List<Cell> whole = Arrays.asList(cells);
    List<Cell> part = whole.subList(0, 1);
    for (List<Cell> view : List.of(whole, part, Collections.unmodifiableList(part))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> kernels.storeThenRead(ONE, cells, view, out))
          .withMessageContaining("cells is written, and also read");
    }
    List<Cell> own = new ArrayList<>(whole);
    for (List<Cell> copy : List.of(own, List.copyOf(part), Collections.unmodifiableList(own))) {
      kernels.storeThenRead(ONE, own.toArray(Cell[]::new), copy, out);
      assertThat(out).containsExactly(1);
    }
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
  static void search(Collection<Integer> keys, boolean[] out) {
    out[0] = keys.contains(-1);
  }

  @Test
  @SuppressWarnings({"IdentityHashMapBoxing", "IdentityHashMapUsage"})
  void aSearchThatIgnoresEqualsIsRefusedBehindAnyView() {
    TreeMap<Integer, Integer> bySize = new TreeMap<>(Comparator.comparingInt(Math::abs));
    bySize.put(1, -1);
    boolean[] out = new boolean[1];
    for (Collection<Integer> keys :
        List.of(
            bySize.keySet(),
            bySize.descendingKeySet(),
            bySize.headMap(5).keySet(),
            new IdentityHashMap<>(bySize).values(),
            Collections.newSetFromMap(new IdentityHashMap<Integer, Boolean>()))) {
      for (Collection<Integer> view : List.of(keys, Collections.unmodifiableCollection(keys))) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> kernels.search(ONE, view, out))
            .withMessageContaining("does not find its keys by equals");
      }
    }
    for (Collection<Integer> keys :
        List.of(Collections.unmodifiableSet(Set.of(-1)), bySize.values())) {
      out[0] = false;
      kernels.search(ONE, keys, out);
      assertThat(out).containsExactly(true);
    }
  }

  @Kernel
  static void lookUp(Map<Integer, Integer> map, int[] out) {
    out[0] = map.getOrDefault(7, -1);
  }

  private static class Empty extends AbstractMap<Integer, Integer> {
    @Override
    public Set<Entry<Integer, Integer>> entrySet() {
      return Set.of();
    }
  }

  @Test
  void aSearchOfItsOwnIsRefused() {
    int[] out = new int[1];
    kernels.lookUp(ONE, new Empty(), out);
    assertThat(out).containsExactly(-1);
    Empty defaulting =
        new Empty() {
          @Override
          public Integer get(Object key) {
            return 42;
          }
        };
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.lookUp(ONE, defaulting, out))
        .withMessageContaining("whose own search a kernel would not call");
  }

  @Test
  @Tag(Tags.TOOLCHAIN) // The GPU check has no Guava.
  void anImmutableMapOfGuavasIsSearched() {
    int[] out = new int[1];
    kernels.lookUp(ONE, ImmutableMap.of(7, 8, 9, 10), out);
    assertThat(out).containsExactly(8);
  }
}
