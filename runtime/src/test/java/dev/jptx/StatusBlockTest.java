package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jptx.fixture.KernelsLauncher;
import org.junit.jupiter.api.Test;

/** How messages and exceptions are rebuilt, which is the same for the simulator and CUDA. */
class StatusBlockTest {
  private static final String EXCEPTION = "java.lang.IndexOutOfBoundsException";
  private static final String TEMPLATE = "Index %J out of bounds for length %J";

  @Test
  void valuesPrintAsInJava() {
    assertThat(cause(TEMPLATE, "%I%% of %Z", -5)).hasMessage("-5% of true");
    assertThat(cause(TEMPLATE, "%C", 'é')).hasMessage("é");
    assertThat(cause(TEMPLATE, "%F", Float.floatToIntBits(-1e10f))).hasMessage("-1.0E10");
    assertThat(cause(TEMPLATE, "%D", Double.doubleToLongBits(0.1))).hasMessage("0.1");
  }

  @Test
  void anExceptionMayLackAMessage() {
    assertThat(cause("0.message=", "0.unused=", 1))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessage(null);
  }

  @Test
  void anyExceptionClassIsReported() {
    assertThat(cause(EXCEPTION, "java.lang.AssertionError", 1))
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith("Index 1");
    assertThat(cause(EXCEPTION, "no.Such", 1)).hasMessageStartingWith("no.Such: Index 1");
  }

  @Test
  void aFrameMayLackFileAndLine() {
    assertThat(cause("Kernels.java/26", "/0", 1).getStackTrace()[0])
        .hasToString("dev.jptx.fixture.Kernels.load(Unknown Source)");
  }

  private static Throwable cause(String from, String to, long badIndex) {
    try (Device device = Device.simulator()) {
      KernelsLauncher kernels = new KernelsLauncher(device, (name, text) -> text.replace(from, to));
      return catchThrowableOfType(
              KernelException.class, () -> kernels.move(Grid.blocks(1), new byte[1], badIndex, 0))
          .getCause();
    }
  }
}
