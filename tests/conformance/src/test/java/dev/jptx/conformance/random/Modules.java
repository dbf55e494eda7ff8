package dev.jptx.conformance.random;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.conformance.Ptx;
import dev.jptx.conformance.Ptxas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Joins the modules of many programs, so that few runs of ptxas judge them all. */
final class Modules {
  /** {@code compute_90} is ten times as quick: ptxas then checks the PTX, but generates no code. */
  private static final String ARCHITECTURE = System.getProperty("jptx.test.ptxas", "sm_90");

  private static final Pattern LINE_TABLE = Pattern.compile("(?m)^ *\\.(?:file|loc) .*");
  private static final String END_OF_HEADER = ".address_size 64";

  private Modules() {}

  /** Each module's name prefixes its entries and its variable. */
  static void assertAssemble(List<Ptx> modules) throws IOException {
    if (ARCHITECTURE.equals("none")) { // On a GPU, the driver assembles them.
      return;
    }
    Ptxas.assertAssembles(modules.get(0)); // As it stands, and for each generation.
    Map<String, StringBuilder> byHeader = new TreeMap<>();
    for (Ptx module : modules) {
      String text = module.text();
      int body = text.indexOf(END_OF_HEADER) + END_OF_HEADER.length();
      byHeader
          .computeIfAbsent(
              text.substring(text.indexOf(".version"), body), header -> new StringBuilder(header))
          .append(
              LINE_TABLE
                  .matcher(text.substring(body))
                  .replaceAll("")
                  .replace("jptx_run", module.name())
                  .replace("opaque_zero", module.name() + "_zero"));
    }
    for (StringBuilder joined : byHeader.values()) {
      Path source = Files.writeString(Files.createTempFile("programs", ".ptx"), joined);
      Path cubin = Files.createTempFile("programs", ".cubin");
      Process ptxas =
          new ProcessBuilder("ptxas", "-arch=" + ARCHITECTURE, "" + source, "-o", "" + cubin)
              .redirectErrorStream(true)
              .start();
      String said = new String(ptxas.getInputStream().readAllBytes(), UTF_8);
      int status = ptxas.onExit().join().exitValue();
      Files.deleteIfExists(cubin);
      assertThat(said).as("what ptxas says of %s", source).isEmpty();
      assertThat(status).as("the exit status of ptxas on %s", source).isZero();
      Files.delete(source);
    }
  }
}
