package dev.jptx.frontend.library;

/** Serves {@link java.util.Objects}. */
final class ObjectsSubstitute {
  private ObjectsSubstitute() {}

  static int checkFromToIndex(int from, int to, int length) {
    if (from < 0 || to < from || length < to) {
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + to + ") out of bounds for length " + length);
    }
    return from;
  }

  static int checkFromIndexSize(int from, int size, int length) {
    if (from < 0 || size < 0 || length < from || length - from < size) {
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + from + " + " + size + ") out of bounds for length " + length);
    }
    return from;
  }

  static long checkFromToIndex(long from, long to, long length) {
    if (from < 0 || to < from || length < to) {
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + to + ") out of bounds for length " + length);
    }
    return from;
  }

  static long checkFromIndexSize(long from, long size, long length) {
    if (from < 0 || size < 0 || length < from || length - from < size) {
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + from + " + " + size + ") out of bounds for length " + length);
    }
    return from;
  }
}
