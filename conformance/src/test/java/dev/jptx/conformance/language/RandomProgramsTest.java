package dev.jptx.conformance.language;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.Tags;
import dev.jptx.frontend.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random programs that tangle a few objects through branches and loops. {@code
 * -Djptx.test.programs=2000} tries more of them.
 */
@Tag(Tags.TOOLCHAIN)
class RandomProgramsTest {
  private static final int PROGRAMS = Integer.getInteger("jptx.test.programs", 60);

  private static final String TEMPLATE =
      """
      class %s {
        static class Cell {
          int value;
          Cell link;
          Cell(int value) { this.value = value; }
          void step(int by) { value += by; }
        }
        static final class Twisted extends Cell {
          Twisted(int value) { super(value); }
          @Override void step(int by) { value = value * 3 ^ by; }
        }
        record Point(int x, int y) {}
        record Tagged(Point point, Cell cell) {}

        @dev.jptx.Kernel
        static void run(int x, int y, long[] out) {
          int n = x, m = y;
          Cell a = new Cell(1), b = new Twisted(2), c = a;
          Point p = new Point(x, y), q = null;
          Tagged t = new Tagged(p, b);
          int[] u = {1, 2, 3}, v = new int[3], w = new int[12];
          java.util.function.IntUnaryOperator f = k -> k;
      %s
          out[0] = n; out[1] = m; out[2] = a.value; out[3] = b.value; out[4] = c.value;
          out[5] = a.link == null ? -1 : a.link.value;
          out[6] = p.hashCode(); out[7] = java.util.Objects.hashCode(q);
          out[8] = t.point().hashCode() + t.cell().value;
          out[9] = u[0] + 31 * u[1] + 961 * u[2]; out[10] = v[x & 1]; out[11] = w[y & 7];
          out[12] = f.applyAsInt(5);
        }
      }
      """;

  /** In each, a capital letter after a dollar stands for one of that letter's own forms. */
  private static final Map<Character, List<String>> GRAMMAR =
      Map.of(
          'S',
              List.of(
                  "n = $I;",
                  "m += $I;",
                  "$V = $C;",
                  "$V = $C;",
                  "$C.value ^= $I;",
                  "$C.step($I);",
                  "$V.link = $V;",
                  "$V.link = null;",
                  "{ Cell spare = a; a = b; b = spare; }",
                  "p = $P;",
                  "q = $P;",
                  "q = null;",
                  "t = new Tagged($P, $C);",
                  "u[$I & 1] += $I;",
                  "v[2] = $I;",
                  "w[$I & 7] += $I;",
                  "{ int[] spare = u; u = v; v = spare; }",
                  "v = u;",
                  "u = new int[] {$I, v[0], 7};",
                  "{ int held = $I; f = k -> k * 2 + held; }",
                  "{ Cell held = $V; f = k -> held.value += k; }"),
          'I',
              List.of(
                  "n",
                  "m",
                  "x",
                  "y",
                  "3",
                  "($I + $I)",
                  "$C.value",
                  "$P.x()",
                  "p.y()",
                  "u[m & 1]",
                  "w[n & 7]",
                  "f.applyAsInt(m)"),
          'V', List.of("a", "b", "c"),
          'C',
              List.of(
                  "$V",
                  "$V",
                  "$V",
                  "t.cell()",
                  "new Cell($I)",
                  "new Twisted($I)",
                  "($B ? $V : $V)",
                  "(a.link == null ? b : a.link)"),
          'P', List.of("p", "t.point()", "new Point($I, $I)", "(q == null ? p : q)"),
          'B',
              List.of(
                  "($I & 1) == 0",
                  "$I > $I",
                  "x > y",
                  "$V == $V",
                  "$V instanceof Twisted",
                  "q == null",
                  "u == v",
                  "p.equals(q)"));

  private static final class Writer {
    private final Random random;
    private int loops;

    Writer(long seed) {
      random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    String block(int depth, boolean inLoop) {
      return IntStream.range(0, 2 + random.nextInt(3))
          .mapToObj(i -> statement(depth, inLoop))
          .collect(joining("\n"));
    }

    private String statement(int depth, boolean inLoop) {
      int form = depth == 0 ? 0 : random.nextInt(7);
      if (form == 3 || form == 4) {
        return expand("if ($B) {\n")
            + block(depth - 1, inLoop)
            + "\n} else {\n"
            + statement(depth - 1, inLoop)
            + "\n}";
      }
      if (form == 5) {
        String counter = "i" + loops++;
        return expand("for (int # = $I & 3; # > 0; #--) {\n").replace("#", counter)
            + block(depth - 1, true)
            + "\n}";
      }
      return expand(
          form == 6 && inLoop
              ? (random.nextBoolean() ? "if ($B) break;" : "if ($B) continue;")
              : "$S");
    }

    private String expand(String form) {
      return Pattern.compile("\\$([A-Z])")
          .matcher(form)
          .replaceAll(
              match -> {
                List<String> forms = GRAMMAR.get(match.group(1).charAt(0));
                return expand(forms.get(random.nextInt(forms.size())));
              });
    }
  }

  @TestFactory
  Stream<DynamicTest> agreeWithTheJvm(@TempDir Path folder) throws IOException {
    Map<String, String> sources = new TreeMap<>();
    for (int seed = 0; seed < PROGRAMS; seed++) {
      sources.put(
          "Program" + seed, TEMPLATE.formatted("Program" + seed, new Writer(seed).block(3, false)));
    }
    Build build = new Build(folder, sources);
    // Some do grow a list in a loop, and the compiler takes a few more to.
    List<String> compiled =
        sources.keySet().stream()
            .filter(name -> !build.problemsIn(name).contains(Problem.OBJECT_ESCAPES))
            .toList();
    assertThat(compiled).hasSizeGreaterThan(PROGRAMS * 3 / 4);
    return compiled.stream()
        .map(name -> dynamicTest(name, () -> check(build, name, sources.get(name))))
        .onClose(build::close);
  }

  private static void check(Build build, String name, String source) {
    assertThatCode(() -> Case.named(build.load(name), "run").assertAgreesOn(DeviceKind.SIMULATOR))
        .as("%s", source)
        .doesNotThrowAnyException();
  }
}
