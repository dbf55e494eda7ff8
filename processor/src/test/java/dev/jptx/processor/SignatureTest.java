package dev.jptx.processor;

import static com.google.testing.compile.CompilationSubject.assertThat;
import static com.google.testing.compile.Compiler.javac;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.JavaFileObjects;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.StandardLocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignatureTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "@Kernel void «NOT_STATIC»k() {}",
        "@Kernel static int «NOT_VOID»k() { return 0; }",
        "@Kernel private static void «PRIVATE_KERNEL»k() {}",
        "private static class A { static class B { @Kernel static void «PRIVATE_CLASS»k() {} } }",
        "void m() { class A { @Kernel static void «LOCAL_CLASS»k() {} } }",
        "void m() { class A { static class B { @Kernel static void «LOCAL_CLASS»k() {} } } }",
        "Object o = new Object() { @Kernel static void «LOCAL_CLASS»k() {} };",
        "enum E { A { @Kernel static void «LOCAL_CLASS»k() {} } }",
        "@Kernel static <T> void «GENERIC_KERNEL»k(T t) {}",
        "@Kernel static native void «NATIVE_KERNEL»k();",
        "@Kernel static synchronized void «SYNCHRONIZED_KERNEL»k() {}",
        "@Kernel static void «KERNEL_NAME»equals() {}",
        "@Kernel private int «NOT_STATIC»«NOT_VOID»«PRIVATE_KERNEL»k() { return 0; }",
        "@Kernel static void k(String «STRING_PARAMETER»a, String[] «STRING_PARAMETER»b) {}",
        "@Kernel static void k(Integer «BOXED_PARAMETER»a, Float[] «BOXED_PARAMETER»b) {}",
        "@Kernel static void k(Object «PARAMETER_TYPE»a, FloatArray[] «PARAMETER_TYPE»b) {}",
        "interface FloatArray {} @Kernel static void k(FloatArray «PARAMETER_TYPE»a) {}",
        "private class A {} @Kernel static void k(java.util.List<? extends A> «HIDDEN_TYPE»a) {}",
        "private record R() {} @Kernel static void k(R «HIDDEN_TYPE»a, R[] «HIDDEN_TYPE»b) {}",
        "private class A { enum E {} } @Kernel static void k(A.E «HIDDEN_TYPE»e) {}",
        "record R<T>(T t) {} @Kernel static void k(RecordArray<R<?>> «GENERIC_RECORD»a) {}",
        "record R(S s) {} record S(R r) {} @Kernel static void k(RecordArray<R> «RECURSIVE_RECORD»r) {}",
        "record R(RecordArray<R> all) {} @Kernel static void k(R «RECURSIVE_RECORD»r) {}",
        "record R(IntArray a) {} @Kernel static void k(R r, RecordArray<R> «RECORD_NOT_FLAT»a) {}",
        "record R(int[] a) {} record S(R r) {} @Kernel static void k(RecordArray<S> «RECORD_NOT_FLAT»a) {}",
        "record R() {} @Kernel static void k(R[][] a, Record «PARAMETER_TYPE»b) {}",
        "@Kernel static void k(RecordArray «RECORD_ARRAY_TYPE»a, RecordArray<?> «RECORD_ARRAY_TYPE»b) {}",
        "record R() {} @Kernel static void k(RecordArray<? extends R> «RECORD_ARRAY_TYPE»a) {}",
        "record R(RecordArray<Record> a) {} @Kernel static void k(R «RECORD_ARRAY_TYPE»r) {}",
        "record R(@Bits(4) int n) {} @Kernel static void k(R «BITS_COMPONENT»r) {}",
        "record R() {} record S() {} @Kernel static void k(R[] a) {} @Kernel static void «LAUNCHER_METHOD_CLASH»k(S[] a) {}",
        "@Kernel static void k(@Bits(«BITS_TYPE»4) byte a, @Bits(«BITS_TYPE»4) int[] b) {}",
        "@Kernel static void k(@Bits(«BITS_RANGE»0) int a, @Bits(«BITS_RANGE»33) int b) {}",
        "@Kernel static void k(@Bits(«BITS_RANGE»65) long a, @Bits(«BITS_RANGE»129) Int128 b) {}",
        "@Kernel static void k(@Specialize(«SPECIALIZE_TYPE»4) long a, @Specialize(«SPECIALIZE_TYPE»4) int[] b) {}",
        "record R(@Specialize(4) int n) {} @Kernel static void k(R «SPECIALIZE_TYPE»r) {}",
        "@Kernel static void k(@Specialize(«SPECIALIZE_VALUES»{}) int a, @Specialize(«SPECIALIZE_VALUES»{1, 2, 1}) int b) {}",
        "@Kernel static void k(@Bits(4) @Specialize(«SPECIALIZE_RANGE»{15, 16}) int a, @Bits(31) @Specialize(«SPECIALIZE_RANGE»-1) int b) {}",
        "@Kernel static void «TOO_MANY_VARIANTS»k(@Specialize({1, 2, 3}) int a, @Specialize({1, 2, 3, 4, 5, 6}) int b) {}",
        "@Kernel(block = «BLOCK_SHAPE»{1, 1, 1, 1}) static void k() {}",
        "@Kernel(block = «BLOCK_SHAPE»{-2, -2}) static void k() {}",
        "@Kernel(block = «BLOCK_SHAPE»0) static void k() {}",
        "@Kernel(stackBytes = «STACK_SIZE»0) static void k() {}",
        "@Kernel(stackBytes = «STACK_SIZE»1_000_000) static void k() {}",
        "@Kernel(block = «BLOCK_SIZE»1025) static void k() {}",
        "@Kernel(cluster = «CLUSTER_SIZE»9, registers = «REGISTER_BUDGET»16) static void k() {}",
        "@Kernel(block = 384, registers = «REGISTER_BUDGET»169) static void k() {}",
        "@Kernel(block = «BLOCK_SIZE»{1, 1, 65}) static void k() {}",
        "@Kernel(block = «BLOCK_SIZE»{1 << 30, 1 << 30, 16}) static void k() {}",
        "@Kernel static void k(int[] a) {} @Kernel static void «LAUNCHER_METHOD_CLASH»k(IntArray a) {}",
      })
  void refusesMember(String member) {
    assertErrors("class Test {\n  " + member + "\n}");
  }

  @Test
  void refusesLauncherNamesThatAreTaken() {
    assertErrors(
        """
        «LAUNCHER_CLASS_CLASH»class Test { @Kernel static void k() {} }
        class TestLauncher {}
        class A { static class B { @Kernel static void k() {} } }
        «LAUNCHER_CLASS_CLASH»class A_B { @Kernel static void k() {} }
        """);
  }

  @Test
  void refusesMoreParametersThanALauncherCanTake() {
    String longs = IntStream.range(0, 126).mapToObj(i -> "long p" + i).collect(joining(", "));
    assertErrors(
        "class Test { @Kernel static void «TOO_MANY_PARAMETERS»k(int n, " + longs + ") {} }");
  }

  @Test
  void refusesRecordsThatOverflowTheParameterBuffer() {
    String source =
        """
        record A(long a, long b, long c, long d, long e, long f, long g, long h) {}
        record B(A a, A b, A c, A d, A e, A f, A g, A h) {}
        record C(B a, B b, B c, B d, B e, B f, B g, B h) {}
        class Test { @Kernel static void k(C c, long[] out) { out[0] = c.h().h().h(); } }
        """;
    assertThat(Sources.compile(new KernelProcessor(), source).errors())
        .singleElement()
        .asString()
        .contains("[TOO_LARGE]", "4096");
  }

  @Test
  void namesTheComponentAtFault() {
    String source =
        """
        record Name(String text) {}
        record City(int id, Name name) {}
        class Test { @Kernel static void k(RecordArray<City> «RECORD_NOT_FLAT»cities) {} }
        """;
    assertThat(assertErrors(source)).singleElement().asString().contains("cities[i].name.text");
  }

  @Test
  void teachesTheWayOut() {
    assertThat(assertErrors("class Test { @Kernel static void k(Runnable «PARAMETER_TYPE»m) {} }"))
        .singleElement()
        .asString()
        .contains("parameter m has type java.lang.Runnable", "a sealed interface");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-g", "--should-stop=ifError=FLOW"})
  void reportsEveryBadKernelAndNothingAboutTheirCallers(String option) {
    assertErrors(
        """
        class Test {
          @Kernel static void good(int[] a) {}
          @Kernel static void bad(String «STRING_PARAMETER»s) {}
        }
        class Other { @Kernel void «NOT_STATIC»bad(int[] a) {} }
        class Caller {
          TestLauncher test;
          void run(OtherLauncher other, Grid grid) {
            test.good(grid, new int[1]);
            test.bad(grid, "");
            other.bad(grid, new int[1]);
          }
        }
        """,
        option);
  }

  @Test
  void leavesAnUnknownTypeToJavac() {
    Compilation result =
        Sources.compile(
            new KernelProcessor(), "class Test { @Kernel static void k(Missing[] m) {} }");
    assertThat(result.errors()).singleElement().asString().contains("class Missing");
  }

  @Test
  void waitsForAConstantFromAnotherProcessor() {
    Compilation result =
        withGenerator("@Kernel(block = Late.N) static void k(@Bits(Late.N) int n) {}");
    assertThat(result).succeededWithoutWarnings();
    assertThat(result)
        .generatedFile(StandardLocation.CLASS_OUTPUT, "Test.k.properties")
        .contentsAsUtf8String()
        .containsMatch("block ?= ?12,1,1");
  }

  @Test
  void waitsForATypeFromAnotherProcessor() {
    String member = "@Kernel static void k(Late «PARAMETER_TYPE»late) {}";
    Sources.assertErrors(withGenerator(member).errors(), "Test.java", inClass(member));
  }

  private static List<String> assertErrors(String source, String... options) {
    return Sources.assertErrors(new KernelProcessor(), source, options);
  }

  private static String inClass(String member) {
    return Sources.IMPORTS + "class Test { " + member + " }";
  }

  private static Compilation withGenerator(String member) {
    return javac()
        .withProcessors(new LateGenerator(), new KernelProcessor())
        .compile(JavaFileObjects.forSourceString("Test", Sources.unmarked(inClass(member))));
  }

  @SupportedAnnotationTypes("*")
  private static final class LateGenerator extends AbstractProcessor {
    private boolean done;

    @Override
    public SourceVersion getSupportedSourceVersion() {
      return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
      if (!done) {
        done = true;
        try (Writer out = processingEnv.getFiler().createSourceFile("Late").openWriter()) {
          out.write("interface Late { int N = 12; }");
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      return false;
    }
  }
}
