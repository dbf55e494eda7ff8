package dev.jptx.conformance.random;

import java.lang.reflect.Array;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Arguments and array contents: small numbers, edges and noise. */
final class Values {
  static final int LONGEST_ARRAY = 1 << 15;

  private static final long[] INTEGERS = {
    -1,
    127,
    128,
    255,
    0x7FFF,
    0x8000,
    0xFFFF,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    1L << 32,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final double[] REALS = {
    -0.0,
    0.5,
    -2.5,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Float.MIN_VALUE,
    Double.MIN_VALUE,
    Float.MAX_VALUE,
    0x1p31,
    -0x1p63
  };

  private record Type(Class<?> java, Function<SplittableRandom, Object> any) {}

  private static final Map<String, Type> TYPES =
      Map.ofEntries(
          type("int", int.class, r -> (int) integer(r)),
          type("long", long.class, Values::integer),
          type("byte", byte.class, r -> (byte) integer(r)),
          type("short", short.class, r -> (short) integer(r)),
          type("char", char.class, r -> (char) integer(r)),
          type("boolean", boolean.class, SplittableRandom::nextBoolean),
          type("float", float.class, Values::single),
          type("double", double.class, Values::real),
          type("Pair", Library.Pair.class, r -> new Library.Pair(single(r), single(r))),
          type(
              "Triple",
              Library.Triple.class,
              r -> new Library.Triple(single(r), single(r), single(r))),
          type(
              "Quad",
              Library.Quad.class,
              r -> new Library.Quad(r.nextInt(), r.nextInt(), (int) integer(r), r.nextInt())),
          type(
              "Mixed",
              Library.Mixed.class,
              r ->
                  new Library.Mixed(
                      (byte) integer(r),
                      real(r),
                      (char) integer(r),
                      r.nextBoolean(),
                      (short) integer(r))));

  /** Arrays are cut from these, which is much cheaper than filling each. */
  private static final Map<String, Object> POOLS = new ConcurrentHashMap<>();

  private Values() {}

  static Object one(String type, SplittableRandom random) {
    return TYPES.get(type).any.apply(random);
  }

  static Object array(String type, int length, SplittableRandom random) {
    Object array = Array.newInstance(TYPES.get(type).java, length);
    Object pool = POOLS.computeIfAbsent(type, Values::pool);
    System.arraycopy(pool, random.nextInt(LONGEST_ARRAY), array, 0, length);
    return array;
  }

  private static Object pool(String type) {
    SplittableRandom random = new SplittableRandom(type.hashCode());
    Object pool = Array.newInstance(TYPES.get(type).java, 2 * LONGEST_ARRAY);
    for (int i = 0; i < 2 * LONGEST_ARRAY; i++) {
      Array.set(pool, i, one(type, random));
    }
    return pool;
  }

  private static Map.Entry<String, Type> type(
      String name, Class<?> java, Function<SplittableRandom, Object> any) {
    return Map.entry(name, new Type(java, any));
  }

  private static long integer(SplittableRandom random) {
    return switch (random.nextInt(8)) {
      case 0 -> INTEGERS[random.nextInt(INTEGERS.length)];
      case 1, 2, 3 -> random.nextLong();
      default -> random.nextInt(-20, 60);
    };
  }

  /** Edges are rare, or most sums would be NaN. */
  private static double real(SplittableRandom random) {
    return switch (random.nextInt(48)) {
      case 0 -> REALS[random.nextInt(REALS.length)];
      case 1, 2, 3, 4, 5, 6 -> random.nextInt(-3, 4);
      default -> random.nextDouble(-50, 50);
    };
  }

  private static float single(SplittableRandom random) {
    return (float) real(random);
  }
}
