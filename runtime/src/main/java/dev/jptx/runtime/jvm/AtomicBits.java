package dev.jptx.runtime.jvm;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Volatile access to the bits, sign-extended, of an int, long, float or double in a Java array. */
final class AtomicBits {
  private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
  private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
  private static final VarHandle FLOATS = MethodHandles.arrayElementVarHandle(float[].class);
  private static final VarHandle DOUBLES = MethodHandles.arrayElementVarHandle(double[].class);

  private AtomicBits() {}

  static long get(Object array, int i) {
    if (array instanceof int[] ints) {
      return (int) INTS.getVolatile(ints, i);
    } else if (array instanceof float[] floats) {
      return Float.floatToRawIntBits((float) FLOATS.getVolatile(floats, i));
    } else if (array instanceof long[] longs) {
      return (long) LONGS.getVolatile(longs, i);
    }
    return Double.doubleToRawLongBits((double) DOUBLES.getVolatile((double[]) array, i));
  }

  static boolean compareAndSet(Object array, int i, long old, long next) {
    if (array instanceof int[] ints) {
      return INTS.compareAndSet(ints, i, (int) old, (int) next);
    } else if (array instanceof float[] floats) {
      return FLOATS.compareAndSet(
          floats, i, Float.intBitsToFloat((int) old), Float.intBitsToFloat((int) next));
    } else if (array instanceof long[] longs) {
      return LONGS.compareAndSet(longs, i, old, next);
    }
    return DOUBLES.compareAndSet(
        (double[]) array, i, Double.longBitsToDouble(old), Double.longBitsToDouble(next));
  }
}
