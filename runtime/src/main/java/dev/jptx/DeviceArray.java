package dev.jptx;

import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An array in a device's memory, with {@code long} indices. Thread-safe.
 *
 * <p>Kernels may call {@link #length} and the methods that get and set one element. A bad index is
 * an {@link IndexOutOfBoundsException}. On the host, every read or write first waits for the
 * device's queued launches, and throws the {@link KernelException} of one that failed.
 *
 * @param <A> the Java array that it is copied from and to
 */
public abstract sealed class DeviceArray<A> implements AutoCloseable
    permits FloatArray,
        DoubleArray,
        IntArray,
        LongArray,
        ShortArray,
        CharArray,
        ByteArray,
        BooleanArray,
        NarrowFloatArray,
        RecordArray {
  final Region region;

  DeviceArray(Region region) {
    this.region = region;
  }

  /** The number of elements. */
  public final long length() {
    return region.length;
  }

  /**
   * Copies the elements to a new Java array.
   *
   * @throws IllegalStateException if there are too many for one
   */
  public final A toArray() {
    if (length() > Element.LONGEST_ARRAY) {
      throw new IllegalStateException(this + " is too long for a Java array; copy it in slices");
    }
    Object stored = region.memory.element.newArray((int) length());
    region.read(0, stored);
    return decode(stored);
  }

  /** Replaces the elements with those of {@code source}, which must be as long. */
  public final void copyFrom(A source) {
    region.write(0, encode(requireSameLength(source, "source")));
  }

  /** Copies the elements to {@code target}, which must be as long. */
  public final void copyTo(A target) {
    readInto(requireSameLength(target, "target"));
  }

  /** A view of {@code length} elements, starting at {@code from}, valid while this is open. */
  public abstract DeviceArray<A> slice(long from, long length);

  /**
   * Makes this array and its slices unusable and, unless it is itself a slice, frees its memory.
   * Launches that are already queued are unaffected. Closing again does nothing.
   */
  @Override
  public final void close() {
    region.close();
  }

  @Override
  public final String toString() {
    return getClass().getSimpleName() + "[" + length() + "] on " + region.backend.name;
  }

  private A requireSameLength(A array, String name) {
    int length = Array.getLength(Require.present(array, name));
    if (length != length()) {
      throw new IllegalArgumentException(
          "%s has %s elements, but must be as long as %s; take a slice to copy a part"
              .formatted(name, length, this));
    }
    return array;
  }

  /** The values as an array of the stored element. */
  Object encode(A values) {
    return values;
  }

  @SuppressWarnings("unchecked") // Overridden wherever A is not the array of the stored element.
  A decode(Object stored) {
    return (A) stored;
  }

  void readInto(A target) {
    region.read(0, target);
  }

  /** In a kernel on the JVM, the Java array that holds the elements, if a single one does. */
  final @Nullable Object direct() {
    return JvmWorker.inKernel() ? region.memory.flat : null;
  }

  /** Where an element lies in {@link #direct}. */
  final int position(long index) {
    return (int) (region.offset + Objects.checkIndex(index, length()));
  }

  /** Reads an element into an array of one. */
  final Object fetch(long index) {
    Object one = region.memory.element.newArray(1);
    region.read(Objects.checkIndex(index, length()), one);
    return one;
  }

  final void store(long index, Object one) {
    region.write(Objects.checkIndex(index, length()), one);
  }
}
