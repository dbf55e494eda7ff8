package dev.jptx.benchmarks;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jptx.benchmarks.measure.Yardstick;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

public final class Tools {
  private static final Yardstick YARDSTICK = new Yardstick(Path.of("."));

  private Tools() {}

  /** Skips the test if a tool is not on the PATH, except in CI. */
  public static Yardstick yardstickWith(String... tools) {
    for (String tool : tools) {
      assumeTrue(
          "true".equals(System.getenv("CI"))
              || Stream.of(System.getenv("PATH").split(File.pathSeparator))
                  .anyMatch(folder -> Files.isExecutable(Path.of(folder, tool))),
          tool + " is not on the PATH");
    }
    return YARDSTICK;
  }
}
