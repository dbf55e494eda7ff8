package dev.jptx.frontend.library;

/**
 * Operations on an array of whatever type. The compiler always knows that type, so the native ones
 * are intrinsics, and code that uses them is written once.
 */
final class AnyArray {
  private AnyArray() {}

  static native int length(Object array);

  /** As the JVM's messages name it: {@code int}, or {@code object array}. */
  static native String elementName(Object array);

  /** Whether both are arrays of one primitive, or both of objects. */
  static native boolean holdSameElements(Object source, Object target);

  /** Whether a copy from the first place to the second might overwrite what it has yet to read. */
  static native boolean startsBefore(Object source, int from, Object target, int to);

  static native void copyElement(Object source, int from, Object target, int to);

  static void copyPrefix(Object source, Object target) {
    for (int i = 0; i < length(target); i++) {
      if (i < length(source)) {
        copyElement(source, i, target, i);
      }
    }
  }
}
