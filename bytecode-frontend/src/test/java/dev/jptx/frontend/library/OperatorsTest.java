package dev.jptx.frontend.library;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

class OperatorsTest {
  @Test
  void remainderIsJavas() {
    for (double x : Arguments.edgeDoubles()) {
      for (double y : Arguments.edgeDoubles()) {
        assertRemainder(x, y);
      }
    }
    Arguments random = new Arguments();
    for (int i = 0; i < 5 * Arguments.SAMPLES; i++) {
      double x = random.nextDouble();
      assertRemainder(x, random.nextBeside(x));
    }
  }

  private static void assertRemainder(double x, double y) {
    assertThat((Object) Operators.remainder(x, y)).as("%s %% %s", x, y).isEqualTo(x % y);
    float a = (float) x;
    float b = (float) y;
    assertThat((Object) Operators.remainder(a, b)).as("%s %% %s", a, b).isEqualTo(a % b);
  }

  @Test
  void bfloat16RoundsToNearestEven() {
    assertThat(Operators.bfloat16ToFloat((short) 0xC049)).isEqualTo(-3.140625f);
    assertRoundsToNearestEven(
        0x7F80, 0x1p128, Operators::bfloat16ToFloat, Operators::floatToBFloat16);
  }

  @Test
  void halfRoundsToNearestEven() {
    assertThat(Hardware.halfToFloat((short) 0xC248)).isEqualTo(-3.140625f);
    assertRoundsToNearestEven(0x7C00, 0x1p16, Hardware::halfToFloat, Hardware::floatToHalf);
  }

  private static void assertRoundsToNearestEven(
      int infinity, double overflow, ToDoubleFunction<Short> widen, Function<Float, Short> narrow) {
    for (int bits = 0; bits < infinity; bits++) {
      double value = widen.applyAsDouble((short) bits);
      double next = Math.min(widen.applyAsDouble((short) (bits + 1)), overflow);
      float tie = (float) ((value + next) / 2);
      assertThat(narrow.apply((float) -value)).isEqualTo((short) (bits | 0x8000));
      assertThat(narrow.apply(Math.nextDown(tie))).isEqualTo((short) bits);
      assertThat(narrow.apply(tie)).isEqualTo((short) (bits + (bits & 1)));
      assertThat(narrow.apply(Math.nextUp(tie))).isEqualTo((short) (bits + 1));
    }
    assertThat(narrow.apply(Float.POSITIVE_INFINITY)).isEqualTo((short) infinity);
    assertThat(narrow.apply(Float.intBitsToFloat(0xFF800001))).isEqualTo((short) 0x7FFF);
    assertThat(widen.applyAsDouble((short) (infinity + 1))).isNaN();
  }
}
