package dev.jptx.conformance.language;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.conformance.Tags;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What could only fail on the device is an error of javac's. */
@Tag(Tags.TOOLCHAIN)
class LateFailuresTest {
  @Test
  void areRefusedAtOnce(@TempDir Path folder) throws IOException {
    Map<String, String> sources = Snippets.read("refused.txt");
    try (Build build = new Build(folder, sources)) {
      assertThat(build.errorsIn("RemovalFromTheHostsList"))
          .singleElement()
          .asString()
          .startsWith("[HOST_COLLECTION] Iterator.remove");
      assertThat(build.errorsIn("ACopyOfAGenericArray"))
          .singleElement()
          .asString()
          .startsWith("[UNKNOWN_CLASS] the class of a copy of ACopyOfAGenericArray.TABLE.items");
      assertThat(build.errorsIn("TargetsThatDoNotExist"))
          .map(error -> error.replaceFirst("(?s)\\[BAD_PTX].*knows no target (\\w+).*", "$1"))
          .containsExactlyInAnyOrder("sm_85", "sm_80a", "sm_90f", "sm_900");
    }
  }
}
