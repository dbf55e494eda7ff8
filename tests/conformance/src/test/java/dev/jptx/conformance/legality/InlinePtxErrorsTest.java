package dev.jptx.conformance.legality;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.jptx.conformance.Javac;
import dev.jptx.conformance.Ptx;
import dev.jptx.conformance.Ptxas;
import dev.jptx.conformance.Tags;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What ptxas says of the user's inline PTX, javac says at the call. */
@Tag(Tags.TOOLCHAIN)
class InlinePtxErrorsTest {
  private static final String HELPERS =
      """
      import dev.jptx.*;
      class K {
        @Ptx("popc.b32 %0, %1;") static native int right(int x);
        @Ptx("popcount.b32 %0, %1;") static native int misspelt(int x);
        @Ptx("redux.sync.add.s32 %0, %1, -1;") static native int tooNew(int x);
        @Ptx(value = "pmevent 1;", target = 110) static native void thor();
        @Ptx(value = "pmevent 1;", architecture = "sm_100f") static native void family();
        @Ptx(value = "wgmma.fence.sync.aligned;", architecture = "sm_90a") static native void fence();
      """;

  @Test
  void targetsGetTheirVersionsAndErrorsTheirLines(@TempDir Path good, @TempDir Path bad)
      throws IOException {
    String accepted =
        """
          @Kernel static void a() { thor(); }
          @Kernel static void b() { family(); }
          @Kernel(block = 128, cluster = 2, registers = 64) static void c() { fence(); }
        }""";
    assertThat(Javac.compile(good, Map.of("K", HELPERS + accepted))).isEmpty();
    assertThat(Ptxas.filesUnder(good))
        .extracting(ptx -> ptx.find("^\\.(?:version|target) (.*)").toString())
        .containsExactly("[9.0, sm_110]", "[8.8, sm_100f]", "[8.0, sm_90a]");
    for (Ptx ptx : Ptxas.filesUnder(good)) {
      Ptxas.assertAssembles(ptx); // Without ptxas, the test ends here.
    }

    String refused =
        """
          @Kernel static void a(int[] a) {
            a[0] = right(a[0]);
            a[1] = misspelt(a[1]);
          }
          @Kernel static void b(int[] a) { a[0] = tooNew(a[0]); }
        }""";
    assertThat(Javac.compile(bad, Map.of("K", HELPERS + refused)))
        .allMatch(error -> error.getMessage(null).contains("[PTXAS]"))
        .extracting(
            error -> error.getLineNumber(), error -> error.getMessage(null).contains("sm_80"))
        .contains(tuple(11L, false), tuple(13L, true))
        .noneMatch(found -> found.toList().contains(10L));
  }
}
