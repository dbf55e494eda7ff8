package dev.jptx.conformance.cooperative;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jptx.conformance.Tags;
import dev.jptx.processor.KernelProcessor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** What would hang or go wrong on a GPU is a javac error, on the line of the call. */
@Tag(Tags.TOOLCHAIN)
class RefusalsTest {
  private static final String HELPERS =
      """
      import dev.jptx.*; import static dev.jptx.Gpu.*;
      class Bad {
      @Ptx("mov.b32 %0, 1") static int unended() { return 1; }
      @Ptx("mov.b32 %0, \\u00e9;") static int accented() { return 1; }
      @Ptx("mov.b32 %0, 1; /* ;") static native int unclosed();
      @Ptx("mov.b32 %0, 1; } {;") static native int unmatched();
      @Ptx("ld.%space1.b32 %0, [%1];") static int unindexed(int[] a) { return 1; }
      @Ptx("ld.%space1.b32 %0, [%1];") static int noArray(int x) { return 1; }
      @Ptx("mov.b32 %0, 1;") static int text(String s) { return 1; }
      @Ptx("mov.b32 %0, %1;") static native int constant(@Ptx.Immediate int x);
      @Ptx("not.b32 %0, %0;") static native void invert(@Ptx.InOut int[] x);
      @Ptx(value = "pmevent 1;", architecture = "sm_90a") static native void hopper();
      @Ptx(value = "pmevent 1;", target = 100) static native void blackwell();
      @Ptx(value = "pmevent 1;", architecture = "hopper") static native void misnamed();
      @Ptx(value = "pmevent 1;", lanes = Ptx.Lanes.WARPGROUP) static native void grouped();
      @Ptx(value = "bar.sync 0;", lanes = Ptx.Lanes.BLOCK) static native void meet();
      """;

  /** A code, and the body of a kernel that takes {@code a}, {@code h} and {@code t}. */
  private static final List<String> CASES =
      """
      DIVERGENT_BARRIER if (t < 8) barrier(); a[t] = 1;
      DIVERGENT_BARRIER if (t < 8) { barrier(); a[t] = 1; } else { barrier(); a[t] = 2; }
      DIVERGENT_BARRIER if (a[t] > 0) a[0] = barrierCount(true); barrier();
      DIVERGENT_BARRIER for (int i = 0; i < t; i++) barrier(); a[t] = 1;
      DIVERGENT_BARRIER for (int i = 0; i < 4; i++) { if (a[t] == i) continue; barrier(); }
      DIVERGENT_BARRIER for (int i = 0; i < 4; i++) { if (a[t] == i) break; barrier(); } a[t] = 1;
      DIVERGENT_BARRIER for (int i = 0; i < 9; i += t + 1) { if (t == 0) a[9] = i; barrier(); } a[t] = 1;
      DIVERGENT_BARRIER int i = 0; do { if (t == 0) a[9] = i; barrier(); } while (++i < t); a[t] = 1;
      DIVERGENT_BARRIER if (t > 8) { a[t] = 1; return; } barrier();
      DIVERGENT_BARRIER a[t] = t > 0 && barrierAny(a[t] > 0) ? 1 : 0;
      DIVERGENT_BARRIER int n = t < 8 ? 1 : 2; while (n-- > 0) barrier(); a[t] = 1;
      DIVERGENT_BARRIER if (Atomics.add(a, 0, 1) == 0) barrier(); a[t] = 1;
      DIVERGENT_BARRIER if (Warp.any(a[t] > 0)) barrier(); a[t] = 1;
      DIVERGENT_BARRIER a[t] = t < 8 ? Block.reduce(t, Integer::sum) : 0;
      SHARED_PLACEMENT if (t < 8) sharedInts(8)[t] = 1; a[t] = 1;
      SHARED_PLACEMENT for (int i = 0; i < a[0]; i++) dynamicSharedInts(8)[t] = 1;
      SHARED_PLACEMENT dynamicSharedInts(t + 1)[t] = 1;
      SHARED_LENGTH sharedHalves(a.length).set(t, 1);
      SHARED_TOO_LARGE sharedInts(8192)[t] = 1; sharedBytes(16385)[t] = 1;
      BAD_PTX a[0] = unended();
      BAD_PTX a[0] = accented();
      BAD_PTX a[0] = unclosed();
      BAD_PTX a[0] = unmatched();
      BAD_PTX a[0] = unindexed(a);
      BAD_PTX a[0] = noArray(t);
      BAD_PTX a[0] = text("");
      BAD_PTX a[0] = constant(t);
      BAD_PTX invert(a);
      BAD_PTX hopper(); blackwell();
      BAD_PTX misnamed();
      WARPGROUP_BLOCK grouped();
      DIVERGENT_BARRIER if (t < 8) meet(); a[t] = 1;
      BAD_PTX a[0] = Atomics.add(new int[1], 0, 1);
      BAD_PTX dev.jptx.AsyncCopy.copy(a, 0, a, 4, 4);
      BAD_PTX int[] s = sharedInts(8); dev.jptx.AsyncCopy.copy(s, 0, s, 4, 4);
      """
          .lines()
          .toList();

  @TestFactory
  Stream<DynamicTest> isRefused(@TempDir Path folder) throws IOException {
    StringBuilder source = new StringBuilder(HELPERS);
    for (int i = 0; i < CASES.size(); i++) {
      source.append(
          "@Kernel static void k%s(int[] a, HalfArray h) { int t = threadIdxX(); %s }%n"
              .formatted(i, CASES.get(i).split(" ", 2)[1]));
    }
    String said = compile(Files.writeString(folder.resolve("Bad.java"), source + "}"));
    return IntStream.range(0, CASES.size())
        .mapToObj(
            i ->
                dynamicTest(
                    CASES.get(i),
                    () ->
                        assertThat(said)
                            .contains(
                                "Bad.java:%s: error: [%s]"
                                    .formatted(
                                        HELPERS.lines().count() + 1 + i,
                                        CASES.get(i).split(" ", 2)[0]))));
  }

  private static String compile(Path file) {
    StringWriter said = new StringWriter();
    PrintWriter out = new PrintWriter(said, true);
    String path = System.getProperty("java.class.path");
    String processor = KernelProcessor.class.getName();
    ToolProvider.findFirst("javac")
        .orElseThrow()
        .run(
            out,
            out,
            "-cp",
            path,
            "-processor",
            processor,
            "-d",
            file.getParent().toString(),
            file.toString());
    return said.toString();
  }
}
