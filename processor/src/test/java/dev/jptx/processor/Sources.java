package dev.jptx.processor;

import static com.google.testing.compile.Compiler.javac;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.JavaFileObjects;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** Sources for tests. In one, {@code «CODE»} stands just before the caret of an expected error. */
final class Sources {
  static final String IMPORTS = "import dev.jptx.*; import static dev.jptx.Gpu.*;\n";

  private static final Pattern MARKER = Pattern.compile("«(\\w+)»");

  private Sources() {}

  /** Compiles {@code Test.java} in memory. */
  static Compilation compile(KernelProcessor processor, String source, String... options) {
    return javac()
        .withProcessors(processor)
        .withOptions((Object[]) options)
        .compile(JavaFileObjects.forSourceString("Test", unmarked(IMPORTS + source)));
  }

  /** Asserts that {@code Test.java} gets the marked errors, each with a fix, and no others. */
  static List<String> assertErrors(KernelProcessor processor, String source, String... options) {
    List<Diagnostic<? extends JavaFileObject>> errors =
        compile(processor, source, options).errors();
    assertErrors(errors, "Test.java", IMPORTS + source);
    return errors.stream().map(Sources::text).toList();
  }

  static void assertErrors(
      List<Diagnostic<? extends JavaFileObject>> errors, String file, String source) {
    assertThat(errors.stream().map(Sources::summary))
        .as("%s", errors)
        .containsExactlyInAnyOrderElementsOf(expected(file, source));
    assertThat(errors).allSatisfy(error -> assertThat(text(error)).containsPattern("\n *fix: \\S"));
  }

  static String unmarked(String source) {
    return MARKER.matcher(source).replaceAll("");
  }

  static List<String> codes(String source) {
    return MARKER.matcher(source).results().map(marker -> marker.group(1)).toList();
  }

  static String text(Diagnostic<?> diagnostic) {
    return diagnostic.getMessage(Locale.ROOT);
  }

  private static List<String> expected(String file, String source) {
    List<String> expected = new ArrayList<>();
    List<String> lines = source.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      Matcher marker = MARKER.matcher(lines.get(i));
      while (marker.find()) {
        int column = unmarked(lines.get(i).substring(0, marker.start())).length() + 1;
        expected.add(file + ":" + (i + 1) + ":" + column + " [" + marker.group(1) + "]");
      }
    }
    return expected;
  }

  private static String summary(Diagnostic<? extends JavaFileObject> error) {
    String file = error.getSource() == null ? "" : error.getSource().getName();
    return "%s:%d:%d %s"
        .formatted(
            file.replaceAll(".*[/\\\\]", ""),
            error.getLineNumber(),
            error.getColumnNumber(),
            text(error).split(" ", 2)[0]);
  }
}
