package dev.jptx.runtime.intrinsic;

import dev.jptx.Int4;
import dev.jptx.Long2;
import dev.jptx.runtime.jvm.JvmSpan;

/**
 * Aligned accesses to the bits of several elements, of any kind of array. The compiler makes each a
 * load or store that it optimizes as it does an element's. These bodies are for the JVM.
 */
public final class Vectors {
  private Vectors() {}

  public static int loadWord(Object array, long index) {
    return new JvmSpan(array, index, 4).getInt(0);
  }

  public static void storeWord(Object array, long index, int bits) {
    new JvmSpan(array, index, 4).setInts(bits);
  }

  public static Int4 loadInts(Object array, long index) {
    JvmSpan span = new JvmSpan(array, index, 16);
    return new Int4(span.getInt(0), span.getInt(1), span.getInt(2), span.getInt(3));
  }

  public static void storeInts(Object array, long index, int x, int y, int z, int w) {
    new JvmSpan(array, index, 16).setInts(x, y, z, w);
  }

  public static Long2 loadLongs(Object array, long index) {
    JvmSpan span = new JvmSpan(array, index, 16);
    return new Long2(span.get(0), span.get(1));
  }

  public static void storeLongs(Object array, long index, long x, long y) {
    JvmSpan span = new JvmSpan(array, index, 16);
    span.set(0, x);
    span.set(1, y);
  }
}
