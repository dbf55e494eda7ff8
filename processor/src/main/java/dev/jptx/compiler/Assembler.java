package dev.jptx.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A run of ptxas, NVIDIA's assembler.
 *
 * @param said all that it printed
 */
public record Assembler(boolean accepted, String said) {
  /** Throws if ptxas cannot be run, with a message for the user. */
  public static Assembler run(String ptx, String architecture, String option) throws IOException {
    Path folder = Files.createTempDirectory("jptx");
    Path source = folder.resolve("kernel.ptx");
    Path binary = folder.resolve("kernel.cubin");
    try {
      Files.writeString(source, ptx);
      Process ptxas =
          start(
              "ptxas", option, "-arch=" + architecture, source.toString(), "-o", binary.toString());
      String said = new String(ptxas.getInputStream().readAllBytes(), UTF_8);
      return new Assembler(ptxas.onExit().join().exitValue() == 0, said);
    } finally {
      Files.deleteIfExists(source);
      Files.deleteIfExists(binary);
      Files.delete(folder);
    }
  }

  private static Process start(String... command) throws IOException {
    try {
      return new ProcessBuilder(command).redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new IOException("ptxas, from the CUDA toolkit, is not on the PATH", e);
    }
  }
}
