package dev.jptx.ir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.PassListener;
import dev.jptx.ir.launch.KernelEntry;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * An unsound precondition shows at the shortest array that it lets through. So this finds that
 * array for small launches, and runs every thread.
 */
class ShortestArrayTest {
  private static final long FIRST = Long.getLong("jptx.test.seed", 0);
  private static final int KERNELS = Integer.getInteger("jptx.randomKernels", 300);
  private static final int LAUNCHES = 12;
  private static final long LONGEST = 256;

  @Test
  void everyThreadOfAnAdmittedLaunchEndsAsInTheOriginal() {
    int atAnEdge = 0;
    for (long seed = FIRST; seed < FIRST + KERNELS; seed++) {
      IrKernel original = RandomIndices.generate(seed);
      IrKernel kernel = RandomIndices.generate(seed);
      Pipeline pipeline = new Pipeline(PassListener.NONE);
      pipeline.prepare(kernel);
      Random random = new Random(seed);
      for (KernelEntry entry : Entries.of(kernel, List.of(), List.of(), pipeline)) {
        for (int i = 0; i < LAUNCHES; i++) {
          Map<String, Long> launch = randomLaunch(random, original);
          if (shortenArray(entry, launch)) {
            atAnEdge += launch.get("a1") > 0 ? 1 : 0;
            if (entry.isGeneral()) {
              launch.put("a1", random.nextLong(20));
            }
            runEveryThread(original, entry, launch);
          }
        }
      }
    }
    assertThat(atAnEdge).isGreaterThan(KERNELS);
  }

  private static Map<String, Long> randomLaunch(Random random, IrKernel kernel) {
    Map<String, Long> launch = new TreeMap<>();
    for (KernelParameter scalar : kernel.parameters().subList(1, 4)) {
      long value = random.nextInt(12) == 0 ? Interpreter.awkward(random) : random.nextInt(-2, 10);
      launch.put(scalar.name() + 0, scalar.parts().get(0).type().wrap(value));
    }
    launch.putAll(
        Map.of(
            "blockx",
            random.nextLong(1, 5),
            "gridx",
            random.nextLong(1, 4),
            "blocky",
            random.nextLong(1, 3),
            "gridy",
            random.nextLong(1, 3),
            "idx",
            0L,
            "idy",
            0L));
    return launch;
  }

  /** False if the entry takes no length. */
  private static boolean shortenArray(KernelEntry entry, Map<String, Long> launch) {
    long length = LONGEST;
    launch.put("a1", length);
    if (!Interpreter.admits(entry, 1, launch)) {
      return false;
    }
    for (long cut = LONGEST; cut > 0; cut /= 2) {
      launch.put("a1", length - cut);
      if (cut <= length && Interpreter.admits(entry, 1, launch)) {
        length -= cut;
      }
    }
    launch.put("a1", length);
    return true;
  }

  private static void runEveryThread(
      IrKernel original, KernelEntry entry, Map<String, Long> launch) {
    for (long x = 0; x < launch.get("blockx") * launch.get("gridx"); x++) {
      for (long y = 0; y < launch.get("blocky") * launch.get("gridy"); y++) {
        launch.putAll(Map.of("idx", x, "idy", y));
        if (!Interpreter.assertSameThread(original, entry, 1, launch)) {
          return;
        }
      }
    }
  }
}
