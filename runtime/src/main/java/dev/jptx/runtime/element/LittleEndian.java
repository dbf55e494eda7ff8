package dev.jptx.runtime.element;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.VarHandle;

/** Integers of 2, 4 or 8 bytes at any place in a {@code byte[]}. */
public final class LittleEndian {
  private static final VarHandle SHORTS = byteArrayViewVarHandle(short[].class, LITTLE_ENDIAN);
  private static final VarHandle INTS = byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final VarHandle LONGS = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private LittleEndian() {}

  /** It is sign-extended. */
  public static long get(byte[] bytes, int at, int size) {
    return switch (size) {
      case Short.BYTES -> (short) SHORTS.get(bytes, at);
      case Integer.BYTES -> (int) INTS.get(bytes, at);
      default -> (long) LONGS.get(bytes, at);
    };
  }

  public static void set(byte[] bytes, int at, int size, long value) {
    switch (size) {
      case Short.BYTES -> SHORTS.set(bytes, at, (short) value);
      case Integer.BYTES -> INTS.set(bytes, at, (int) value);
      default -> LONGS.set(bytes, at, value);
    }
  }
}
