package dev.jptx.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.compiler.Compilation;
import dev.jptx.frontend.Construct;
import dev.jptx.frontend.Construct.Kind;
import dev.jptx.frontend.Finding;
import dev.jptx.frontend.Problem;
import dev.jptx.ir.Site;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a line and a construct to a caret. The findings are made up, to reach every kind. */
class CaretTest {
  private static final int FIRST_LINE = 5;

  /** In the statements, {@code ^} is the caret and {@code ~} a line break. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CALL         | g      | 0 | n = f(1) + ^g(2);
          CALL         | f      | 0 | n = f(^f(1));
          CALL         | trim   | 1 | s.trim()~^.trim()~.trim();
          NEW          | 1      | 0 | n = 1; o = ^new Object() {};
          NEW          | 1Near  | 0 | class Near {} o = new Object(); o = ^new Near();
          CALL         | valueOf| 0 | ^o = n;
          FIELD        | n      | 0 | int m = a.length + ^n;
          FIELD        | n      | 0 | int m = a.length~+ Test^.n;
          NEW          | HashSet| 0 | o = new Object[] {new Object(), ^new java.util.HashSet<Long>()};
          NEW_ARRAY    |        | 0 | o = ^new int[n];
          ARRAY_ACCESS |        | 0 | n = 1 + a^[0];
          STRING       |        | 0 | o = ^"text";
          STRING       |        | 0 | o = (n + 1) ^+ s;
          LAMBDA       |        | 0 | Runnable r = ^() -> {};
          CAST         |        | 0 | n = (int) 1L + (^(String) o).length();
          THROW        |        | 0 | if (n > 0) ^throw new Error();
          SYNCHRONIZED |        | 0 | n++; ^synchronized (o) {~n++;~}
          STATEMENT    |        | 1 | if (n > 0) {~^while (n > 1) n--;~}
          STATEMENT    |        | 1 | ^if (n > 0~&& n < 9) {}
          """)
  void pointsAtTheConstruct(Kind kind, String name, int lineOffset, String statements) {
    Site site = new Site("Test", "k", "Test.java", FIRST_LINE + lineOffset, null);
    Construct construct = new Construct(kind, name == null ? "" : name);
    assertErrors(
        site, construct, "", statements.replace("^", "«NATIVE_METHOD»").replace('~', '\n'));
  }

  @Test
  void fallsBackOnTheKernelWithoutDebugInformation() {
    Site site = new Site("Test", "k", "", 0, null);
    assertErrors(site, new Construct(Kind.CALL, "f"), "«NATIVE_METHOD»", "f(1);", "-g:none");
  }

  @Test
  void pointsAtTheUsersCallAndShowsTheChain() {
    Site kernel = new Site("Test", "k", "Test.java", FIRST_LINE, null);
    Site library = new Site("lib.Maths", "f", "Maths.java", 31, kernel);
    assertThat(assertErrors(library, new Construct(Kind.CALL, "f"), "", "n = «NATIVE_METHOD»f(1);"))
        .singleElement()
        .asString()
        .contains("\n  in Maths.f (Maths.java:31), called from Test.k (Test.java:5)\n")
        .contains("fix: call another method of this library")
        .doesNotContain(Problem.NATIVE_METHOD.fix());
  }

  @Test
  void shortensALongChain() {
    Site site = new Site("Test", "k", "Test.java", FIRST_LINE, null);
    for (int depth = 1; depth < 100; depth++) {
      site = new Site("lib.Maths", "f" + depth, "", 0, site);
    }
    assertThat(assertErrors(site, new Construct(Kind.CALL, "f"), "", "«NATIVE_METHOD»f(1);"))
        .singleElement()
        .asString()
        .containsSubsequence(
            "in Maths.f99\n", "Maths.f94\n", "... 88 more\n", "Maths.f5\n", "Test.k");
  }

  private static List<String> assertErrors(
      Site site, Construct construct, String atKernel, String statements, String... options) {
    List<Construct> constructs = Collections.nCopies(site.frames().size(), construct);
    Finding finding = new Finding(Problem.NATIVE_METHOD, site, constructs, List.of("f"));
    return Sources.assertErrors(
        new KernelProcessor(classes -> (spec, trace) -> new Compilation.Refused(List.of(finding))),
        """
        class Test {
          static int n; static Object o; static String s;
          @Kernel static void %sk(int[] a) {
        %s
          }
          static int f(int x) { return x; }
          static int g(int x) { return x; }
        }
        """
            .formatted(atKernel, statements),
        options);
  }
}
