package dev.jptx.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JptxTest {
  private static final String SOURCE =
      """
      package p;
      import dev.jptx.*;
      public class K {
        record Pair(int a, float b) {}
        @Kernel(block = 64) static void fill(@Bits(5) int n, int[] out) {
          out[Gpu.globalIdX()] = Helper.twice(n);
        }
        @Kernel(fastMath = true) static void fill(Pair pair, float[] out) { out[pair.a] = pair.b; }
        static class Inner { @Kernel static void idle(@Specialize({1, 2}) int n) {} }
      }
      class Helper { static int twice(int n) { return 2 * n; } }
      """;

  private record Result(int status, String out, String err) {}

  @TempDir private static Path built;
  private static Map<String, String> fromJavac;

  @TempDir private Path folder;
  private Path classes;

  @BeforeAll
  static void buildWithTheProcessor() throws IOException {
    javac(built, SOURCE, "-processor", "dev.jptx.processor.KernelProcessor");
    fromJavac = resources(built.resolve("classes"));
    assertThat(fromJavac).containsKeys("p/K.fill.ptx", "p/K.fill.2.ptx", "p/K$Inner.idle.ptx");
  }

  @BeforeEach
  void copyTheClassesAlone() throws IOException {
    classes = folder.resolve("classes");
    Files.createDirectories(classes.resolve("p"));
    try (Stream<Path> files = Files.list(built.resolve("classes/p"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        Files.copy(file, classes.resolve("p").resolve(file.getFileName()));
      }
    }
  }

  @Test
  void compilesAFolderToTheFilesThatJavacWrites() throws IOException {
    Files.writeString(classes.resolve("p/._K.class"), "attributes");
    assertThat(jptx("compile", classes).out()).contains("p/K.fill.ptx");
    assertThat(resources(classes)).isEqualTo(fromJavac);
  }

  @Test
  void compilesInsideAJar() throws IOException {
    Path jar = folder.resolve("my program.jar");
    tool("jar", "cf", jar, "-C", classes, ".");
    assertThat(jptx("compile", jar).status()).isZero();
    try (FileSystem content = FileSystems.newFileSystem(jar)) {
      assertThat(resources(content.getPath("/"))).isEqualTo(fromJavac);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void keepsAllElseInASelfExecutingJar(boolean offsetsCountThePrefix) throws IOException {
    byte[] script = "#!/bin/sh\nexec java -jar \"$0\"\n".getBytes(ISO_8859_1);
    Files.writeString(classes.resolve("p/K.gone.ptx"), fromJavac.get("p/K.fill.ptx"));
    Files.writeString(classes.resolve("p/K.fill.ptx"), "// jptx format 1, stale");
    Path zip = folder.resolve("zip");
    try (ZipArchiveOutputStream out = new ZipArchiveOutputStream(zip);
        Stream<Path> files = Files.list(classes.resolve("p"))) {
      out.writePreamble(offsetsCountThePrefix ? script : new byte[0]);
      out.setEncoding("ISO-8859-1");
      out.setComment("café");
      for (Path file : files.toList()) {
        ZipArchiveEntry entry = new ZipArchiveEntry("p/" + file.getFileName());
        entry.setMethod(ZipEntry.STORED);
        entry.setUnixMode(0100750);
        entry.setComment("kept");
        entry.setTime(1_000_000_000_000L);
        out.putArchiveEntry(entry);
        Files.copy(file, out);
        out.closeArchiveEntry();
      }
    }
    Path jar = Files.write(folder.resolve("run"), offsetsCountThePrefix ? new byte[0] : script);
    Files.write(jar, Files.readAllBytes(zip), StandardOpenOption.APPEND);
    Map<String, String> before = entries(jar);

    assertThat(jptx("compile", jar).err()).isEmpty();
    assertThat(Files.readAllBytes(jar)).startsWith(script).endsWith("café".getBytes(ISO_8859_1));
    before.remove("p/K.gone.ptx");
    assertThat(entries(jar)).containsAllEntriesOf(before);
    try (FileSystem content = FileSystems.newFileSystem(jar)) {
      assertThat(resources(content.getPath("/"))).isEqualTo(fromJavac);
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aJarKeepsItsLinksAndPermissions() throws IOException {
    Path jar = folder.resolve("program.jar");
    tool("jar", "cf", jar, "-C", classes, ".");
    Files.setPosixFilePermissions(jar, PosixFilePermissions.fromString("rwxr-x---"));
    Path hard = Files.createLink(folder.resolve("hard.jar"), jar);
    Path symbolic = Files.createSymbolicLink(folder.resolve("symbolic.jar"), jar);
    assertThat(jptx("compile", symbolic).status()).isZero();
    assertThat(symbolic).isSymbolicLink();
    assertThat(entries(hard)).containsKey("p/K.fill.ptx");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(jar)))
        .isEqualTo("rwxr-x---");
    assertThat(folder).isDirectoryNotContaining("glob:**.tmp");
  }

  @Test
  void aFailureLeavesAJarAsItWas() throws IOException {
    jptx("compile", classes);
    Files.writeString(classes.resolve("p/K.fill.ptx"), "// jptx format 1, stale");
    Files.writeString(Files.createDirectory(classes.resolve("META-INF")).resolve("A.SF"), "");
    Path jar = folder.resolve("program.jar");
    tool("jar", "cf", jar, "-C", classes, ".");
    byte[] before = Files.readAllBytes(jar);
    assertFails(jptx("compile", jar), "signed", "unchanged");
    assertThat(jar).hasBinaryContent(before);

    Files.delete(classes.resolve("p/K$Pair.class"));
    tool("jar", "cf", jar, "-C", classes, "p");
    before = Files.readAllBytes(jar);
    assertFails(jptx("compile", jar), "[MISSING_TYPE]");
    assertThat(jar).hasBinaryContent(before);
    assertThat(folder).isDirectoryNotContaining("glob:**.tmp");
  }

  /** How each entry is stored. */
  private static Map<String, String> entries(Path jar) throws IOException {
    Map<String, String> entries = new TreeMap<>();
    try (ZipFile zip = ZipFile.builder().setPath(jar).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        entries.put(
            entry.getName(),
            "%s %s %s %s"
                .formatted(
                    entry.getMethod(), entry.getUnixMode(), entry.getComment(), entry.getTime()));
      }
    }
    return entries;
  }

  @Test
  void compilesOneClassFileIntoAnotherFolder() throws IOException {
    Path output = folder.resolve("output");
    assertThat(jptx("compile", "-d", output, classes.resolve("p/K.class")).status()).isZero();
    assertThat(resources(classes)).isEmpty();
    assertThat(fromJavac).containsAllEntriesOf(resources(output));
    assertThat(resources(output)).containsKey("p/K.fill.ptx").hasSize(4);
  }

  @Test
  void aRefusedKernelGetsItsErrorAndKeepsItsFiles() throws IOException {
    jptx("compile", classes);
    javac(
        folder,
        SOURCE.replace("2 * n", "(int) (n * Math.random())"),
        "-proc:none",
        "-Xplugin:jptx off");
    assertFails(jptx("compile", classes), "[RANDOM]", "Helper.twice (K.java:11)", "fix: ");
    assertThat(resources(classes)).containsOnlyKeys(fromJavac.keySet());
  }

  @Test
  void aSignedJarGetsNoUnsignedClassForItsRanges() throws IOException {
    String source =
        "package p; class K { int f(dev.jptx.Device d) { return d.range(0, 9).sum(); } }";
    Path output = folder.resolve("ranges/classes");
    javac(folder.resolve("ranges"), source, "-proc:none", "-Xplugin:jptx off");
    Files.writeString(Files.createDirectory(output.resolve("META-INF")).resolve("A.SF"), "");
    Path jar = folder.resolve("signed.jar");
    tool("jar", "cf", jar, "-C", output, ".");
    assertFails(jptx("compile", jar), "signed", "unchanged");
  }

  /** The files of overloads and of ranges are numbered, so the next must not move up. */
  @Test
  void whatFollowsARefusedKernelLeavesItsFilesAlone() throws IOException {
    String source =
        """
        package p;
        import dev.jptx.*;
        class K {
          @Kernel static void k(RecordArray<Cell> cells) {}
          @Kernel static void k(int[] a) {}
          static int f(Device device) {
            device.range(0, 9).mapToObj(Cell::of).toArray();
            return device.range(0, 9).map(i -> i + 1).sum();
          }
        }
        """;
    String cell = "record Cell(int n) { static Cell of(int n) { return new Cell(n); } }";
    String changed = "record Cell(int[] n) { static Cell of(int n) { return new Cell(null); } }";
    Path root = folder.resolve("changed");
    Path output = root.resolve("classes");
    javac(root, source + cell, "-processor", "dev.jptx.processor.KernelProcessor");
    Map<String, String> before = resources(output);
    javac(root, "package p;" + changed, "-proc:none", "-Xplugin:jptx off");
    assertFails(jptx("compile", output), "[RECORD_NOT_FLAT]", "[RANGE_NOT_FLAT]");
    assertThat(resources(output)).isEqualTo(before);
  }

  @Test
  void declarationsAreCheckedAsInJavac() throws IOException {
    String source =
        """
        package p;
        class K {
          @dev.jptx.Kernel void k(String s) { class Local { @dev.jptx.Kernel static void l() {} } }
        }
        """;
    javac(folder, source, "-proc:none", "-Xplugin:jptx off");
    assertFails(
        jptx("compile", classes.resolve("p/K.class"), classes.resolve("p/K$1Local.class")),
        "[NOT_STATIC]",
        "[STRING_PARAMETER] parameter s ",
        "[LOCAL_CLASS]");
  }

  @Test
  void namesMissingClassesAndFindsThemOnTheClassPath() throws IOException {
    Path library = Files.createDirectories(folder.resolve("library/p"));
    Files.move(classes.resolve("p/Helper.class"), library.resolve("Helper.class"));
    assertFails(jptx("compile", classes), "[UNREADABLE_CLASS]", "p.Helper");
    Files.move(classes.resolve("p/K$Pair.class"), library.resolve("K$Pair.class"));
    assertFails(jptx("compile", classes), "[MISSING_TYPE]", "--class-path");
    assertThat(jptx("compile", "-cp", library.getParent(), classes).status()).isZero();
    tool("jar", "cf", folder.resolve("library.jar"), "-C", library.getParent(), ".");
    assertThat(jptx("compile", "-cp", folder + "/*", classes).status()).isZero();
    assertThat(resources(classes)).isEqualTo(fromJavac);
  }

  @Test
  void namesADamagedEntryOfALibrary() throws IOException {
    Path jar = folder.resolve("library.jar");
    tool("jar", "cfM", jar, "-C", classes, "p/Helper.class");
    Files.delete(classes.resolve("p/Helper.class"));
    byte[] bytes = Files.readAllBytes(jar);
    try (ZipFile zip = ZipFile.builder().setPath(jar).get()) {
      bytes[(int) zip.getEntry("p/Helper.class").getDataOffset()] = -1; // no type of deflate block
    }
    Files.write(jar, bytes);
    assertFails(jptx("compile", "-cp", jar, classes), "cannot read", "library.jar", "Helper");
  }

  /** {@code -Djptx.test.fuzz=N} tries N times as many. */
  @Test
  void aDamagedJarIsRefusedOrCompiles() throws IOException {
    Path jar = folder.resolve("program.jar");
    tool("jar", "cf", jar, "-C", classes, ".");
    byte[] intact = Files.readAllBytes(jar);
    for (int seed = 0; seed < 30 * Integer.getInteger("jptx.test.fuzz", 1); seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      byte[] bytes = intact.clone();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      Files.write(jar, bytes);
      Path output = folder.resolve("output" + seed);
      Result result = jptx("compile", "-d", output, jar);
      if (result.status() == 0) {
        // Like the JVM, it takes any class that it can unpack and read.
        assertThat(resources(output)).as("seed %s", seed).isNotEmpty();
      } else {
        assertFails(result, "error: ");
      }
    }
  }

  /** The JVM would throw a LinkageError. */
  @ParameterizedTest
  @CsvSource({
    "int count = 1, static int count = 1, field count",
    "int count = 1, short count = 1, field count",
    "static final int[] table, final int[] table, field table",
    "static int one, int one, method one",
    "int two, static int two, method two"
  })
  void namesAMemberThatHasChangedUnderItsUser(String before, String after, String member)
      throws IOException {
    String library =
        """
        class Lib {
          int count = 1; static final int[] table = {1};
          static int one() { return 1; } int two() { return 2; }
        }
        """;
    String kernel =
        """
        class K {
          @dev.jptx.Kernel static void k(int[] a) {
            a[0] = new Lib().count + Lib.table[0] + Lib.one() + new Lib().two();
          }
        }
        """;
    Path root = folder.resolve("changed");
    javac(root, library + kernel, "-proc:none", "-Xplugin:jptx off");
    javac(root, library.replace(before, after), "-proc:none", "-Xplugin:jptx off");
    assertFails(
        jptx("compile", root.resolve("classes")),
        "[UNREADABLE_CLASS]",
        "Lib: its " + member + " has changed");
  }

  @Test
  void namesAClassWhoseCodeTheJvmWouldReject() throws IOException {
    Path file = classes.resolve("p/Helper.class");
    String bytes = Files.readString(file, ISO_8859_1);
    // iconst_2, iload_0, imul; then fmul in place of imul.
    Files.writeString(file, bytes.replace("\005\032\150", "\005\032\152"), ISO_8859_1);
    assertFails(jptx("compile", classes), "[UNREADABLE_CLASS]", "p.Helper", "VerifyError");
  }

  @Test
  void namesWhatIsWrongWithAClassFile() throws IOException {
    Path file = classes.resolve("p/K.class");
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
    assertFails(jptx("compile", classes), "K.class: the class file is damaged");
    Files.writeString(file, "");
    assertFails(jptx("compile", classes), "K.class: it is not a class file");
    bytes[7] = (byte) (44 + Runtime.version().feature() + 1);
    Files.write(file, bytes);
    assertFails(jptx("compile", classes), "[CLASS_TOO_NEW]");
    bytes[7] = (byte) (44 + 99);
    Files.write(file, bytes);
    assertFails(jptx("explain", classes), "K.class: it is for Java 99");
  }

  @Test
  void namesWhatIsWrongWithAnInput() throws IOException {
    assertFails(jptx("compile", folder.resolve("absent")), "absent does not exist");
    assertFails(jptx("compile", built.resolve("src")), "no @Kernel method");
    assertFails(jptx("compile", built.resolve("src/p/K.java")), "not a folder, a class file or");
    assertFails(jptx("compile", Files.writeString(folder.resolve("a.jar"), "PK")), "intact jar");
    assertFails(jptx("compile", classes, built.resolve("classes")), "is in two places");
    Path moved = Files.copy(classes.resolve("p/K.class"), folder.resolve("K.class"));
    assertFails(jptx("compile", moved), "must end with p/K.class");
    assertFails(jptx("explain", "-k", "fil", classes), "no kernel is named fil", "p.K.fill");
    assertThat(jptx("explain", "--arch", "sm_1", classes).err()).contains("sm_1 is not one of");
  }

  @Test
  void explainsAKernelBesideItsJavaLines() throws IOException {
    Result result = jptx("explain", "-k", "K.fill", "--source-path", built.resolve("src"), classes);
    assertThat(result.status()).isZero();
    assertThat(result.out())
        .containsSubsequence(
            "== IR of p.K.fill, fast",
            "== IR of p.K.fill, general",
            "== K.fill.ptx",
            "// K.java:6  out[Gpu.globalIdX()] = Helper.twice(n);",
            "st.global",
            "== Report")
        .doesNotContain("idle");
    assertThat(resources(classes)).isEmpty();
  }

  @Test
  void reportsWhatPtxasSays() {
    String out = jptx("explain", "--show", "report", "--arch", "sm_86", classes).out();
    assumeTrue("true".equals(System.getenv("CI")) || !out.contains("is not on the PATH"));
    // 16 blocks of two warps, of the 48 that fit.
    assertThat(out)
        .containsPattern("sm_86: [1-9]\\d* registers, 0 bytes of stack.* occupancy 67% with 64 ")
        .doesNotContain("== IR");
  }

  @Test
  void theDoctorRunsItsKernel() {
    Result result = jptx("doctor");
    assertThat(result.status()).isZero();
    assertThat(result.out())
        .contains(Runtime.version().toString(), "driver", "cuda")
        .containsPattern("jvm +the test kernel passed")
        .containsPattern("simulator +the test kernel passed");
  }

  private static void assertFails(Result result, String... messages) {
    assertThat(result.status()).as("%s", result).isEqualTo(1);
    assertThat(result.err()).startsWith("error: ").contains(messages).doesNotContain("\tat ");
  }

  private static Result jptx(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Jptx.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(strings(arguments));
    return new Result(status, out.toString(), err.toString());
  }

  private static void javac(Path root, String source, String first, String second)
      throws IOException {
    Path file = Files.createDirectories(root.resolve("src/p")).resolve("K.java");
    Files.writeString(file, source);
    String classPath = System.getProperty("java.class.path");
    tool("javac", "-g", "-cp", classPath, "-d", root.resolve("classes"), first, second, file);
  }

  private static void tool(String name, Object... arguments) {
    ToolProvider tool = ToolProvider.findFirst(name).orElseThrow();
    assertThat(tool.run(System.out, System.err, strings(arguments))).isZero();
  }

  private static String[] strings(Object... arguments) {
    return Stream.of(arguments).map(Object::toString).toArray(String[]::new);
  }

  private static Map<String, String> resources(Path root) throws IOException {
    Map<String, String> texts = new TreeMap<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(f -> f.toString().matches(".*\\.(ptx|properties)")).toList()) {
        texts.put(root.relativize(file).toString().replace('\\', '/'), Files.readString(file));
      }
    }
    return texts;
  }
}
