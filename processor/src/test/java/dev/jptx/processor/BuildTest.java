package dev.jptx.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jptx.Device;
import dev.jptx.Grid;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a build leaves on disk, and the traps on the way to class files inside javac. */
class BuildTest {
  private static final String KERNEL =
      """
      package p;
      @SuppressWarnings("jptx") public class K {
        @dev.jptx.Kernel static void k(int[] a) { a[0] = lib.Helper.f(a[0]); }
        static class Nested {}
      }
      class Second {}
      """;
  private static final String REFUSED = "(int) (n * Math«RANDOM».random())";

  @TempDir private Path folder;
  private Project project;

  @BeforeEach
  void createProject() throws IOException {
    project = new Project(folder.resolve("app")).source("p/K.java", KERNEL);
  }

  @Test
  void aRefusedKernelLosesItsPtxAndEveryClassOfItsFile() throws IOException {
    project.source("lib/Helper.java", helper("n + 1")).buildCleanly();
    assertThat(project.outputs()).contains("p/K.k.ptx", "p/K.k.properties", "p/Second.class");

    project.source("lib/Helper.java", helper(REFUSED));
    Sources.assertErrors(project.build(new KernelProcessor()), "Helper.java", helper(REFUSED));
    assertThat(project.outputs()).allMatch(name -> name.matches("lib/.*|p/KLauncher.*"));
  }

  @Test
  void anOrdinaryErrorAfterTheKernelsClassLeavesNoStalePtx() throws IOException {
    project.source("lib/Helper.java", helper("n + 1")).buildCleanly();
    project.source("lib/Helper.java", helper("missing"));
    assertThat(project.build(new KernelProcessor())).singleElement().asString().contains("missing");
    assertThat(project.outputs()).doesNotContain("p/K.class", "p/K.k.ptx");
  }

