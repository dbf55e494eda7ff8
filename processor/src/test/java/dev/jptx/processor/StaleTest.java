package dev.jptx.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jptx.Device;
import dev.jptx.DeviceException;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Classes change after the kernel was compiled. */
class StaleTest {
  private static final String HELPER =
      """
      package lib;
      public class Helper {
        public record Scale(int factor) {}
        public enum Mode { UP, DOWN }
        public static class Refusal extends RuntimeException {
          public Refusal(int n, Detail detail) { super("refused " + n); }
        }
        public interface Detail {}
        static final Scale SCALE = new Scale(3);
        private static final int[] TABLE = {10, 20};
        @dev.jptx.Ptx("mov.b32 %0, %1;") static int same(int n) { return n; }
        public static int f(int n) {
          if (n < 0) throw new Refusal(n, null);
          switch (n) { case 5: n = 100000; break; case 700: n += 200; break; default: }
          return Math.max(same(n), 1) * SCALE.factor() + TABLE[1];
        }
        static String unrelated() { return "lib.Helper is a name"; }
        static void other() {}
      }
      """;
  private static final String MAIN =
      """
      package app;
      import dev.jptx.*;
      import lib.Helper;
      public class Main implements java.util.function.Function<Device, String> {
        @Kernel static void k(Helper.Scale s, Helper.Mode m, int[] a) {
          a[0] = Helper.f(m == Helper.Mode.UP ? s.factor() : -1);
        }
        public String apply(Device device) {
          MainLauncher kernels = new MainLauncher(device);
          Grid one = Grid.blocks(1).blockSize(1);
          int[] a = {0};
          kernels.k(one, new Helper.Scale(2), Helper.Mode.UP, a);
          try {
            kernels.k(one, new Helper.Scale(2), Helper.Mode.DOWN, a);
            return "no fault";
          } catch (KernelException e) {
            return a[0] + " " + e.getCause() + " in " + e.sourceLines().get(0).getClassName();
          }
        }
      }
      """;
  private static final String RESULT = "26 lib.Helper$Refusal: refused -1 in lib.Helper";

  @TempDir private static Path shared;
  private static Project built;

  @TempDir private Path folder;

  @BeforeAll
  static void build() throws IOException {
    built = new Project(shared).source("lib/Helper.java", HELPER).source("app/Main.java", MAIN);
    assertThat(built.build(new KernelProcessor())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          100000          | 100001                  | lib.Helper
          n += 200        | n += 201                | lib.Helper
          case 700        | case 701                | lib.Helper
          100000; break;  | 100000;                 | lib.Helper
          n < 0           | n <= 0                  | lib.Helper
          Math.max        | Math.min                | lib.Helper
          Math.max        | StrictMath.max          | lib.Helper
          mov.b32         | not.b32                 | lib.Helper
          other() {}      | other() { TABLE[1]++; } | lib.Helper
          UP, DOWN        | DOWN, UP                | lib.Helper$Mode
          (int factor) {} | (int factor) { public int factor() { return 1; } } | lib.Helper$Scale
          """)
  void aChangedClassIsNamed(String from, String to, String changed) throws IOException {
    Project swapped = withHelper(HELPER.replace(from, to));
    assertThatThrownBy(() -> run(swapped, "app", Device::simulator))
        .isInstanceOf(DeviceException.class)
        .hasMessageContainingAll("Main.k", "stale", " " + changed + " has changed", "Recompile");
  }

  @Test
  void theJvmRefusesTooUnlessTold() throws Exception {
    Project swapped = withHelper(HELPER.replace("100000", "7"));
    assertThatThrownBy(() -> run(swapped, "app", Device::jvm)).hasMessageContaining("stale");
    System.setProperty("jptx.allowStale", "true");
    try {
      assertThat(run(swapped, "app", Device::jvm)).isEqualTo(RESULT);
    } finally {
      System.clearProperty("jptx.allowStale");
    }
  }

  @Test
  void commentsAndDebugDataAreNoChange() throws Exception {
    assertThat(run(withHelper("// A comment.\n" + HELPER, "-g"), "app", Device::simulator))
        .isEqualTo(RESULT);
  }

  @ParameterizedTest
  @CsvSource({"app, hidden/lib", "x/app, lib", "x/y, z", "lib, app"})
  void shadingMovesStaticDataAndExceptionsAlong(String app, String lib) throws Exception {
    Project shaded = Shading.relocate(built, folder, "app", app, "lib", lib);
    String expected = RESULT.replace("lib.", lib.replace('/', '.') + ".");
    assertThat(run(shaded, app, Device::simulator)).isEqualTo(expected);
    assertThat(run(shaded, app, Device::jvm)).isEqualTo(expected);
  }

  @Test
  void aChangeIsFoundAfterShading() throws Exception {
    Project swapped = withHelper(HELPER.replace("UP, DOWN", "DOWN, UP"));
    Project shaded = Shading.relocate(swapped, folder.resolve("shaded"), "app", "a", "lib", "b");
    assertThatThrownBy(() -> run(shaded, "a", Device::simulator))
        .hasMessageContaining("b.Helper$Mode has changed");
  }

  /** The build, with a helper that was compiled on its own. */
  private Project withHelper(String helper, String... options) throws IOException {
    Project project = new Project(folder).source("lib/Helper.java", helper);
    assertThat(project.build(new KernelProcessor(), options)).isEmpty();
    Files.createDirectories(project.classes().resolve("app"));
    for (String name : built.outputs()) {
      if (name.startsWith("app/")) {
        Files.copy(built.classes().resolve(name), project.classes().resolve(name));
      }
    }
    return project;
  }

  @SuppressWarnings("unchecked")
  private static String run(Project project, String app, Supplier<Device> opener) throws Exception {
    try (URLClassLoader loader = project.load();
        Device device = opener.get()) {
      Class<?> main = loader.loadClass(app.replace('/', '.') + ".Main");
      return ((Function<Device, String>) main.getConstructor().newInstance()).apply(device);
    }
  }
}
