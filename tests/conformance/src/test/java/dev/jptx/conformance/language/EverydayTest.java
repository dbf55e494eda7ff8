package dev.jptx.conformance.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jptx.conformance.Tags;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Java as it is written by someone who does not know what compiles. */
@Tag(Tags.TOOLCHAIN)
class EverydayTest {
  /** Of 100, as docs/language.md gives it. */
  private static final int LEAST_COMPILED = 98;

  @TestFactory
  Stream<DynamicTest> mostCompilesAndAllOfThatAgreesWithTheJvm(@TempDir Path folder)
      throws IOException {
    Map<String, String> sources = Snippets.read("everyday.txt");
    Build build = new Build(folder, sources);
    List<String> compiled =
        sources.keySet().stream().filter(name -> build.problemsIn(name).isEmpty()).toList();
    List<String> refused =
        sources.keySet().stream()
            .filter(name -> !compiled.contains(name))
            .map(name -> name + " " + build.errorsIn(name).get(0).lines().findFirst().orElseThrow())
            .toList();
    DynamicTest share =
        dynamicTest(
            "the share",
            () ->
                assertThat(compiled.size())
                    .as("snippets that compile, without%n%s%n", String.join("\n", refused))
                    .isGreaterThanOrEqualTo(LEAST_COMPILED));
    return Stream.concat(
            Stream.of(share),
            compiled.stream()
                .map(name -> dynamicTest(name, () -> Snippets.assertAgrees(build, name))))
        .onClose(build::close);
  }

  @TestFactory
  Stream<DynamicTest> theJdkAndRecursionAreExactAtTheirEdges(@TempDir Path folder)
      throws IOException {
    Map<String, String> sources = Snippets.read("jdk.txt");
    Build build = new Build(folder, sources);
    return sources.keySet().stream()
        .map(name -> dynamicTest(name, () -> Snippets.assertAgrees(build, name)))
        .onClose(build::close);
  }
}
