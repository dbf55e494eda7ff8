package dev.jptx.conformance.ranges;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jptx.DeviceException;
import dev.jptx.conformance.Javac;
import dev.jptx.conformance.Tags;
import dev.jptx.ir.PassListener;
import dev.jptx.processor.classfiles.ClassFile;
import dev.jptx.processor.classfiles.ClassFileCompiler;
import dev.jptx.processor.report.KernelFilter;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** What javac says of ranges, and what becomes of those that it has not seen. */
@Tag(Tags.TOOLCHAIN)
class RangeBuildTest {
  private static final String SQUARES =
      """
      public class Squares implements java.util.function.Supplier<int[]> {
        public int[] get() {
          try (dev.jptx.Device device = dev.jptx.Device.fastSimulator()) {
            return device.range(0, 3).map(i -> i * i).toArray();
          }
        }
      }
      """;

  @TempDir Path folder;

  @Test
  void eachRefusalStandsAtItsLineAndLeavesNoClass() throws IOException {
    String source =
        """
        import dev.jptx.*;
        class Bad {
          record Named(String name) {}
          int passed(IntRange range) { return range.sum(); }
          long chosen(Device d, boolean b) { return (b ? d.range(0, 1) : d.range(0, 2)).count(); }
          void given(Device d, IntRange.Action action) { d.range(0, 1).forEach(action); }
          java.util.function.IntSupplier later(Device d) { return d.range(0, 1)::sum; }
          Object named(Device d) { return d.range(0, 1).mapToObj(i -> new Named("")).toArray(); }
          void unknown(Device d, RecordArray<?> a) { d.range(0, 1).forEach(i -> a.length()); }
          void waits(Device d) { d.range(0, 1).forEach(i -> Gpu.barrier()); }
          void allocates(Device d, int[] x) { d.range(0, 1).forEach(i -> x[i] = new int[i][].length); }
          void nests(Device d) { d.range(0, 1).forEach(i -> d.range(0, i).sum()); }
          void counts(Device d, java.util.concurrent.atomic.LongAdder total) {
            d.range(0, 1).forEach(i ->
                total.add(i));
          }
          int refers(Device d) { return d.range(0, 8).map(Warp::sum).sum(); }
          int holds(Device d) { java.util.function.IntSupplier id = Gpu::threadIdxX; return d.range(0, 8).map(i -> id.getAsInt()).sum(); }
          int groups(Device d) { return d.range(0, 8).map(i -> dev.jptx.hopper.WarpGroup.thread()).sum(); }
        }
        """;
    assertThat(Javac.compile(folder, Map.of("Bad", source)))
        .map(error -> error.getLineNumber() + error.getMessage(Locale.ROOT).split(" ", 2)[0])
        .containsExactlyInAnyOrder(
            "4[RANGE_NOT_WHOLE]",
            "5[RANGE_NOT_WHOLE]",
            "6[RANGE_NOT_LAMBDA]",
            "7[RANGE_NOT_WHOLE]",
            "8[RANGE_NOT_FLAT]",
            "9[RANGE_RECORD_ARRAY]",
            "10[RANGE_THREADS]",
            "11[ARRAY_LENGTH]",
            "12[RANGE_NESTED]",
            "15[UNSUPPORTED_DATA]",
            "17[RANGE_THREADS]",
            "18[RANGE_THREADS]",
            "19[RANGE_THREADS]");
    assertThat(folder).isDirectoryNotContaining("glob:**.class");
  }

