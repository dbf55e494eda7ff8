package dev.jptx.conformance.language;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jptx.conformance.Tags;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** What lives on a thread's stack: recursive calls, and arrays that have no fixed place. */
@Tag(Tags.TOOLCHAIN)
class RecursionTest {
  @TestFactory
  Stream<DynamicTest> agreesWithTheJvm(@TempDir Path folder) throws IOException {
    Map<String, String> sources = Snippets.read("recursion.txt");
    Build build = new Build(folder, sources);
    return sources.keySet().stream()
        .map(name -> dynamicTest(name, () -> Snippets.assertAgrees(build, name)))
        .onClose(build::close);
  }
}
