package dev.jptx.conformance.language;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jptx.Device;
import dev.jptx.conformance.Tags;
import dev.jptx.frontend.Problem;
import java.io.File;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Methods from jars, written by people who never thought of a GPU. Prints what compiled. It takes a
 * seeded sample of each library, unless {@code -Djptx.test.methods} is {@code all}.
 */
@Tag(Tags.TOOLCHAIN)
@Tag(Tags.SLOW)
class CorpusTest {
  private static final int RANDOM_CALLS = 200;
  private static final int SAMPLED_OF_EACH = 15;

  private record Library(String name, Class<?> anchor, List<String> packages) {
    boolean has(String className) {
      return packages.stream().anyMatch(className::startsWith);
    }
  }

  private static final List<Library> LIBRARIES =
      List.of(
          new Library("JOML", org.joml.Intersectionf.class, List.of("org.joml.")),
          new Library(
              "Guava",
              com.google.common.math.IntMath.class,
              List.of("com.google.common.math.", "com.google.common.primitives.")),
          new Library(
              "commons-math3",
              org.apache.commons.math3.util.FastMath.class,
              List.of("org.apache.commons.math3.")));

  private static final Metered METERED =
      new Metered(List.of("org.joml.", "com.google.common.", "org.apache.commons.math3."));

  private static List<Wrapped> corpus;
  private static Build build;
  private static Map<String, Wrapped> functions;
  private static Build functionsBuild;
  private static Device simulator;

  @BeforeAll
  static void compile(@TempDir Path folder, @TempDir Path functionsFolder) throws Exception {
    List<Class<?>> classes = new ArrayList<>();
    for (Library library : LIBRARIES) {
      classes.addAll(publicClassesOf(library));
    }
    List<Wrapped> all = Wrapped.allIn(classes.stream());
    corpus =
        "all".equals(System.getProperty("jptx.test.methods"))
            ? all
            : LIBRARIES.stream().flatMap(library -> sampleOf(library, all)).toList();
    build = Wrapped.build(folder, corpus);
    functions =
        Wrapped.allIn(Stream.of(Math.class)).stream()
            .filter(wrapped -> Metered.INEXACT.contains(wrapped.method().getName()))
            .collect(Collectors.toMap(wrapped -> wrapped.method().getName(), wrapped -> wrapped));
    functionsBuild = Wrapped.build(functionsFolder, List.copyOf(functions.values()));
    simulator = Device.simulator();
  }

  private static Stream<Wrapped> sampleOf(Library library, List<Wrapped> all) {
    List<Wrapped> own = new ArrayList<>(all);
    own.removeIf(wrapped -> !library.has(wrapped.toString()));
    Collections.shuffle(own, new Random(1));
    return own.stream().limit(SAMPLED_OF_EACH);
  }

  @AfterAll
  static void close() {
    simulator.close();
    build.close();
    functionsBuild.close();
  }

  private static List<Class<?>> publicClassesOf(Library library) throws Exception {
    List<Class<?>> classes = new ArrayList<>();
    try (JarFile jar =
        new JarFile(
            new File(library.anchor.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName().replace('/', '.');
        if (library.has(name) && name.endsWith(".class") && !name.contains("-")) {
          classes.add(
              Class.forName(
                  name.replaceFirst("\\.class$", ""), false, library.anchor.getClassLoader()));
        }
      }
    }
    return classes.stream().filter(CorpusTest::isPublic).toList();
  }

  private static boolean isPublic(Class<?> type) {
    return type == null
        || (Modifier.isPublic(type.getModifiers()) && isPublic(type.getEnclosingClass()));
  }

  private static boolean compiled(Wrapped wrapped) {
    return build.errorsIn(wrapped.className()).isEmpty();
  }

  @Test
  void threeQuartersCompileAndTheRestGetProperErrors() {
    for (Library library : LIBRARIES) {
      List<Wrapped> methods =
          corpus.stream().filter(wrapped -> library.has(wrapped.toString())).toList();
      Map<Problem, Long> reasons =
          methods.stream()
              .flatMap(wrapped -> build.problemsIn(wrapped.className()).stream().limit(1))
              .collect(groupingBy(problem -> problem, TreeMap::new, counting()));
      System.out.printf(
          "%s: %d of %d compile; refused: %s%n",
          library.name,
          methods.stream().filter(CorpusTest::compiled).count(),
          methods.size(),
          reasons);
      assertThat(methods).isNotEmpty();
    }
    assertThat(corpus.stream().filter(CorpusTest::compiled).count())
        .isGreaterThanOrEqualTo((long) Math.ceil(0.75 * corpus.size()));
  }

  @TestFactory
  Stream<DynamicTest> whatCompilesAgreesWithTheJvm() {
    return corpus.stream()
        .filter(CorpusTest::compiled)
        .map(
            wrapped ->
                dynamicTest(
                    wrapped.toString(),
                    () ->
                        wrapped.assertAgrees(
                            build,
                            simulator,
                            RANDOM_CALLS,
                            new BitForBit(METERED.twinOf(wrapped.method())))));
  }

  /**
   * A method can amplify Math's allowed error without limit, so no tolerance would be fair.
   * Instead, where a result differs, the JVM runs the method again with the simulator's values of
   * Math's inexact functions, whose bounds {@link NumericMethodsTest} checks. Then all bits must
   * agree.
   */
  private record BitForBit(Method twin) implements Wrapped.Judge {
    @Override
    public Optional<Wrapped.Result> expected(Object[] arguments) throws IllegalAccessException {
      return Metered.call(twin, arguments, Metered::ofTheJvm);
    }

    @Override
    public boolean excuses(Object[] arguments, Wrapped.Result actual, Wrapped.Result expected)
        throws IllegalAccessException {
      return Metered.call(twin, arguments, CorpusTest::ofTheSimulator).equals(Optional.of(actual))
          // JOML tests signs through raw bits, and an invalid operation's NaN may have either.
          || (Metered.sawBitsOfNan() && actual.value() instanceof Boolean);
    }
  }

  private static double ofTheSimulator(String name, double... arguments) {
    Wrapped function = functions.get(name);
    List<Long> bits = DoubleStream.of(arguments).mapToObj(Double::doubleToRawLongBits).toList();
    return (Double)
        function.run(function.bind(functionsBuild, simulator), List.of(bits)).get(0).value();
  }
}