  @Test
  void aRecordArrayNeedsNoDebugDataWhereTheCodeShowsWhatItHolds() throws Exception {
    String source =
        """
        import dev.jptx.*;
        public class Squares implements java.util.function.Supplier<int[]> {
          interface Valued { int value(); }
          record Box(int value) implements Valued {}
          record Other(int value) {}
          static final Box TWO = new Box(2);
          static <T> void copy(Device d, long at, java.util.List<T> unused, RecordArray<Box> a) {
            d.range(at, at + 1).forEach(i -> a.set(i, a.get(0)));
          }
          public int[] get() {
            try (Device d = Device.fastSimulator()) {
              RecordArray<Box> a = d.records(Box.class, 5);
              Box one = new Box(1);
              d.range(0, 1).forEach(i -> a.set(i, one));
              d.range(1, 2).forEach(i -> { Valued old = a.get(0); a.set(i, TWO); });
              d.range(2, 4).forEach(i -> a.set(i, i == 2 ? new Box(3) : new Box(4)));
              copy(d, 4, null, a);
              return d.range(0, 5).map(i -> a.get(i).equals(new Other(1)) ? 0 : a.get(i).value()).toArray();
            }
          }
        }
        """;
    assertThat(Javac.compile(folder, Map.of("Squares", source))).isEmpty();
    assertThat(run()).containsExactly(1, 2, 3, 4, 1);
  }

  @Test
  void aChangedChainIsStale() throws Exception {
    assertThat(Javac.compile(folder, Map.of("Squares", SQUARES))).isEmpty();
    assertThat(run()).containsExactly(0, 1, 4);
    for (String[] change :
        new String[][] {{"i * i", "i + i"}, {"(0, 3)", "(1, 3)"}, {".map(i -> i * i)", ""}}) {
      assertThat(
              compileWithoutProcessor(SQUARES.replace(change[0], change[1]), "-Xplugin:jptx off"))
          .isEmpty();
      assertThatThrownBy(this::run)
          .isInstanceOf(DeviceException.class)
          .hasMessageContaining("stale");
    }
  }

  @Test
  void aNewChainThatLooksLikeAnOldOneKeepsItsStart() throws Exception {
    String source =
        """
        public class Squares implements java.util.function.Supplier<int[]> {
          int[] old(dev.jptx.Device device) { return device.range(0, 3).toArray(); }
          public int[] get() { try (dev.jptx.Device device = dev.jptx.Device.fastSimulator()) { return %s; } }
        }
        """;
    assertThat(Javac.compile(folder, Map.of("Squares", source.formatted("old(device)")))).isEmpty();
    String added = source.formatted("device.range(5, 8).toArray()");
    assertThat(compileWithoutProcessor(added, "-Xplugin:jptx off")).isEmpty();
    assertThatThrownBy(this::run).isInstanceOf(DeviceException.class).hasMessageContaining("stale");
  }

  @Test
  void aChainInAFinallyBlockMayCaptureALambda() throws Exception {
    String source =
        """
        public class Squares implements java.util.function.Supplier<int[]> {
          public int[] get() {
            int[] out = new int[3];
            dev.jptx.Device device = dev.jptx.Device.fastSimulator();
            try {
              return out;
            } finally {
              java.util.function.IntUnaryOperator square = x -> x * x;
              device.range(0, 3).forEach(i -> out[i] = square.applyAsInt(i));
              device.close();
            }
          }
        }
        """;
    assertThat(Javac.compile(folder, Map.of("Squares", source))).isEmpty();
    assertThat(run()).containsExactly(0, 1, 4);
  }

  @Test
  void oneRefusedChainLeavesAllOfItsClassAsTheyWere() throws IOException {
    String source =
        """
        class Squares {
          double bad(dev.jptx.Device d) { return d.range(0, 3).mapToDouble(i -> Math.random()).sum(); }
          int good(dev.jptx.Device d) { return d.range(0, 3).sum(); }
        }
        """;
    assertThat(compileWithoutProcessor(source, "-Xplugin:jptx off")).isEmpty();
    List<String> errors = new ArrayList<>();
    try (ClassFileCompiler compiler = new ClassFileCompiler(classPath(), errors::add)) {
      ClassFile squares = ClassFile.read(Files.readAllBytes(folder.resolve("Squares.class")));
      assertThat(compiler.compile(squares, KernelFilter.ALL, spec -> PassListener.NONE))
          .isEqualTo(new ClassFileCompiler.Output(List.of(), Map.of(), false));
    }
    assertThat(errors).singleElement().asString().contains("[RANDOM]");
  }

