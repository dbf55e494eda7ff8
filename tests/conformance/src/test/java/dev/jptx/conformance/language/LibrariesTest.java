package dev.jptx.conformance.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jptx.conformance.Tags;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * The main entry points of ten libraries, called as their users call them. It takes a seeded
 * sample, unless {@code -Djptx.test.calls} is {@code all} or a list of snippets' names.
 */
@Tag(Tags.TOOLCHAIN)
class LibrariesTest {
  private static final int SAMPLED = 12;

  private static final List<String> LIBRARIES =
      List.of(
          "bouncy-castle",
          "commons-codec",
          "commons-math3",
          "commons-numbers",
          "commons-rng",
          "commons-statistics",
          "ejml",
          "guava",
          "joml",
          "jts");

  /** The calls that do not compile. docs/language.md counts them. */
  private static final Set<String> REFUSED =
      Set.of(
          "CreateBySource",
          "FarmHash",
          "LocateInAPolygon",
          "MeanAndVariance",
          "NewPoisson",
          "Norms",
          "PolygonContains",
          "PrimeNumbers",
          "SampleADistribution",
          "Sha256ByDigestUtils",
          "SoundsAlike");

  private static final String CLASS =
      """
      import static dev.jptx.conformance.language.Given.*;

      class %s {
        %s
        @dev.jptx.Kernel
        static void run(int x, int y, long[] out) {
          int n = x & 7;
          double u = x %% 100 * 0.37, v = y %% 100 * 0.21 + 0.5, p = (n + 0.5) / 8;
          float f = (float) u, g = (float) v;
          int[] data = {x, y, 3, x ^ y, -7, x + y, 12, y - 1};
          double[] values = {u, v, 3, u * v, -7, p};
          byte[] bytes = {(byte) x, 1, 2, 3, (byte) y, 5, 6, 7, 8, 9, -10, 11, 12, 13, 14, (byte) n};
          %s
        }
      }
      """;

  @TestFactory
  Stream<DynamicTest> callsAgreeWithTheJvmOrAreRefused(@TempDir Path folder) throws IOException {
    Map<String, String> sources = new LinkedHashMap<>();
    for (String library : LIBRARIES) {
      sources.putAll(Snippets.read("libraries/" + library + ".txt", CLASS));
    }
    sources.keySet().retainAll(chosenAmong(sources.keySet()));
    Build build = new Build(folder, sources);
    return sources.keySet().stream()
        .map(name -> dynamicTest(name, () -> check(build, name)))
        .onClose(build::close);
  }

  private static List<String> chosenAmong(Set<String> names) {
    List<String> all = new ArrayList<>(names);
    String chosen = System.getProperty("jptx.test.calls");
    if (chosen == null) {
      Collections.shuffle(all, new Random(1));
      return all.subList(0, SAMPLED);
    }
    return chosen.equals("all") ? all : List.of(chosen.split(","));
  }

  private static void check(Build build, String name) {
    if (REFUSED.contains(name)) {
      assertThat(build.problemsIn(name)).isNotEmpty();
    } else {
      Snippets.assertAgrees(build, name);
    }
  }
}
