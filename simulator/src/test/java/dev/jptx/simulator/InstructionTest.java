package dev.jptx.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class InstructionTest {
  /** Each row gives instructions, the register that they leave a result in, and its bits in hex. */
  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "instructions.csv", delimiterString = "=>")
  void givesWhatTheManualSays(String code, String register, String expected) {
    String store =
        switch (register.charAt(1)) {
          case 'p' -> "selp.b32 %r7, 1, 0, " + register + "; st.b32 [%out], %r7;";
          case 'h' -> "st.b16 [%out], " + register + ";";
          case 'r' -> "st.b32 [%out], " + register + ";";
          default -> "st.b64 [%out], " + register + ";";
        };
    assertThat(Long.toHexString(Rig.run(1, code + ";" + store).getLong(0))).isEqualTo(expected);
  }
}
