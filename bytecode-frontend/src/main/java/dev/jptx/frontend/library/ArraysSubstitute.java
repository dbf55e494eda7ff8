package dev.jptx.frontend.library;

import org.jspecify.annotations.Nullable;

/** Serves {@link java.util.Arrays}. */
final class ArraysSubstitute {
  private ArraysSubstitute() {}

  static void fill(boolean[] array, boolean value) {
    for (int i = 0; i < array.length; i++) {
      array[i] = value;
    }
  }

  static void fill(boolean[] array, int from, int to, boolean value) {
    checkRange(from, to, array.length);
    for (int i = from; i < to; i++) {
      array[i] = value;
    }
  }

  static void fill(byte[] array, byte value) {
    for (int i = 0; i < array.length; i++) {
      array[i] = value;
    }
  }

  static void fill(byte[] array, int from, int to, byte value) {
    checkRange(from, to, array.length);
    for (int i = from; i < to; i++) {
      array[i] = value;
    }
  }

  static void fill(char[] array, char value) {
    for (int i = 0; i < array.length; i++) {
      array[i] = value;
    }
  }

  static void fill(char[] array, int from, int to, char value) {
    checkRange(from, to, array.length);
    for (int i = from; i < to; i++) {
      array[i] = value;
    }
  }

  static void fill(short[] array, short value) {
    for (int i = 0; i < array.length; i++) {
      array[i] = value;
    }
  }

  static void fill(short[] array, int from, int to, short value) {
    checkRange(from, to, array.length);
    for (int i = from; i < to; i++) {
      array[i] = value;
    }
  }

  static void fill(int[] array, int value) {
    for (int i = 0; i < array.length; i++) {
      array[i] = value;
    }
  }

  static void fill(int[] array, int from, int to, int value) {
    checkRange(from, to, array.length);
    for (int i = from; i < to; i++) {
      array[i] = value;
    }
  }

  static void fill(long[] array, long value) {
    for (int i = 0; i < array.length; i++) {
      array[i] = value;
    }
  }

  static void fill(long[] array, int from, int to, long value) {
    checkRange(from, to, array.length);
    for (int i = from; i < to; i++) {
      array[i] = value;
    }
  }

  static void fill(float[] array, float value) {
    for (int i = 0; i < array.length; i++) {
      array[i] = value;
    }
  }

  static void fill(float[] array, int from, int to, float value) {
    checkRange(from, to, array.length);
    for (int i = from; i < to; i++) {
      array[i] = value;
    }
  }

  static void fill(double[] array, double value) {
    for (int i = 0; i < array.length; i++) {
      array[i] = value;
    }
  }

  static void fill(double[] array, int from, int to, double value) {
    checkRange(from, to, array.length);
    for (int i = from; i < to; i++) {
      array[i] = value;
    }
  }

  static void fill(@Nullable Object[] array, @Nullable Object value) {
    for (int i = 0; i < array.length; i++) {
      array[i] = value;
    }
  }

  static void fill(@Nullable Object[] array, int from, int to, @Nullable Object value) {
    checkRange(from, to, array.length);
    for (int i = from; i < to; i++) {
      array[i] = value;
    }
  }

  private static void checkRange(int from, int to, int length) {
    if (from > to) {
      throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
    }
    if (from < 0 || to > length) {
      throw new ArrayIndexOutOfBoundsException(
          "Array index out of range: " + (from < 0 ? from : to));
    }
  }
}