  /** javac meets one of these classes while it enters the named files, and the other later. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "@dev.jptx.Kernel static void k(int[] a) { a[dev.jptx.Gpu.globalIdX()] = 1; }",
        "int k(dev.jptx.Device device) { return device.range(0, 9).map(i -> i).sum(); }"
      })
  void classesThatJavacReadsAndDoesNotWriteAreNoObstacle(String method) throws IOException {
    Path elsewhere = Files.createDirectories(folder.resolve("elsewhere"));
    Files.writeString(elsewhere.resolve("Early.java"), "class Early {}");
    Files.writeString(elsewhere.resolve("Late.java"), "class Late {}");
    Project implicit =
        new Project(folder.resolve("implicit"))
            .source("K.java", "class K { Early early; " + method + " void f() { new Late(); } }");
    String[] options = {"-sourcepath", elsewhere.toString(), "-implicit:none"};
    assertThat(implicit.build(new KernelProcessor(), options)).isEmpty();
    assertThat(implicit.outputs())
        .contains("K.class")
        .anyMatch(name -> name.endsWith(".ptx"))
        .doesNotContain("Early.class", "Late.class");
  }

  @Test
  void aHelperThatJavacDoesNotWriteIsNamed() throws IOException {
    Path elsewhere = Files.createDirectories(folder.resolve("elsewhere/lib")).getParent();
    Files.writeString(elsewhere.resolve("lib/Helper.java"), helper("n + 1"));
    String[] options = {"-sourcepath", elsewhere.toString(), "-implicit:none"};
    assertThat(project.build(new KernelProcessor(), options))
        .singleElement()
        .asString()
        .contains("[UNREADABLE_CLASS]", "lib.Helper", "-implicit:none");
  }

  @Test
  void theReportNamesAFunctionOfFloatsThatRunsInDouble() throws IOException {
    project.source("lib/Helper.java", helper("(int) ((float) Math.exp(n * 0.5f) + Math.log(n))"));
    assertThat(project.build(new KernelProcessor(), "-Ajptx.report"))
        .singleElement()
        .asString()
        .contains("Math.exp runs in double; FloatMath.exp runs in float")
        .doesNotContain("Math.log");
  }

  @Test
  void aBuildWithoutKernelsTakesTheOptions() throws IOException {
    Project plain = new Project(folder.resolve("plain")).source("P.java", "class P {}");
    List<String> options = List.of("-Ajptx.report", "-d", plain.classes().toString());
    assertThat(plain.javac(List.of(new KernelProcessor(), new OptionsProcessor()), options))
        .isEmpty();
  }

  @Test
  void anOrdinaryErrorInTheKernelsClassIsTheOnlyOne() throws IOException {
    assertThat(project.build(new KernelProcessor())).singleElement().asString().contains("lib");
    assertThat(project.outputs()).isEmpty();
  }

  @Test
  void aSharedHelpersErrorIsReportedOnceAndOtherKernelsStillCompile() throws IOException {
    project
        .source("lib/Helper.java", helper(REFUSED))
        .source("p/Twin.java", KERNEL.replace("class K", "class Twin").replace("Second", "Third"))
        .source("Good.java", "class Good { @dev.jptx.Kernel static void k() {} }");
    Sources.assertErrors(project.build(new KernelProcessor()), "Helper.java", helper(REFUSED));
    assertThat(project.outputs())
        .contains("Good.k.ptx")
        .doesNotContain("p/K.class", "p/Twin.class");
  }

  @Test
  void aFaultInAJarIsReportedAtTheUsersCall() throws IOException {
    List<Diagnostic<? extends JavaFileObject>> errors =
        project.dependsOn(jarOf(helper(REFUSED))).build(new KernelProcessor());
    Sources.assertErrors(errors, "K.java", KERNEL.replace(".f(", "«RANDOM».f("));
    assertThat(Sources.text(errors.get(0)))
        .contains("in Helper.f (Helper.java:1), called from K.k (K.java:3)");
  }

  @Test
  void aJarWinsOverAStaleClassInTheOutput() throws Exception {
    new Project(folder.resolve("app")).source("lib/Helper.java", helper("1")).buildCleanly();
    project.dependsOn(jarOf(helper("2"))).buildCleanly();
    try (URLClassLoader loader = project.load()) {
      assertThatThrownBy(() -> launch(loader))
          .cause()
          .hasMessageContaining("lib.Helper has changed");
    }
    Files.delete(project.classes().resolve("lib/Helper.class"));
    try (URLClassLoader loader = project.load()) {
      assertThat(launch(loader)).isEqualTo(2);
    }
  }

  @Test
  void aRebuildSeesTheNewHelperThoughTheOldOutputIsOnTheClassPath() throws Exception {
    project.dependsOn(project.classes()).source("lib/Helper.java", helper("1")).buildCleanly();
    project.source("lib/Helper.java", helper("2"));
    assertThat(project.build(new KernelProcessor())).isEmpty();
    try (URLClassLoader loader = project.load()) {
      assertThat(launch(loader)).isEqualTo(2);
    }
  }

  @Test
  void withoutDebugInformationTheErrorIsOnTheKernel() throws IOException {
    project.source("lib/Helper.java", helper(REFUSED));
    Sources.assertErrors(
        project.build(new KernelProcessor(), "-g:none"), "K.java", atKernel("RANDOM"));
  }

  @Test
  void processingAloneWritesTheLauncherAlone() throws IOException {
    project.source("lib/Helper.java", helper("1")).buildCleanly("-proc:only");
    assertThat(Project.filesUnder(project.generated())).containsExactly("p/KLauncher.java");
    assertThat(project.outputs()).isEmpty();
  }

  @Test
  void packageInfoIsNoObstacle() throws IOException {
    project.source("lib/Helper.java", helper("1")).source("p/package-info.java", "package p;");
    assertThat(project.buildCleanly().outputs()).contains("p/K.k.ptx");
  }

  @Test
  void aMissingOutputFolderIsNamed() throws IOException {
    project.source("lib/Helper.java", helper("1"));
    Sources.assertErrors(
        project.javac(new KernelProcessor(), List.of("-s", project.generated().toString())),
        "K.java",
        atKernel("NO_CLASS_OUTPUT"));
  }

  @Test
  void aFileThatCannotBeWrittenIsNamed() throws IOException {
    Files.createDirectories(project.classes().resolve("p/K.k.properties"));
    project.source("lib/Helper.java", helper("1"));
    Sources.assertErrors(project.build(new KernelProcessor()), "K.java", atKernel("FILE_ERROR"));
    assertThat(project.outputs()).doesNotContain("p/K.class", "p/K.k.ptx");
  }

  @Test
  void aCrashOfTheCompilerIsAnErrorOnEachKernel() {
    KernelProcessor crashing =
        new KernelProcessor(
            classes ->
                (spec, trace) -> {
                  if (spec.name().equals("deep")) {
                    throw new StackOverflowError();
                  }
                  throw new IllegalStateException("100% broken", new AssertionError("the cause"));
                });
    assertThat(
            Sources.assertErrors(
                crashing,
                """
                class Test {
                  @Kernel static void «INTERNAL_ERROR»deep() {}
                  @Kernel static void «INTERNAL_ERROR»broken() {}
                }
                """))
        .satisfiesExactly(
            deep -> assertThat(deep).contains("StackOverflowError"),
            broken -> assertThat(broken).contains("100% broken", "the cause"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"k", "K.k", "p.K.k", "*"})
  void dumpsEachStageOutsideTheClasses(String selection) throws IOException {
    project.source("lib/Helper.java", helper("n + 1"));
    assertThat(project.build(new KernelProcessor(), "-Ajptx.dump=" + selection))
        .singleElement()
        .asString()
        .contains("jptx-dump/K.k/");
    Path dump = project.generated().resolve("p/jptx-dump/K.k");
    assertThat(Project.filesUnder(dump))
        .hasSizeGreaterThan(1)
        .anyMatch(name -> name.startsWith("01-"))
        .allSatisfy(name -> assertThat(dump.resolve(name)).isNotEmptyFile());
    assertThat(project.outputs()).noneMatch(name -> name.contains("dump"));
  }

  @Test
  void dumpsNoOtherKernel() throws IOException {
    project.source("lib/Helper.java", helper("1")).buildCleanly("-Ajptx.dump=Other.k");
    assertThat(Project.filesUnder(project.generated())).containsExactly("p/KLauncher.java");
  }

  @Test
  void reportsOnRequest() throws IOException {
    project.source("lib/Helper.java", helper("1")).buildCleanly("-Ajptx.report=other");
    assertThat(project.build(new KernelProcessor(), "-Ajptx.report"))
        .singleElement()
        .asString()
        .contains("kernel p.K.k", "entry ", "registers");
    assertThat(project.build(new KernelProcessor(), "-Ajptx.report", "-Ajptx.arch=90"))
        .singleElement()
        .asString()
        .contains("[BAD_OPTION]", "sm_90");
  }

  @Test
  void aRebuildDeletesLostKernelsAndTargetsButNoFileOfTheUsers() throws IOException {
    project.source("lib/Helper.java", helper("1")).buildCleanly();
    Path home = project.classes().resolve("p");
    Files.copy(home.resolve("K.k.ptx"), home.resolve("K.k.sm80.ptx"));
    Files.writeString(home.resolve("K.own.ptx"), ".version 7.0");
    Files.writeString(home.resolve("K.own.properties"), "mine=true");
    project.source("p/K.java", KERNEL.replace("void k", "void renamed")).buildCleanly();
    assertThat(project.outputs())
        .filteredOn(name -> !name.endsWith(".class"))
        .containsOnly(
            "p/K.renamed.ptx", "p/K.renamed.properties", "p/K.own.ptx", "p/K.own.properties");
  }

  @Test
  void processingThatIsOffIsNamed() throws IOException {
    project.source("lib/Helper.java", helper("1"));
    Sources.assertErrors(
        project.build(new KernelProcessor(), "-proc:none"), "K.java", atKernel("PROCESSING_OFF"));
    assertThat(project.build(new KernelProcessor(), "-proc:none", "-Xplugin:jptx off")).isEmpty();
  }

  @Test
  void findsJavacBehindWrappers() throws IOException {
    project.source("lib/Helper.java", helper("1"));
    assertThat(project.build(wrapping(env -> wrap(wrap(env))))).isEmpty();
    assertThat(project.outputs()).contains("p/K.k.ptx");
  }

  @Test
  void anotherCompilerGetsLaunchersAndAWarning() throws IOException {
    project.source("lib/Helper.java", helper("1"));
    UnaryOperator<ProcessingEnvironment> opaque =
        env -> {
          List<ProcessingEnvironment> hidden = List.of(env);
          return proxy(ProcessingEnvironment.class, (p, m, a) -> m.invoke(hidden.get(0), a));
        };
    assertThat(project.build(wrapping(opaque))).singleElement().asString().contains("[NOT_JAVAC]");
    assertThat(project.outputs()).contains("p/KLauncher.class").doesNotContain("p/K.k.ptx");
  }

  /** Wraps as IntelliJ does. */
  private static ProcessingEnvironment wrap(ProcessingEnvironment env) {
    return proxy(ProcessingEnvironment.class, (p, method, values) -> method.invoke(env, values));
  }

