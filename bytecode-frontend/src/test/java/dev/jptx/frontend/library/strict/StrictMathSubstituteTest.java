package dev.jptx.frontend.library.strict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class StrictMathSubstituteTest {
  private static final int SAMPLES = Integer.getInteger("jptx.math.samples", 20_000);

  private static final double[] EDGES = {
    0,
    Double.MIN_VALUE,
    Double.MIN_NORMAL,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN,
    1,
    0.3,
    0.975,
    0.6744,
    0.78125,
    22,
    56 * Math.log(2),
    709.782712893384,
    710.4758600739439,
    Math.sqrt(2) - 1,
    1 - Math.sqrt(0.5),
    Math.log(2) / 2,
    Math.log(2) * 1.5,
    0x1p19 * Math.PI,
    6381956970095103.0 * 0x1p797 // the double nearest to a multiple of pi / 2
  };

  @TestFactory
  Stream<DynamicTest> eachFunctionGivesTheJdksBits() {
    return Stream.of(StrictMathSubstitute.class.getDeclaredMethods())
        .filter(method -> Modifier.isStatic(method.getModifiers()) && !method.isSynthetic())
        .map(method -> dynamicTest(method.getName(), () -> compare(method)));
  }

  private static void compare(Method substitute) throws ReflectiveOperationException {
    Method original =
        StrictMath.class.getMethod(substitute.getName(), substitute.getParameterTypes());
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < SAMPLES; i++) {
      Object[] arguments =
          Stream.generate(() -> sample(random)).limit(substitute.getParameterCount()).toArray();
      Object actual = substitute.invoke(null, arguments);
      Object expected = original.invoke(null, arguments);
      if (!actual.equals(expected)) {
        assertThat(actual).as("at %a", arguments[0]).isEqualTo(expected);
      }
    }
  }

  /** Anywhere, or near a place where an algorithm changes its course. */
  private static double sample(SplittableRandom random) {
    double centre =
        switch (random.nextInt(6)) {
          case 0 -> Double.longBitsToDouble(random.nextLong());
          case 1 -> Math.scalb(random.nextDouble(), random.nextInt(-3, 12));
          case 2 -> Math.scalb(1.0, random.nextInt(-64, 64)) - random.nextInt(2);
          case 3 -> random.nextLong(1L << random.nextInt(1, 50)) * (Math.PI / 4);
          case 4 -> random.nextInt(48) / 16.0;
          default -> EDGES[random.nextInt(EDGES.length)];
        };
    long steps = random.nextBoolean() ? 0 : random.nextLong() >> random.nextInt(28, 64);
    double near = Double.longBitsToDouble(Double.doubleToRawLongBits(centre) + steps);
    return random.nextBoolean() ? near : -near;
  }
}
