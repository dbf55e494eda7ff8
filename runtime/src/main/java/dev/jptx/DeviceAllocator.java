package dev.jptx;

import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.JvmMemory;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.Require;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.element.Primitive;
import java.lang.reflect.Array;

/** The methods of a {@link Device} that make its arrays and buffers. Thread-safe. */
public abstract sealed class DeviceAllocator permits Device {
  final Backend backend;

  DeviceAllocator(Backend backend) {
    this.backend = backend;
  }

  /** Allocates {@code length} elements, all zero. */
  public FloatArray floats(long length) {
    return new FloatArray(backend.allocate(Primitive.FLOAT, length));
  }

  /** Allocates a copy of {@code values}. */
  public FloatArray floats(float[] values) {
    return filled(new FloatArray(roomFor(Primitive.FLOAT, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public DoubleArray doubles(long length) {
    return new DoubleArray(backend.allocate(Primitive.DOUBLE, length));
  }

  /** Allocates a copy of {@code values}. */
  public DoubleArray doubles(double[] values) {
    return filled(new DoubleArray(roomFor(Primitive.DOUBLE, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public IntArray ints(long length) {
    return new IntArray(backend.allocate(Primitive.INT, length));
  }

  /** Allocates a copy of {@code values}. */
  public IntArray ints(int[] values) {
    return filled(new IntArray(roomFor(Primitive.INT, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public LongArray longs(long length) {
    return new LongArray(backend.allocate(Primitive.LONG, length));
  }

  /** Allocates a copy of {@code values}. */
  public LongArray longs(long[] values) {
    return filled(new LongArray(roomFor(Primitive.LONG, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public ShortArray shorts(long length) {
    return new ShortArray(backend.allocate(Primitive.SHORT, length));
  }

  /** Allocates a copy of {@code values}. */
  public ShortArray shorts(short[] values) {
    return filled(new ShortArray(roomFor(Primitive.SHORT, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public CharArray chars(long length) {
    return new CharArray(backend.allocate(Primitive.CHAR, length));
  }

  /** Allocates a copy of {@code values}. */
  public CharArray chars(char[] values) {
    return filled(new CharArray(roomFor(Primitive.CHAR, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public ByteArray bytes(long length) {
    return new ByteArray(backend.allocate(Primitive.BYTE, length));
  }

  /** Allocates a copy of {@code values}. */
  public ByteArray bytes(byte[] values) {
    return filled(new ByteArray(roomFor(Primitive.BYTE, values)), values);
  }

  /** Allocates {@code length} elements, all false. */
  public BooleanArray booleans(long length) {
    return new BooleanArray(backend.allocate(Primitive.BOOLEAN, length));
  }

  /** Allocates a copy of {@code values}. */
  public BooleanArray booleans(boolean[] values) {
    return filled(new BooleanArray(roomFor(Primitive.BOOLEAN, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public HalfArray halves(long length) {
    return new HalfArray(backend.allocate(Primitive.SHORT, length));
  }

  /** Allocates a copy of {@code values}, each rounded to float16. */
  public HalfArray halves(float[] values) {
    return filled(new HalfArray(roomFor(Primitive.SHORT, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public BFloat16Array bfloat16s(long length) {
    return new BFloat16Array(backend.allocate(Primitive.SHORT, length));
  }

  /** Allocates a copy of {@code values}, each rounded to bfloat16. */
  public BFloat16Array bfloat16s(float[] values) {
    return filled(new BFloat16Array(roomFor(Primitive.SHORT, values)), values);
  }

  /**
   * Allocates {@code length} records, whose components are all zero, false or an enum's first
   * constant.
   *
   * @throws IllegalArgumentException unless they hold only primitives, enums and such records
   */
  public <R extends Record> RecordArray<R> records(Class<R> type, long length) {
    Element element = backend.layouts.of(Require.present(type, "type"));
    return new RecordArray<>(backend.allocate(element, length));
  }

  /** Allocates a copy of {@code values}, which may hold no null. */
  public <R extends Record> RecordArray<R> records(R[] values) {
    Class<?> type = Require.present(values, "values").getClass().getComponentType();
    RecordArray<R> array = new RecordArray<>(roomFor(backend.layouts.of(type), values));
    return filled(array, values);
  }

  /**
   * Lets a Java array stand for a device array, so that one launch can take both kinds. That launch
   * blocks: it copies the array in, waits for the kernel, and copies the changed elements back. The
   * result holds no memory of the device's, and needs no {@code close}.
   */
  public FloatArray borrow(float[] values) {
    return new FloatArray(borrowed(Primitive.FLOAT, values));
  }

  /** As {@link #borrow(float[])}. */
  public DoubleArray borrow(double[] values) {
    return new DoubleArray(borrowed(Primitive.DOUBLE, values));
  }

  /** As {@link #borrow(float[])}. */
  public IntArray borrow(int[] values) {
    return new IntArray(borrowed(Primitive.INT, values));
  }

  /** As {@link #borrow(float[])}. */
  public LongArray borrow(long[] values) {
    return new LongArray(borrowed(Primitive.LONG, values));
  }

  /** As {@link #borrow(float[])}. */
  public ShortArray borrow(short[] values) {
    return new ShortArray(borrowed(Primitive.SHORT, values));
  }

  /** As {@link #borrow(float[])}. */
  public CharArray borrow(char[] values) {
    return new CharArray(borrowed(Primitive.CHAR, values));
  }

  /** As {@link #borrow(float[])}. */
  public ByteArray borrow(byte[] values) {
    return new ByteArray(borrowed(Primitive.BYTE, values));
  }

  /** As {@link #borrow(float[])}. */
  public BooleanArray borrow(boolean[] values) {
    return new BooleanArray(borrowed(Primitive.BOOLEAN, values));
  }

  /** As {@link #borrow(float[])}. */
  public <R extends Record> RecordArray<R> borrow(R[] values) {
    Class<?> type = Require.present(values, "values").getClass().getComponentType();
    return new RecordArray<>(borrowed(backend.layouts.of(type), values));
  }

  private Region borrowed(Element element, Object values) {
    return backend.call(
        () -> JvmMemory.borrow(backend, element, Require.present(values, "values")));
  }

  /**
   * Allocates an array of numbers, such as a {@code FloatArray.class}, without zeroing it. That
   * saves a GPU a pass over the memory, and the caller a wait. Until they are written, the elements
   * are unspecified, and may be those of an array that was closed.
   */
  public <D extends DeviceArray<?>> D uninitialized(Class<D> type, long length) {
    return DeviceArray.NumberKind.uninitialized(backend, Require.present(type, "type"), length);
  }

  private Region roomFor(Element element, Object values) {
    return backend.reserve(element, Array.getLength(Require.present(values, "values")));
  }

  private static <A, D extends DeviceArray<A>> D filled(D array, A values) {
    try {
      array.region.write(0, array.encode(values));
      return array;
    } catch (RuntimeException e) {
      array.close();
      throw e;
    }
  }

  /**
   * Treats {@code length} numbers at a {@code CUdeviceptr} that another library owns as an array of
   * {@code type}, such as {@code FloatArray.class}. Closing it waits for the device's streams and
   * frees nothing. This is outside the safe API: nothing checks that the memory is there.
   *
   * @throws UnsupportedOperationException on {@link Device#jvm()}
   */
  public <D extends DeviceArray<?>> D wrap(Class<D> type, long address, long length) {
    return backend.call(
        () -> DeviceArray.NumberKind.wrap(backend, Require.present(type, "type"), address, length));
  }

  /** Allocates zeroed host memory for {@link GpuStream}'s copies, of at most about 2 GiB. */
  public PinnedBuffer pinned(long bytes) {
    return backend.call(() -> PinnedBuffer.allocate(backend, bytes));
  }
}