  private static Processor wrapping(UnaryOperator<ProcessingEnvironment> wrapper) {
    Processor processor = new KernelProcessor();
    return proxy(
        Processor.class,
        (proxy, method, arguments) ->
            method.getName().equals("init")
                ? method.invoke(processor, wrapper.apply((ProcessingEnvironment) arguments[0]))
                : method.invoke(processor, arguments));
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(BuildTest.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  static String helper(String result) {
    return "package lib; public class Helper { private Helper() {} public static int f(int n) { return "
        + result
        + "; } }";
  }

  private static String atKernel(String code) {
    return KERNEL.replace("void k", "void «" + code + "»k");
  }

  private Path jarOf(String helper) throws IOException {
    Project library = new Project(folder.resolve("lib")).source("lib/Helper.java", helper);
    return Project.jar(folder.resolve("lib.jar"), library.buildCleanly().classes());
  }

  /** Runs {@code p.K.k} on the simulator. */
  private static int launch(ClassLoader loader) throws ReflectiveOperationException {
    Class<?> launcher = loader.loadClass("p.KLauncher");
    int[] a = {0};
    try (Device device = Device.simulator()) {
      launcher
          .getMethod("k", Grid.class, int[].class)
          .invoke(
              launcher.getConstructor(Device.class).newInstance(device),
              Grid.blocks(1).blockSize(1),
              a);
    }
    return a[0];
  }
}
