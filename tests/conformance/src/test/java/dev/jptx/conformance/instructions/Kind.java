package dev.jptx.conformance.instructions;

import dev.jptx.BFloat16;
import dev.jptx.Float8;
import dev.jptx.Half;
import java.util.Random;
import java.util.function.DoubleToLongFunction;
import java.util.function.LongPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** What a register holds: its width, its edge values, and how to draw others. Values are bits. */
@SuppressWarnings("ImmutableEnumChecker") // Nothing changes the edges, and the functions are pure.
enum Kind {
  PRED(1, new long[] {0, 1}, random -> random.nextInt(2)),
  I16(16, integers(16), Random::nextLong),
  I32(32, integers(32), random -> integer(random, 32)),
  I64(64, integers(64), random -> integer(random, 64)),
  NONZERO32(I32, bits -> bits != 0),
  NONZERO64(I64, bits -> bits != 0),
  /** Neither 0 nor -1, for which PTX leaves a signed quotient open. */
  DIVISOR32(NONZERO32, bits -> (int) bits != -1),
  DIVISOR64(NONZERO64, bits -> bits != -1),
  /** Of a shift, or a lane. */
  COUNT(
      32, new long[] {0, 1, 15, 16, 31, 32, 33, 63, 64, 65, 256, -1}, random -> random.nextInt(70)),
  F32(32, floats(32, 23, Kind::f32), random -> real(random, 32, 23)),
  F64(64, floats(64, 52, Double::doubleToRawLongBits), random -> real(random, 64, 52)),
  F16X2(floats(16, 10, Kind::f16), random -> real(random, 16, 10)),
  BF16X2(floats(16, 7, Kind::bf16), random -> real(random, 16, 7)),
  /** Where the manual bounds the error of the sine most tightly. */
  ANGLE(32, new long[] {0, f32(-0.0), 1}, random -> f32((random.nextDouble() * 4 - 2) * Math.PI)),
  /** Around the range of 8-bit floats, often on a tie. */
  NEAR_FLOAT8(
      32,
      F32.edges,
      random -> f32(Math.scalb((double) random.nextInt(-255, 256), random.nextInt(-24, 10)))),
  WHOLE_E4M3X4(32, new long[0], random -> wholeBytes(Float8.E4M3, random)),
  WHOLE_E5M2X4(32, new long[0], random -> wholeBytes(Float8.E5M2, random)),
  WHOLE_F32(32, new long[0], random -> f32(random.nextInt(2001) - 1000)),
  WHOLE_F16X2(new long[0], random -> f16(random.nextInt(129) - 64)),
  WHOLE_BF16X2(new long[0], random -> bf16(random.nextInt(129) - 64)),
  /** Terms of a sum that cannot cancel. */
  POSITIVE_F32(32, new long[0], random -> f32(positive(random))),
  POSITIVE_F16X2(new long[0], random -> f16(positive(random))),
  POSITIVE_BF16X2(new long[0], random -> bf16(positive(random)));

  final int width;
  private final long[] edges;
  private final ToLongFunction<Random> others;

  Kind(int width, long[] edges, ToLongFunction<Random> others) {
    this.width = width;
    this.edges = LongStream.of(edges).map(this::cut).distinct().toArray();
    this.others = others;
  }

  /** Pairs of 16-bit values. */
  Kind(long[] edges, ToLongFunction<Random> half) {
    this(
        32,
        LongStream.of(edges).map(bits -> bits << 16 | bits).toArray(),
        random -> half.applyAsLong(random) << 16 | half.applyAsLong(random));
  }

  Kind(Kind whole, LongPredicate allowed) {
    this(
        whole.width,
        LongStream.of(whole.edges).filter(allowed).toArray(),
        random ->
            LongStream.generate(() -> whole.draw(random))
                .filter(allowed)
                .findFirst()
                .orElseThrow());
  }

  long[] edges() {
    return edges.clone();
  }

  /** Now and then an edge. */
  long draw(Random random) {
    return edges.length > 0 && random.nextInt(8) == 0
        ? edges[random.nextInt(edges.length)]
        : cut(others.applyAsLong(random));
  }