  @Test
  void aMissingProcessorIsAnError() throws IOException {
    assertThat(compileWithoutProcessor(SQUARES, "-g"))
        .contains("Squares.java:4: error: [PROCESSING_OFF] this range");
    assertThat(compileWithoutProcessor(SQUARES, "-Xplugin:jptx off")).isEmpty();
    assertThatThrownBy(this::run)
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("jptx compile");
  }

  @Test
  void finishedClassFilesGetTheirRangesToo() throws Exception {
    assertThat(compileWithoutProcessor(SQUARES, "-Xplugin:jptx off")).isEmpty();
    try (ClassFileCompiler compiler = new ClassFileCompiler(classPath(), Assertions::fail)) {
      ClassFile squares = ClassFile.read(Files.readAllBytes(folder.resolve("Squares.class")));
      ClassFileCompiler.Output output =
          compiler.compile(squares, KernelFilter.ALL, spec -> PassListener.NONE);
      for (Map.Entry<String, byte[]> file : output.classes().entrySet()) {
        Files.write(folder.resolve(file.getKey()), file.getValue());
      }
      for (Map.Entry<String, String> file : output.kernels().get(0).files().entrySet()) {
        Files.writeString(folder.resolve(file.getKey()), file.getValue());
      }
    }
    assertThat(run()).containsExactly(0, 1, 4);
  }

  @ParameterizedTest
  @CsvSource({"Marker, new Leaf().f(i)", "Base, new Leaf().g(i)", "Base, leaf.g(i)"})
  void aClassThatExtendsItselfIsNamed(String cyclic, String body) throws IOException {
    String source =
        """
        interface Marker { default int f(int i) { return i; } }
        class Root { int g(int i) { return i; } }
        class Base extends Root implements Marker {}
        class Leaf extends Base {}
        class Squares {
          int sum(dev.jptx.Device device, Leaf leaf) { return device.range(0, 3).map(i -> %s).sum(); }
        }
        """;
    assertThat(compileWithoutProcessor(source.formatted(body), "-Xplugin:jptx off")).isEmpty();
    Path file = folder.resolve(cyclic + ".class");
    ClassNode type = new ClassNode();
    new ClassReader(Files.readAllBytes(file)).accept(type, 0);
    if (cyclic.equals("Marker")) {
      type.interfaces.add(cyclic);
    } else {
      type.superName = cyclic;
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    Files.write(file, writer.toByteArray());
    List<String> errors = new ArrayList<>();
    try (ClassFileCompiler compiler = new ClassFileCompiler(classPath(), errors::add)) {
      ClassFile squares = ClassFile.read(Files.readAllBytes(folder.resolve("Squares.class")));
      compiler.compile(squares, KernelFilter.ALL, spec -> PassListener.NONE);
    }
    assertThat(errors).first().asString().contains("cannot read " + cyclic + ": it extends itself");
  }

  private List<Path> classPath() {
    List<Path> classPath = new ArrayList<>(List.of(folder));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Path.of(entry));
    }
    return classPath;
  }

  private String compileWithoutProcessor(String source, String option) throws IOException {
    Path file = Files.writeString(folder.resolve("Squares.java"), source);
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    String classPath = System.getProperty("java.class.path");
    ToolProvider.getSystemJavaCompiler()
        .run(null, said, said, "-proc:none", option, "-cp", classPath, file.toString());
    return said.toString(UTF_8);
  }

  private int[] run() throws Exception {
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      return (int[])
          ((Supplier<?>) loader.loadClass("Squares").getConstructor().newInstance()).get();
    }
  }
}
