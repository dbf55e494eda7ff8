package dev.jptx.conformance.language;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.Tags;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A helper that makes text which a GPU cannot is left out, but only if it does nothing else. */
@Tag(Tags.TOOLCHAIN)
class OmissionsTest {
  private static final String SOURCE =
      """
      import dev.jptx.*;
      public class %s {
        static final int[] SEEN = {0};
        static class Box { int value; }
        static String describe(int x, long[] out, int[] local, Box box) {
          %s
          return new java.util.StringJoiner("-").add("a").toString();
        }
        @Kernel static void run(int x, int y, long[] out) {
          int[] local = {y};
          Box box = new Box();
          describe(x, out, local, box);
          out[1] = local[0] + box.value;
        }
      }
      """;

  private static final Map<String, String> EFFECTS =
      Map.ofEntries(
          entry("Nothing", "new java.util.TreeSet<Integer>().forEach(v -> Math.abs(v));"),
          entry("OnlyReads", "java.util.Arrays.toString(out.clone());"),
          entry("Global", "out[0] = x;"),
          entry("Local", "local[0] = x;"),
          entry("Field", "box.value = x;"),
          entry("Atomic", "Atomics.add(out, 0, x);"),
          entry("Print", "Gpu.printf(\"%d\", x);"),
          entry("Check", "x = 1 / x;"),
          entry("RefusedValue", "out[0] = new java.util.TreeSet<Integer>().size();"),
          entry("InALambda", "new java.util.TreeSet<Integer>().forEach(v -> out[0] += v);"),
          entry("InATable", "new java.util.TreeSet<Integer>().forEach(v -> SEEN[0] += v);"),
          entry("PrintedLater", "new java.util.TreeSet<Integer>().forEach(System.out::println);"),
          entry(
              "ThroughAList",
              "var boxes = new java.util.LinkedList<Box>(); boxes.add(box); boxes.get(0).value++;"));

  @Test
  void anyEffectMakesTheHelperAnError(@TempDir Path folder) throws IOException {
    Map<String, String> sources =
        EFFECTS.keySet().stream()
            .collect(
                Collectors.toMap(
                    Function.identity(), name -> SOURCE.formatted(name, EFFECTS.get(name))));
    try (Build build = new Build(folder, sources)) {
      assertThat(EFFECTS.keySet())
          .filteredOn(name -> build.problemsIn(name).isEmpty())
          .containsExactlyInAnyOrder("Nothing", "OnlyReads");
      Case.named(build.load("Nothing"), "run").assertAgreesOn(DeviceKind.SIMULATOR);
    }
  }
}
