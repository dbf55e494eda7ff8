package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhiloxTest {
  private static final int DRAWS = 100_000;

  /** The known-answer vectors of Random123: four counter words, two key words, four results. */
  @ParameterizedTest
  @CsvSource({
    "00000000 00000000 00000000 00000000 00000000 00000000, 6627e8d5 e169c58d bc57ac4c 9b00dbd8",
    "ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff, 408f276d 41c83b0e a20bc7c6 6d5451fd",
    "243f6a88 85a308d3 13198a2e 03707344 a4093822 299f31d0, d16cfe09 94fdcceb 5001e420 24126ea1"
  })
  void givesTheKnownAnswers(String input, String output) {
    int[] in = words(input);
    Philox random = new Philox(join(in[4], in[5]), join(in[2], in[3]));
    for (int word = 0; word < 4; word++) {
      random.skip(join(in[0], in[1]));
    }
    assertThat(draw(random, 4)).isEqualTo(words(output));
  }

  @Test
  void skippingLandsWhereDrawingDoes() {
    int[] stream = draw(new Philox(7, 3), 40);
    for (int drawn = 0; drawn < 12; drawn++) {
      for (int distance = -drawn; distance < 12; distance++) {
        Philox random = new Philox(7, 3);
        draw(random, drawn);
        random.skip(distance);
        int from = drawn + distance;
        assertThat(draw(random, 6)).isEqualTo(Arrays.copyOfRange(stream, from, from + 6));
      }
    }
  }

  @Test
  void methodsTakeTheWordsTheyPromise() {
    int[] words = draw(new Philox(1, 2), 11);
    Philox random = new Philox(1, 2);
    assertThat(random.nextBoolean()).isEqualTo(words[0] < 0);
    assertThat(random.nextLong()).isEqualTo(join(words[1], words[2]));
    assertThat(random.nextDouble())
        .isCloseTo(Integer.toUnsignedLong(words[4]) * 0x1p-32, within(0x1p-32));
    assertThat((double) random.nextFloat())
        .isCloseTo(Integer.toUnsignedLong(words[5]) * 0x1p-32, within(0x1p-24));
    assertThat(random.nextGaussian()).isFinite();
    assertThat(random.nextInt()).isEqualTo(words[10]);
  }

  /** Without rejection, this bound would give the residues 0, 1 and 2 in the ratio 3 : 3 : 2. */
  @Test
  void boundedIntsAreUnbiased() {
    int bound = 3 << 29;
    Philox random = new Philox(5, 0);
    int[] values = IntStream.generate(() -> random.nextInt(bound)).limit(DRAWS).toArray();
    assertThat(IntStream.of(values).allMatch(value -> value >= 0 && value < bound)).isTrue();
    assertThat(IntStream.of(values).filter(value -> value % 3 == 2).count() / (double) DRAWS)
        .isCloseTo(1.0 / 3, within(0.01));
  }

  @Test
  void boundMustBePositive() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Philox(0, 0).nextInt(0))
        .withMessage("bound must be positive, but is 0");
  }

  @Test
  void gaussiansHaveTheNormalMoments() {
    double[] values = DoubleStream.generate(new Philox(9, 0)::nextGaussian).limit(DRAWS).toArray();
    assertThat(moment(values, 1)).isCloseTo(0, within(0.015));
    assertThat(moment(values, 2)).isCloseTo(1, within(0.02));
    assertThat(moment(values, 4)).isCloseTo(3, within(0.15));
  }

  private static double moment(double[] values, int order) {
    return DoubleStream.of(values).map(value -> Math.pow(value, order)).average().orElseThrow();
  }

  private static int[] draw(Philox random, int count) {
    return IntStream.generate(random::nextInt).limit(count).toArray();
  }

  private static int[] words(String hex) {
    return Arrays.stream(hex.split(" ")).mapToInt(HexFormat::fromHexDigits).toArray();
  }

  private static long join(int low, int high) {
    return ((long) high << 32) | Integer.toUnsignedLong(low);
  }
}
