package dev.jptx.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Has NVIDIA's assembler judge PTX, for each chosen GPU generation that its target allows. Without
 * ptxas on the PATH a test is skipped, or fails if the environment has {@code CI=true}.
 */
public final class Ptxas {
  private static final List<Integer> ARCHITECTURES =
      Stream.of(System.getProperty("jptx.test.architectures", "90").split(",", -1))
          .map(Integer::valueOf)
          .toList();

  /** These kernels of {@code HopperTest} can fail while a product runs, which makes it slow. */
  private static final Pattern SERIALIZED_ON_PURPOSE =
      Pattern.compile(".*\\(C7518\\).*'jptx_(pipelined|views)(_\\w+)?'.*\\R");

  private Ptxas() {}

  /** A test for each PTX file in the class folder that {@code anchor} was loaded from. */
  public static Stream<DynamicTest> assembleAllBeside(Class<?> anchor)
      throws IOException, URISyntaxException {
    Path root = Path.of(anchor.getProtectionDomain().getCodeSource().getLocation().toURI());
    return filesUnder(root).stream()
        .map(ptx -> dynamicTest(ptx.name(), () -> assertAssembles(ptx)));
  }

  /** All PTX in a folder and below it. Asserts that there is some. */
  public static List<Ptx> filesUnder(Path root) throws IOException {
    List<Ptx> found = new ArrayList<>();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path file : all.filter(path -> path.toString().endsWith(".ptx")).sorted().toList()) {
        found.add(new Ptx(root.relativize(file).toString(), Files.readString(file)));
      }
    }
    assertThat(found).as("the PTX under %s", root).isNotEmpty();
    return found;
  }

  /** Asserts that ptxas accepts it, and has nothing to say. */
  public static void assertAssembles(Ptx ptx) {
    String target = ptx.find("^\\.target sm_(\\w+)").get(0);
    List<String> architectures =
        !target.matches("[789]\\d") // Later ones are as particular as sm_90a.
            ? List.of(target)
            : ARCHITECTURES.stream()
                .filter(architecture -> architecture >= Integer.parseInt(target))
                .map(String::valueOf)
                .toList();
    List<String> complaints =
        architectures.parallelStream().map(architecture -> assemble(ptx, architecture)).toList();
    assertThat(complaints).as("what ptxas says of %s", ptx.name()).containsOnly("");
  }

  private static String assemble(Ptx ptx, String architecture) {
    try {
      Path source = Files.writeString(Files.createTempFile("kernel", ".ptx"), ptx.text());
      Path cubin = Files.createTempFile("kernel", ".cubin");
      try {
        Process ptxas = start("-arch=sm_" + architecture, source.toString(), cubin.toString());
        String said =
            SERIALIZED_ON_PURPOSE
                .matcher(new String(ptxas.getInputStream().readAllBytes(), UTF_8))
                .replaceAll("");
        int status = ptxas.onExit().join().exitValue();
        return status == 0 && said.isEmpty()
            ? ""
            : "sm_%s, exit status %s: %s".formatted(architecture, status, said);
      } finally {
        Files.delete(source);
        Files.deleteIfExists(cubin);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Process start(String architecture, String source, String cubin)
      throws IOException {
    try {
      return new ProcessBuilder("ptxas", architecture, source, "-o", cubin)
          .redirectErrorStream(true)
          .start();
    } catch (IOException e) {
      assumeTrue("true".equals(System.getenv("CI")), "ptxas is not on the PATH");
      throw e;
    }
  }
}
