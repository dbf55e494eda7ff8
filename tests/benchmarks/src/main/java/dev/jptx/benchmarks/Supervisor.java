package dev.jptx.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs each part of the GPU check in a JVM of its own. A kernel that crashes ends CUDA for its
 * whole process, and only the end of the process stops one that hangs.
 */
final class Supervisor {
  /** From best to worst. */
  enum Outcome {
    SKIPPED,
    PASSED,
    UNFINISHED,
    FAILED
  }

  /** Starts a line that names the step which begins. It is shown only if the part ends in it. */
  static final String STEP = "step: ";

  /** The exit status of a part that this GPU cannot run. */
  static final int SKIP = 77;

  private static final List<String> JVM_OPTIONS =
      List.of(
          "-ea",
          "-Dfile.encoding=UTF-8",
          "-Dstdout.encoding=UTF-8",
          "-XX:MaxRAMPercentage=60",
          "-XX:-OmitStackTraceInFastThrow", // The tests compare messages with the JVM's.
          "--enable-native-access=ALL-UNNAMED");

  private static final long POLL_MILLIS = 100;

  /** For a killed process to let go of the GPU. */
  private static final long GRACE_MILLIS = 5000;

  private final Instant deadline;
  private final Duration longestSilence;
  private final PrintStream out;
  private volatile Instant lastHeard = Instant.MIN;
  private volatile String lastStep = "";

  Supervisor(Instant deadline, Duration longestSilence, PrintStream out) {
    this.deadline = deadline;
    this.longestSilence = longestSilence;
    this.out = out;
  }

  /** Runs a main class from this JVM's class path, and passes on its output. */
  Outcome run(Class<?> main, Object... arguments) throws IOException, InterruptedException {
    lastHeard = Instant.now();
    lastStep = "";
    if (lastHeard.isAfter(deadline)) {
      out.println("No time is left for it.");
      return Outcome.UNFINISHED;
    }
    Process process = start(main, arguments);
    Thread relay = new Thread(() -> process.inputReader(UTF_8).lines().forEach(this::relay));
    relay.setDaemon(true);
    relay.start();
    while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      boolean hangs = Instant.now().isAfter(lastHeard.plus(longestSilence));
      if (hangs || Instant.now().isAfter(deadline)) {
        process.toHandle().destroyForcibly(); // The handle leaves its last output readable.
        relay.join(GRACE_MILLIS);
        out.println((hangs ? "FAILED: it hung" : "The time ran out") + lastStep);
        return hangs ? Outcome.FAILED : Outcome.UNFINISHED;
      }
    }
    relay.join();
    if (process.exitValue() == SKIP) {
      return Outcome.SKIPPED;
    }
    if (process.exitValue() > 1) {
      out.println("FAILED: it crashed with status " + process.exitValue() + lastStep);
    }
    return process.exitValue() == 0 ? Outcome.PASSED : Outcome.FAILED;
  }

  private static Process start(Class<?> main, Object... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JVM_OPTIONS);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return new ProcessBuilder(command).redirectErrorStream(true).start();
  }

  private void relay(String line) {
    lastHeard = Instant.now();
    if (line.startsWith(STEP)) {
      lastStep = " in " + line.substring(STEP.length());
    } else {
      out.println(line);
    }
  }
}
