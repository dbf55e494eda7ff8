package dev.jptx.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs nvcc on the baseline and {@code sass-stats} on PTX, in this module's folder. */
final class Yardstick {
  /** The columns of {@code sass-stats}: static counts, with the stack in bytes. */
  record Sass(int instructions, int registers, int stack, int loads, int wideLoads, int stores) {}

  private final Path module;

  Yardstick(Path module) {
    this.module = module;
  }

  /** Compiles the baseline with nvcc's defaults, and returns the PTX file. */
  Path compileBaseline() throws IOException {
    Path ptx = module.resolve("target/baseline.ptx");
    run("nvcc", "-ptx", module.resolve("yardstick/kernels.cu").toString(), "-o", ptx.toString());
    return ptx;
  }

  /** The figures for sm_90 of each entry in the file. */
  Map<String, Sass> sassOf(Path ptx) throws IOException {
    String script = module.resolve("yardstick/sass-stats").toString();
    return run("python3", script, "--arch", "sm_90", ptx.toString())
        .lines()
        .skip(1)
        .map(row -> row.split(" +", -1))
        .collect(Collectors.toMap(cells -> cells[0], Yardstick::parse));
  }

  /** The figures for sm_90 of a Java kernel. */
  Sass sassOf(Class<?> owner, String kernel) throws IOException, URISyntaxException {
    String name = owner.getSimpleName() + "." + kernel + ".ptx";
    Map<String, Sass> entries =
        sassOf(Path.of(Objects.requireNonNull(owner.getResource(name), name).toURI()));
    if (entries.size() != 1) {
      throw new IllegalStateException("cannot choose among the entries " + entries.keySet());
    }
    return entries.values().iterator().next();
  }

  private static Sass parse(String[] cells) {
    int[] counts = Stream.of(cells).skip(1).mapToInt(Integer::parseInt).toArray();
    return new Sass(counts[0], counts[1], counts[2], counts[3], counts[4], counts[5]);
  }

  private static String run(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(String.join(" ", command) + " failed:\n" + output);
    }
    return output;
  }
}