  /** The same bits for every NaN of a kind whose NaNs PTX leaves open. */
  long canonical(long bits) {
    return switch (this) {
      case F32 -> cut(Float.floatToIntBits(Float.intBitsToFloat((int) bits)));
      case F64 -> Double.doubleToLongBits(Double.longBitsToDouble(bits));
      default -> bits;
    };
  }

  double value(long bits) {
    return width == 64 ? Double.longBitsToDouble(bits) : Float.intBitsToFloat((int) bits);
  }

  String show(long bits) {
    String hex = "0x" + Long.toHexString(bits);
    return switch (this) {
      case F32, ANGLE, NEAR_FLOAT8 -> hex + " (" + (float) value(bits) + ")";
      case F64 -> hex + " (" + value(bits) + ")";
      default -> hex;
    };
  }

  private long cut(long bits) {
    return bits & -1L >>> -width;
  }

  private static long[] integers(int width) {
    LongStream powers =
        LongStream.of(0, 1, 7, 8, 15, 16, 24, 31, 32, 53, 63)
            .filter(bit -> bit < width)
            .flatMap(bit -> LongStream.of((1L << bit) - 1, 1L << bit, (1L << bit) + 1, -1L << bit));
    // The last rounds to f32 otherwise than it does through f64.
    return LongStream.concat(
            powers, LongStream.of(7, -7, 0x5555_5555_5555_5555L, 0x4000_0040_0000_0001L))
        .toArray();
  }

  /** Of any length. */
  private static long integer(Random random, int width) {
    long bits = random.nextLong() >> (64 - width);
    return random.nextBoolean() ? bits : bits >> random.nextInt(width);
  }

  /** Ties, the limits of the integers and of narrower floats, and the format's own corners. */
  private static long[] floats(int width, int fraction, DoubleToLongFunction bitsOf) {
    long sign = 1L << (width - 1);
    long normal = 1L << fraction;
    long infinity = sign - normal;
    long one = bitsOf.applyAsLong(1);
    LongStream corners =
        LongStream.of(
            0,
            1,
            normal - 1,
            normal,
            one - 1,
            one + 1,
            bitsOf.applyAsLong(0.5) - 1,
            bitsOf.applyAsLong(0x1p31) - 1,
            infinity - 1,
            infinity,
            infinity + 1,
            infinity + normal / 2,
            sign - 1);
    LongStream numbers =
        DoubleStream.of(
                0.5,
                1,
                1.5,
                2.5,
                3,
                126,
                128,
                65520,
                0x1p-25,
                0x1.002p0,
                0x1.01p0,
                0x1p31,
                0x1p63,
                0x1p-150,
                0x1.000001p0,
                0x1.ffffffp127)
            .mapToLong(bitsOf);
    return LongStream.concat(corners, numbers)
        .flatMap(bits -> LongStream.of(bits, bits | sign))
        .toArray();
  }

  /** Mostly near 1, where operands overlap, and often with few bits, so that results tie. */
  private static long real(Random random, int width, int fraction) {
    long bits = random.nextLong() >>> -width;
    int bias = (1 << (width - fraction - 2)) - 1;
    if (random.nextInt(4) > 0) {
      int reach = Math.min(bias, random.nextBoolean() ? 8 : 66);
      long exponent = (long) bias - reach + random.nextInt(2 * reach + 1);
      bits = (bits & ~((2L * bias + 1) << fraction)) | (exponent << fraction);
    }
    return random.nextInt(3) == 0 ? bits & -1L << random.nextInt(fraction) : bits;
  }

  private static long wholeBytes(Float8 format, Random random) {
    int[] whole = random.ints(4, -7, 8).toArray();
    return format.pack(whole[0], whole[1], whole[2], whole[3]);
  }

  private static double positive(Random random) {
    return Math.scalb(1 + random.nextDouble(), random.nextInt(9) - 4);
  }

  private static long f32(double value) {
    return Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
  }

  private static long f16(double value) {
    return Short.toUnsignedLong(Half.fromFloat((float) value));
  }

  private static long bf16(double value) {
    return Short.toUnsignedLong(BFloat16.fromFloat((float) value));
  }
}
