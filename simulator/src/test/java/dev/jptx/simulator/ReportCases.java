package dev.jptx.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Runs a file of faulty kernels and their corrected twins. {@code reports.txt} gives the form. */
final class ReportCases {
  private static final Pattern CASE =
      Pattern.compile("(?m)^== (.*) / (\\d+) x (\\d+) / (\\w+)(?:: (.*))?\n((?:.+\n)+)");
  private static final String CHOICE = "<<(.*?)\\|(.*?)>>";

  private ReportCases() {}

  static Stream<DynamicTest> in(String file, Function<String, Entry> kernel) throws IOException {
    try (InputStream in = ReportCases.class.getResourceAsStream(file)) {
      return CASE.matcher(new String(in.readAllBytes(), UTF_8))
          .results()
          .map(match -> dynamicTest(match.group(1), () -> check(match, kernel)));
    }
  }

  private static void check(MatchResult match, Function<String, Entry> kernel) {
    String name = match.group(1);
    String kind = match.group(4);
    BiConsumer<String, LaunchOptions> run =
        (side, options) ->
            Rig.launch(
                kernel.apply(match.group(6).replaceAll(CHOICE, side)),
                Dim3.of(Integer.parseInt(match.group(2))),
                Dim3.of(Integer.parseInt(match.group(3))),
                Rig.buffer(Rig.BUFFER_BYTES),
                options);
    for (LaunchOptions options :
        new LaunchOptions[] {LaunchOptions.SANITIZED, LaunchOptions.PLAIN}) {
      assertThatNoException().as(name).isThrownBy(() -> run.accept("$2", options));
      if (kind.equals("DEADLOCK") || (options.sanitize() && !kind.equals("NONE"))) {
        assertThatExceptionOfType(SimulationException.class)
            .as(name)
            .isThrownBy(() -> run.accept("$1", options))
            .withMessageContaining(match.group(5) == null ? "" : match.group(5))
            .satisfies(report -> assertThat(report.kind()).as("%s", report).hasToString(kind));
      }
    }
  }
}
