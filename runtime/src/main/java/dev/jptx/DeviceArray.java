package dev.jptx;

import dev.jptx.format.DeviceArrayType;
import dev.jptx.runtime.copy.FileCopy;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.Require;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.jvm.JvmElements;
import dev.jptx.runtime.jvm.JvmWorker;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An array in a device's memory, with {@code long} indices. Thread-safe.
 *
 * <p>Kernels may call {@link #length}, {@link #slice} and the methods that get and set elements. A
 * bad index is an {@link IndexOutOfBoundsException}. On the host, every read or write first waits
 * for the streams whose queued work uses those elements, and throws the {@link KernelException} of
 * a failed launch that has reached them.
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
        HalfArray,
        BFloat16Array,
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
    Object stored = region.element.newArray((int) length());
    region.read(0, stored);
    return decode(stored);
  }

  /** Replaces the elements with those of {@code source}, which must be as long. */
  public final void copyFrom(A source) {
    region.write(0, encode(requireSameLength(source, "source")));
  }

  /** Copies the elements to {@code target}, which must be as long. */
  public final void copyTo(A target) {
    copyTo(requireSameLength(target, "target"), 0);
  }

  /**
   * Replaces the elements with as many of {@code source}, from that index on. Take a {@link #slice}
   * to fill a part.
   *
   * @throws IndexOutOfBoundsException if the source has too few
   */
  public final void copyFrom(A source, int from) {
    if (isStoredAs(requireRoom(source, from, "source"))) {
      region.writeFrom(source, from);
    } else {
      @SuppressWarnings("unchecked") // It has the source's class.
      A part = (A) Array.newInstance(source.getClass().getComponentType(), (int) length());
      System.arraycopy(source, from, part, 0, (int) length());
      copyFrom(part);
    }
  }

  /** The reverse of {@link #copyFrom(Object, int)}. */
  public final void copyTo(A target, int from) {
    if (isStoredAs(requireRoom(target, from, "target"))) {
      region.readInto(target, from);
    } else {
      System.arraycopy(toArray(), 0, target, from, (int) length());
    }
  }

  /** Whether its elements need neither rounding nor checking on their way. */
  private boolean isStoredAs(A array) {
    return region.element instanceof Primitive primitive
        && primitive.type() == array.getClass().getComponentType();
  }

  private A requireRoom(A array, int from, String name) {
    Objects.checkFromIndexSize(from, length(), Array.getLength(Require.present(array, name)));
    return array;
  }

  /**
   * Replaces the numbers with the remaining bytes of {@code source}, which must be exactly as many.
   * They are little-endian whatever the buffer's order, and its position does not move.
   */
  public final void copyBytesFrom(ByteBuffer source) {
    region.writeBytes(requireSameSize(source, "source"));
  }

  /** The reverse of {@link #copyBytesFrom(ByteBuffer)}. */
  public final void copyBytesTo(ByteBuffer target) {
    if (Require.present(target, "target").isReadOnly()) {
      throw new IllegalArgumentException("target is read-only");
    }
    region.readBytes(requireSameSize(target, "target"));
  }

  /**
   * Replaces the numbers with a file's little-endian bytes from that position on. The array may
   * have any size, and the channel's position does not move.
   *
   * @throws EOFException before anything is copied, if the file has too few bytes
   */
  public final void copyBytesFrom(FileChannel file, long position) throws IOException {
    FileCopy.read(Require.present(file, "file"), requirePosition(position), numbers());
  }

  /** The reverse of {@link #copyBytesFrom(FileChannel, long)}. The file grows if it must. */
  public final void copyBytesTo(FileChannel file, long position) throws IOException {
    FileCopy.write(numbers(), Require.present(file, "file"), requirePosition(position));
  }

  private static long requirePosition(long position) {
    if (position < 0) {
      throw new IllegalArgumentException("position is " + position + ", but a file starts at 0");
    }
    return position;
  }

  /**
   * Copies between arrays of one type and length, on the same device or on any two. It waits as a
   * read and a write from the host do. Between GPUs the data does not pass through Java.
   */
  public static <A> void copy(DeviceArray<A> source, DeviceArray<A> target) {
    requireAlike(source, target);
    target.region.copyFrom(source.region);
  }

  /**
   * The {@code CUdeviceptr} of the first element, for other libraries. It is valid while the array
   * is open, so keep the array reachable. From now on, the host's reads and writes and {@link
   * #close} first wait for all of the device's streams.
   *
   * @throws UnsupportedOperationException on {@link Device#jvm()}
   */
  public final long address() {
    region.backend.run(region::requireOpen);
    long address = region.address();
    region.memory.exposed = true;
    return address;
  }

  /** Whether {@code device} made this array. */
  public final boolean isOn(Device device) {
    return region.backend == Require.present(device, "device").backend;
  }

  /** Whether {@link #close} was called on this array, or on one that it is a slice or view of. */
  public final boolean isClosed() {
    return region.isClosed();
  }

  /** Whether the two share a byte, as slices and views of one array may. */
  public final boolean overlaps(DeviceArray<?> other) {
    return region.overlaps(Require.present(other, "other").region);
  }

  /**
   * Whether it starts on a multiple of 16 bytes, as 128-bit accesses need. A whole array does; a
   * slice or a wrapped array may not.
   */
  public final boolean isAligned() {
    return region.nominalAddress() % 16 == 0;
  }

  /**
   * The {@code length} elements from {@code from} on, in the same memory and valid while this is
   * open. In a kernel it costs one check, and its indices are then checked against its own length.
   *
   * @throws IllegalArgumentException if they do not all lie in this array
   */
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

  static void requireAlike(DeviceArray<?> source, DeviceArray<?> target) {
    Region from = Require.present(source, "source").region;
    Region to = Require.present(target, "target").region;
    if (source.getClass() != target.getClass()
        || from.element.type() != to.element.type()
        || from.length != to.length) {
      throw new IllegalArgumentException(
          "cannot copy %s to %s: they must have one type and length".formatted(source, target));
    }
    if (from.overlaps(to)) {
      throw new IllegalArgumentException("source and target overlap; copy through a third array");
    }
  }

  /** Only for numbers is any pattern of bytes a value that a kernel can rely on. */
  final Region numbers() {
    if (!(region.memory.element instanceof Primitive primitive) || primitive == Primitive.BOOLEAN) {
      throw new IllegalArgumentException(
          this + " does not hold numbers, so it cannot be copied as bytes; use a Java array");
    }
    return region;
  }

  private ByteBuffer requireSameSize(ByteBuffer bytes, String name) {
    ByteBuffer remaining = Require.present(bytes, name).slice();
    if (remaining.limit() != numbers().bytes()) {
      throw new IllegalArgumentException(
          "%s has %s bytes remaining, but %s has %s; take a slice to copy a part"
              .formatted(name, remaining.limit(), this, region.bytes()));
    }
    return remaining;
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

  /**
   * Whether a kernel on the JVM is asking. Each access tests this and {@link #flat} in branches of
   * its own. The host's accesses then leave the JIT's profile of the second as it is, and the first
   * is one that the JIT can lift out of a worker's loop.
   */
  static boolean inKernel() {
    return JvmWorker.inKernel();
  }

  /** The Java array that holds the elements, if a single one does. */
  final @Nullable Object flat() {
    return region.memory.flat;
  }

  final int position(long index) {
    return JvmElements.position(region, index);
  }

  final Object fetch(long index) {
    return region.fetch(index);
  }

  final void store(long index, Object one) {
    region.store(index, one);
  }

  /** For the host, and for a view. */
  final long loadBits(long index) {
    return JvmElements.load(region, index);
  }

  final void storeBits(long index, long bits) {
    JvmElements.store(region, index, bits);
  }

  final short loadShort(long index) {
    return inKernel() && flat() instanceof short[] all
        ? all[position(index)]
        : (short) loadBits(index);
  }

  final void storeShort(long index, short value) {
    if (inKernel() && flat() instanceof short[] all) {
      all[position(index)] = value;
    } else {
      storeBits(index, value);
    }
  }

  /** One kind of array of numbers that can stand for memory that holds any bits. */
  record NumberKind(Class<?> type, Primitive element, Function<Region, DeviceArray<?>> maker) {
    private static final List<NumberKind> ALL =
        List.of(
            new NumberKind(FloatArray.class, FloatArray::new),
            new NumberKind(DoubleArray.class, DoubleArray::new),
            new NumberKind(IntArray.class, IntArray::new),
            new NumberKind(LongArray.class, LongArray::new),
            new NumberKind(ShortArray.class, ShortArray::new),
            new NumberKind(CharArray.class, CharArray::new),
            new NumberKind(ByteArray.class, ByteArray::new),
            new NumberKind(HalfArray.class, HalfArray::new),
            new NumberKind(BFloat16Array.class, BFloat16Array::new));

    private NumberKind(Class<?> type, Function<Region, DeviceArray<?>> maker) {
      this(type, elementOf(type), maker);
    }

    private static Primitive elementOf(Class<?> type) {
      return Primitive.of(
          DeviceArrayType.named(type.getSimpleName()).orElseThrow().element().charAt(0));
    }

    static <D> D wrap(Backend backend, Class<D> type, long address, long length) {
      NumberKind kind = kindOf(type, "wrap memory");
      Backend.legal(kind.element, length);
      if ((address == 0 && length > 0) || address % kind.element.size() != 0) {
        throw new IllegalArgumentException(
            "a %s cannot start at 0x%x: its address is a multiple of %s, and not 0"
                .formatted(type.getSimpleName(), address, kind.element.size()));
      }
      return type.cast(kind.maker.apply(backend.wrap(kind.element, address, length)));
    }

    static <D> D uninitialized(Backend backend, Class<D> type, long length) {
      NumberKind kind = kindOf(type, "be uninitialized");
      return type.cast(kind.maker.apply(backend.reserve(kind.element, length)));
    }

    private static NumberKind kindOf(Class<?> type, String purpose) {
      for (NumberKind kind : ALL) {
        if (kind.type == type) {
          return kind;
        }
      }
      throw new IllegalArgumentException(
          "only an array of numbers, such as FloatArray, can %s; %s cannot"
              .formatted(purpose, type.getSimpleName()));
    }
  }
}
