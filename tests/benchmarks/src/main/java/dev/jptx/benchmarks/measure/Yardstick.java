package dev.jptx.benchmarks.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs NVIDIA's tools on the baseline and on PTX, in this module's folder. All SASS is for sm_90.
 */
public final class Yardstick {
  /** The columns of {@code sass-stats}: static counts, with the stack in bytes. */
  public record Sass(
      int instructions, int registers, int stack, int loads, int wideLoads, int stores) {}

  /** What ptxas makes of one entry. */
  public record Assembled(Listing listing, int registers, int stack) {}

  public final Path module;
  private @Nullable Path baseline;

  public Yardstick(Path module) {
    this.module = module;
  }

  /** The PTX file of all CUDA C kernels, compiled once, with nvcc's defaults. */
  public Path baseline() throws IOException {
    if (baseline == null) {
      baseline = compile("extra");
    }
    return baseline;
  }

  /** Compiles {@code yardstick/NAME.cu} with nvcc's defaults, but for the options. */
  public Path compile(String name, String... options) throws IOException {
    Path ptx = module.resolve("target/" + name + String.join("", options) + ".ptx");
    Path source = module.resolve("yardstick/" + name + ".cu");
    run(Stream.concat(Stream.of("nvcc", "-ptx", source, "-o", ptx), Stream.of(options)).toArray());
    return ptx;
  }

  /** The PTX of CUB's kernels, tuned for sm_90. */
  public String cub() throws IOException {
    return Files.readString(compile("cub", "-arch=sm_90"));
  }

  /** The PTX that {@code scripts/gpu-check} has compiled, and put on the class path. */
  public static String packaged(String name) {
    try (InputStream text = ClassLoader.getSystemResourceAsStream(name + ".ptx")) {
      return new String(requireNonNull(text, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies out the module of a Java kernel that an sm_90 would load, which may lie in a jar. */
  public Path ptxOf(Class<?> owner, String kernel) throws IOException {
    String name = owner.getSimpleName() + "." + kernel;
    URL portable = requireNonNull(owner.getResource(name + ".ptx"), name);
    URL best = requireNonNullElse(owner.getResource(name + ".sm80.ptx"), portable);
    Path folder = Files.createDirectories(module.resolve("target/ptx"));
    try (InputStream text = best.openStream()) {
      return Files.write(folder.resolve(name + ".ptx"), text.readAllBytes());
    }
  }

  public Assembled assemble(Path ptx, String entry) throws IOException {
    Path cubin = Files.createTempFile("entry", ".cubin");
    try {
      String report = run("ptxas", "-v", "-arch=sm_90", "-e", entry, ptx, "-o", cubin);
      return new Assembled(
          new Listing(run("nvdisasm", "-c", cubin)),
          Integer.parseInt(find("Used (\\d+) registers", report)),
          Integer.parseInt(find("(\\d+) bytes stack frame", report)));
    } finally {
      Files.deleteIfExists(cubin);
    }
  }

  /** Such as {@code 13.0}. */
  public static String ptxasRelease() throws IOException {
    return find("release ([\\d.]+)", run("ptxas", "--version"));
  }

  /** The static counts of each entry in the file. */
  public Map<String, Sass> sassOf(Path ptx) throws IOException {
    return run("python3", module.resolve("yardstick/sass-stats"), "--arch", "sm_90", ptx)
        .lines()
        .skip(1)
        .map(row -> row.split(" +", -1))
        .collect(Collectors.toMap(cells -> cells[0], Yardstick::parse));
  }

  private static Sass parse(String[] cells) {
    int[] counts = Stream.of(cells).skip(1).mapToInt(Integer::parseInt).toArray();
    return new Sass(counts[0], counts[1], counts[2], counts[3], counts[4], counts[5]);
  }

  private static String find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().findFirst().orElseThrow().group(1);
  }

  /** Returns all that the command printed, and throws if it failed. */
  public static String run(Object... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(Stream.of(command).map(String::valueOf).toList());
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(String.join(" ", builder.command()) + " failed:\n" + output);
    }
    return output;
  }
}
