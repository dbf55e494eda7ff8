package dev.jptx;

import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.jvm.JvmElements;

/**
 * {@code byte} values in a device's memory, which may also be read and written as wider numbers,
 * little-endian. All of that works in kernels and on the host.
 *
 * <p>{@link #getInt} and its kin take the index of any byte. In a kernel each is one access where
 * the index is known to be aligned, and otherwise several.
 *
 * <p>{@link #asInts} and its kin give a <em>view</em>: an array of as many wider elements as fit,
 * in the same memory and valid while this is open. This array must start at a multiple of their
 * size, as a whole array does, or they throw {@link IllegalArgumentException}.
 */
public final class ByteArray extends DeviceArray<byte[]> {
  ByteArray(Region region) {
    super(region);
  }

  /** Reads an element. */
  public byte get(long index) {
    return inKernel() && flat() instanceof byte[] all
        ? all[position(index)]
        : ((byte[]) fetch(index))[0];
  }

  /** Writes an element. */
  public void set(long index, byte value) {
    if (inKernel() && flat() instanceof byte[] all) {
      all[position(index)] = value;
    } else {
      store(index, new byte[] {value});
    }
  }

  /** Reads the {@code short} whose first byte is at this index. */
  public short getShort(long index) {
    return (short) JvmElements.loadBytes(region, index, Short.BYTES);
  }

  /** Writes a {@code short} from this index on. */
  public void setShort(long index, short value) {
    JvmElements.storeBytes(region, index, Short.BYTES, value);
  }

  /** Reads the {@code int} whose first byte is at this index. */
  public int getInt(long index) {
    return (int) JvmElements.loadBytes(region, index, Integer.BYTES);
  }

  /** Writes an {@code int} from this index on. */
  public void setInt(long index, int value) {
    JvmElements.storeBytes(region, index, Integer.BYTES, value);
  }

  /** Reads the {@code long} whose first byte is at this index. */
  public long getLong(long index) {
    return JvmElements.loadBytes(region, index, Long.BYTES);
  }

  /** Writes a {@code long} from this index on. */
  public void setLong(long index, long value) {
    JvmElements.storeBytes(region, index, Long.BYTES, value);
  }

  /** Reads the {@code float} whose first byte is at this index. */
  public float getFloat(long index) {
    return Float.intBitsToFloat(getInt(index));
  }

  /** Writes a {@code float} from this index on. */
  public void setFloat(long index, float value) {
    setInt(index, Float.floatToRawIntBits(value));
  }

  /** Reads the {@code double} whose first byte is at this index. */
  public double getDouble(long index) {
    return Double.longBitsToDouble(getLong(index));
  }

  /** Writes a {@code double} from this index on. */
  public void setDouble(long index, double value) {
    setLong(index, Double.doubleToRawLongBits(value));
  }

  /** Reads the float16 whose first byte is at this index. */
  public float getHalf(long index) {
    return Half.toFloat(getShort(index));
  }

  /** Writes a float16 from this index on, rounded to nearest with ties to even. */
  public void setHalf(long index, float value) {
    setShort(index, Half.fromFloat(value));
  }

  /** Reads the bfloat16 whose first byte is at this index. */
  public float getBFloat16(long index) {
    return BFloat16.toFloat(getShort(index));
  }

  /** Writes a bfloat16 from this index on, rounded to nearest with ties to even. */
  public void setBFloat16(long index, float value) {
    setShort(index, BFloat16.fromFloat(value));
  }

  /** A view of these bytes as {@code short}s. */
  public ShortArray asShorts() {
    return new ShortArray(JvmElements.view(region, Primitive.SHORT));
  }

  /** A view of these bytes as {@code int}s. */
  public IntArray asInts() {
    return new IntArray(JvmElements.view(region, Primitive.INT));
  }

  /** A view of these bytes as {@code long}s. */
  public LongArray asLongs() {
    return new LongArray(JvmElements.view(region, Primitive.LONG));
  }

  /** A view of these bytes as {@code float}s. */
  public FloatArray asFloats() {
    return new FloatArray(JvmElements.view(region, Primitive.FLOAT));
  }

  /** A view of these bytes as {@code double}s. */
  public DoubleArray asDoubles() {
    return new DoubleArray(JvmElements.view(region, Primitive.DOUBLE));
  }

  /** A view of these bytes as float16 values. */
  public HalfArray asHalves() {
    return new HalfArray(JvmElements.view(region, Primitive.SHORT));
  }

  /** A view of these bytes as bfloat16 values. */
  public BFloat16Array asBFloat16s() {
    return new BFloat16Array(JvmElements.view(region, Primitive.SHORT));
  }

  @Override
  public ByteArray slice(long from, long length) {
    return new ByteArray(region.slice(from, length));
  }
}
