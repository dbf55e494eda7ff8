package dev.jptx.frontend.library;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Edge values, and random ones that gather where numeric code tends to go wrong. */
final class Arguments {
  /** How many random arguments each method gets; raise it to measure. */
  static final int SAMPLES = Integer.getInteger("jptx.math.samples", 10_000);

  private final SplittableRandom random = new SplittableRandom(1);

  static double[] edgeDoubles() {
    return DoubleStream.of(
            0,
            Double.MIN_VALUE,
            Double.MIN_NORMAL,
            Float.MIN_VALUE,
            Float.MIN_NORMAL,
            0x1p-25,
            0x1p-14,
            0.49999997f,
            0.5,
            1,
            1.5,
            2,
            2.5,
            3,
            Math.PI / 2,
            10,
            709.782712893384,
            710.4758600739439,
            745.1332191019411,
            65520,
            0x1p23 + 1,
            0x1p24,
            0x1p31,
            0x1p52 + 1,
            0x1p53,
            0x1p63,
            Float.MAX_VALUE,
            Double.MAX_VALUE,
            Double.NaN)
        .flatMap(x -> DoubleStream.of(Math.nextDown(x), x, Math.nextUp(x)))
        .flatMap(x -> DoubleStream.of(x, -x))
        .toArray();
  }

  static long[] edgeLongs() {
    return LongStream.of(
            0,
            3,
            9,
            32,
            36,
            63,
            127,
            149,
            277,
            1023,
            1074,
            2098,
            1 << 15,
            46341,
            0xD800,
            0xDC00,
            0xE000,
            1 << 16,
            0x110000,
            1L << 31,
            3037000500L,
            1L << 32,
            Long.MIN_VALUE)
        .flatMap(x -> LongStream.of(x - 1, x, x + 1))
        .flatMap(x -> LongStream.of(x, -x))
        .distinct()
        .toArray();
  }

  long nextLong() {
    return random.nextLong() >> random.nextInt(64);
  }

  double nextDouble() {
    return switch (random.nextInt(8)) {
      case 0 -> Double.longBitsToDouble(random.nextLong());
      case 1 -> Float.intBitsToFloat(random.nextInt());
      case 2 -> moderate();
      case 3 -> random.nextDouble(-750, 750);
      case 4 -> 1 + moderate();
      case 5 -> (double) nextLong() * (random.nextBoolean() ? Math.PI / 2 : 0.5);
      default -> random.nextDouble(-2, 2);
    };
  }

  /** A second argument, often of a size like the first one's. */
  double nextBeside(double x) {
    return switch (random.nextInt(3)) {
      case 0 -> nextDouble();
      case 1 -> x * moderate();
      default -> x * random.nextDouble(-3, 3);
    };
  }

  /** An exponent, often one that makes the logarithm of the power as large as the limit. */
  double nextExponent(double base, double limit) {
    return random.nextBoolean()
        ? nextDouble()
        : random.nextDouble(-limit, limit) / StrictMath.log(Math.abs(base));
  }

  private double moderate() {
    return Math.scalb(random.nextDouble(-1, 1), random.nextInt(-56, 8));
  }
}
