package dev.jptx.frontend.library.bytes;

import java.nio.ByteOrder;

/** Arrays of primitives as memory. Offsets count bytes from the first element. */
final class RawBytes {
  private RawBytes() {}

  /** Only the low {@code width} bytes of the result count. */
  static long get(byte[] array, long offset, int width, boolean bigEndian) {
    long bits = 0;
    for (int i = 0; i < width; i++) {
      bits |= (array[(int) offset + i] & 0xffL) << shift(i, width, bigEndian);
    }
    return bits;
  }

  static void put(byte[] array, long offset, int width, long bits, boolean bigEndian) {
    for (int i = 0; i < width; i++) {
      array[(int) offset + i] = (byte) (bits >> shift(i, width, bigEndian));
    }
  }

  private static int shift(int i, int width, boolean bigEndian) {
    return Byte.SIZE * (bigEndian ? width - 1 - i : i);
  }

  static boolean isBig(ByteOrder order) {
    return order == ByteOrder.BIG_ENDIAN;
  }

  /** Reverses each group of {@code swapped} bytes. Arrays of two types include a byte array. */
  @SuppressWarnings("SuspiciousSystemArraycopy")
  static void copy(Object source, long from, Object target, long to, long bytes, long swapped) {
    int width = Math.max(widthOf(source), widthOf(target));
    if (widthOf(source) == widthOf(target)) {
      System.arraycopy(
          source, (int) (from / width), target, (int) (to / width), (int) (bytes / width));
      for (int at = 0; swapped > 1 && at < bytes; at += (int) swapped) {
        byte[] copied = (byte[]) target;
        put(copied, to + at, (int) swapped, get(copied, to + at, (int) swapped, false), true);
      }
      return;
    }
    for (int at = 0; at < bytes; at += width) {
      if (source instanceof byte[] packed) {
        setElement(target, (int) ((to + at) / width), get(packed, from + at, width, swapped > 1));
      } else {
        put(
            (byte[]) target,
            to + at,
            width,
            element(source, (int) ((from + at) / width)),
            swapped > 1);
      }
    }
  }

  private static int widthOf(Object array) {
    if (array instanceof long[] || array instanceof double[]) {
      return Long.BYTES;
    } else if (array instanceof int[] || array instanceof float[]) {
      return Integer.BYTES;
    }
    return array instanceof byte[] ? 1 : Short.BYTES;
  }

  private static long element(Object array, int i) {
    if (array instanceof long[] longs) {
      return longs[i];
    } else if (array instanceof double[] doubles) {
      return Double.doubleToRawLongBits(doubles[i]);
    } else if (array instanceof int[] ints) {
      return ints[i];
    } else if (array instanceof float[] floats) {
      return Float.floatToRawIntBits(floats[i]);
    }
    return array instanceof short[] shorts ? shorts[i] : ((char[]) array)[i];
  }

  private static void setElement(Object array, int i, long bits) {
    if (array instanceof long[] longs) {
      longs[i] = bits;
    } else if (array instanceof double[] doubles) {
      doubles[i] = Double.longBitsToDouble(bits);
    } else if (array instanceof int[] ints) {
      ints[i] = (int) bits;
    } else if (array instanceof float[] floats) {
      floats[i] = Float.intBitsToFloat((int) bits);
    } else if (array instanceof short[] shorts) {
      shorts[i] = (short) bits;
    } else {
      ((char[]) array)[i] = (char) bits;
    }
  }
}
