package dev.jptx;

import org.jspecify.annotations.Nullable;

/** One allocation. Its callers check bounds and lifetime, and keep the order of the device. */
abstract class Memory {
  final Element element;
  final long length;

  /** The Java array that holds every element, if there is one. */
  @Nullable Object flat;

  Memory(Element element, long length) {
    this.element = element;
    this.length = length;
  }

  /** Fills a Java array from the elements that start at {@code index}. */
  abstract void read(long index, Object array);

  /** Copies a Java array over the elements that start at {@code index}. */
  abstract void write(long index, Object array);

  abstract void free();
}
