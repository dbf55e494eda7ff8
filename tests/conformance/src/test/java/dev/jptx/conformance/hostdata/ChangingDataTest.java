package dev.jptx.conformance.hostdata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import java.lang.ref.WeakReference;
import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Host data that changes while a launch reads it. The collections here change whenever they are
 * asked, as they might if another thread were at work.
 */
class ChangingDataTest {
  private static final Grid ONE = Grid.blocks(1).blockSize(1);
  private static final int LAUNCHES = 7;

  static final class Span {
    final int from;
    final int to;

    Span(int from) {
      this.from = from;
      this.to = from + 1;
    }
  }

  @AutoClose private final Device device = Device.simulator();
  private final ChangingDataTestLauncher kernels = new ChangingDataTestLauncher(device);
  private final AtomicReference<Span> current = new AtomicReference<>(new Span(0));
  private int version;

  /** From one to five, and each span of a version starts at the number that there are. */
  private int nextSize() {
    current.set(new Span(++version));
    return 1 + version % 5;
  }

  private final Collection<Span> spans =
      new AbstractCollection<>() {
        @Override
        public Iterator<Span> iterator() {
          int size = nextSize();
          return Collections.nCopies(size, new Span(size)).iterator();
        }

        @Override
        public int size() {
          return nextSize();
        }
      };

  record Live(AtomicReference<Span> current, Collection<Span> spans) {}

  @Kernel
  static void widthAroundTable(Live live, int[] out) {
    Span span = live.current().get();
    out[0] = -span.from;
    for (Span other : live.spans()) {
      out[1] = other.from;
    }
    out[0] += span.to;
  }

  @Test
  void fieldsComeFromOneObject() {
    for (int i = 0; i < LAUNCHES; i++) {
      int[] out = new int[2];
      kernels.widthAroundTable(ONE, new Live(current, spans), out);
      assertThat(out[0]).isEqualTo(1);
    }
  }

  @Kernel
  static void summarize(List<Collection<Span>> groups, int[] out) {
    for (int i = 0; i < groups.size(); i++) {
      for (Span span : groups.get(i)) {
        out[3 * i]++;
        out[3 * i + 1] = span.from;
        out[3 * i + 2] = span.to - 1;
      }
    }
  }

  @Test
  void lengthsAndFieldsComeFromOneReadingOfATable() {
    for (int i = 0; i < LAUNCHES; i++) {
      int[] out = new int[6];
      kernels.summarize(ONE, List.of(spans, spans), out);
      assertThat(out).containsExactly(out[0], out[0], out[0], out[3], out[3], out[3]);
      assertThat(out).doesNotContain(0);
    }
  }

  @Kernel
  static void summarizeMap(Map<Integer, Integer> map, int[] out) {
    map.forEach(
        (key, value) -> {
          out[0]++;
          out[1] = key / 10;
          out[2] = value;
        });
  }

  @Test
  void keysAndValuesComeFromOneReadingOfAMap() {
    Map<Integer, Integer> map =
        new AbstractMap<>() {
          @Override
          public Set<Entry<Integer, Integer>> entrySet() {
            int size = nextSize();
            return IntStream.range(0, size)
                .mapToObj(k -> Map.entry(10 * size + k, size))
                .collect(Collectors.toSet());
          }
        };
    for (int i = 0; i < LAUNCHES; i++) {
      int[] out = new int[3];
      kernels.summarizeMap(ONE, map, out);
      assertThat(out).containsExactly(out[0], out[0], out[0]).doesNotContain(0);
    }
  }

  private static final List<int[]> ROWS = new ArrayList<>();

  @Kernel
  static void sumFirsts(int[] out) {
    for (int[] row : ROWS) {
      out[0] += row[0];
    }
  }

  @Test
  void aRowThatLeavesAStaticListIsNotKept() {
    int[] out = new int[1];
    ROWS.add(new int[] {5});
    WeakReference<int[]> row = new WeakReference<>(ROWS.get(0));
    kernels.sumFirsts(ONE, out);
    ROWS.clear();
    kernels.sumFirsts(ONE, out);
    System.gc();
    assertThat(out).containsExactly(5);
    assertThat(row.get()).isNull();
  }
}
