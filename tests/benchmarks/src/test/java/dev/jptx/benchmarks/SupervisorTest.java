package dev.jptx.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.benchmarks.Supervisor.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class SupervisorTest {
  private static final Duration LONG = Duration.ofMinutes(5);

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  /** Ends with the status in its argument, or never if that is negative. */
  static final class Child {
    private Child() {}

    public static void main(String[] args) throws InterruptedException {
      System.out.println("a result");
      System.out.println(Supervisor.STEP + "the last test");
      int status = Integer.parseInt(args[0]);
      Thread.sleep(status < 0 ? Long.MAX_VALUE : 0);
      System.exit(status);
    }
  }

  private Supervisor supervisor(Duration left, Duration silence) {
    return new Supervisor(Instant.now().plus(left), silence, new PrintStream(printed, true, UTF_8));
  }

  @Test
  void aPartThatFailsOrCrashesKeepsItsOutputAndTheNextOneRuns() throws Exception {
    Supervisor supervisor = supervisor(LONG, LONG);
    assertThat(supervisor.run(Child.class, 1)).isEqualTo(Outcome.FAILED);
    assertThat(supervisor.run(Child.class, 134)).isEqualTo(Outcome.FAILED);
    assertThat(supervisor.run(Child.class, 0)).isEqualTo(Outcome.PASSED);
    assertThat(supervisor.run(Child.class, Supervisor.SKIP)).isEqualTo(Outcome.SKIPPED);
    assertThat(printed.toString(UTF_8).lines())
        .containsExactly(
            "a result",
            "a result",
            "FAILED: it crashed with status 134 in the last test",
            "a result",
            "a result");
  }

  @Test
  void aSilentPartIsEnded() throws Exception {
    assertThat(supervisor(LONG, Duration.ofMillis(200)).run(Child.class, -1))
        .isEqualTo(Outcome.FAILED);
    assertThat(printed.toString(UTF_8)).contains("FAILED: it hung");
  }

  @Test
  void noPartRunsPastTheDeadline() throws Exception {
    Supervisor supervisor = supervisor(Duration.ofMillis(200), LONG);
    assertThat(supervisor.run(Child.class, -1)).isEqualTo(Outcome.UNFINISHED);
    assertThat(supervisor.run(Child.class, 0)).isEqualTo(Outcome.UNFINISHED);
    assertThat(printed.toString(UTF_8))
        .endsWith("No time is left for it." + System.lineSeparator());
  }
}
