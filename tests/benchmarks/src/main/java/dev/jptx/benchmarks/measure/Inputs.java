package dev.jptx.benchmarks.measure;

import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.DoubleArray;
import dev.jptx.FloatArray;
import dev.jptx.HalfArray;
import dev.jptx.IntArray;
import dev.jptx.LongArray;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Random device arrays, the same ones from every instance, and freed together. */
public final class Inputs implements AutoCloseable {
  private final Device device;
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<DeviceArray<?>> arrays = new ArrayList<>();
  private long totalBytes;

  public Inputs(Device device) {
    this.device = device;
  }

  public ByteArray bytes(int length) {
    byte[] values = new byte[length];
    random.nextBytes(values);
    return bytes(values);
  }

  public ByteArray bytes(byte[] values) {
    return own(device.bytes(values), Byte.BYTES);
  }

  public IntArray ints(int length, int bound) {
    return ints(random.ints(length, 0, bound).toArray());
  }

  public IntArray ints(int[] values) {
    return own(device.ints(values), Integer.BYTES);
  }

  public LongArray longs(int length) {
    return own(device.longs(random.longs(length).toArray()), Long.BYTES);
  }

  public HalfArray halves(int length) {
    return own(device.halves(fractions(length, random.nextLong())), Short.BYTES);
  }

  public FloatArray floats(int length) {
    return floats(fractions(length, random.nextLong()));
  }

  public FloatArray floats(float[] values) {
    return own(device.floats(values), Float.BYTES);
  }

  /** From 0.5 to 2, which suits prices and times. */
  public DoubleArray doubles(int length) {
    return own(device.doubles(random.doubles(length, 0.5, 2).toArray()), Double.BYTES);
  }

  /** From 0 to 1. */
  public static float[] fractions(int length, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = random.nextFloat();
    }
    return values;
  }

  /** Copies all the arrays within the device, and gives what queues the copies back. */
  public Runnable snapshot() {
    List<Runnable> restores = List.copyOf(arrays).stream().map(this::snapshotOf).toList();
    return () -> restores.forEach(Runnable::run);
  }

  @SuppressWarnings("unchecked") // The copy has the array's own class.
  private <J> Runnable snapshotOf(DeviceArray<J> array) {
    DeviceArray<J> copy = device.uninitialized(array.getClass(), array.length());
    arrays.add(copy);
    device.defaultStream().copy(array, copy);
    return () -> device.defaultStream().copy(copy, array);
  }

  public long totalBytes() {
    return totalBytes;
  }

  private <D extends DeviceArray<?>> D own(D array, int elementBytes) {
    totalBytes += array.length() * elementBytes;
    arrays.add(array);
    return array;
  }

  @Override
  public void close() {
    arrays.forEach(DeviceArray::close);
  }
}
