package dev.jptx;

/** What the arrays of 16-bit floats share: they store bits, and are read and written as floats. */
abstract sealed class NarrowFloatArray extends DeviceArray<float[]>
    permits HalfArray, BFloat16Array {
  /** The NaN that a GPU's conversions give. */
  static final short NAN = 0x7FFF;

  NarrowFloatArray(Region region) {
    super(region);
  }

  abstract float widen(short bits);

  abstract short narrow(float value);

  /** Drops the low {@code count} bits, rounding to nearest with ties to even. */
  static int roundOff(int bits, int count) {
    return (bits + (1 << (count - 1)) - 1 + (bits >>> count & 1)) >>> count;
  }

  /** Reads an element, exactly. */
  public float get(long index) {
    return widen(getBits(index));
  }

  /** Writes an element, rounded to nearest with ties to even. Any NaN becomes 0x7FFF. */
  public void set(long index, float value) {
    setBits(index, narrow(value));
  }

  /** Reads an element's bits. */
  public short getBits(long index) {
    return direct() instanceof short[] all ? all[position(index)] : ((short[]) fetch(index))[0];
  }

  /** Writes an element's bits. */
  public void setBits(long index, short bits) {
    if (direct() instanceof short[] all) {
      all[position(index)] = bits;
    } else {
      store(index, new short[] {bits});
    }
  }

  @Override
  final short[] encode(float[] values) {
    short[] bits = new short[values.length];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = narrow(values[i]);
    }
    return bits;
  }

  @Override
  final float[] decode(Object stored) {
    short[] bits = (short[]) stored;
    float[] values = new float[bits.length];
    for (int i = 0; i < bits.length; i++) {
      values[i] = widen(bits[i]);
    }
    return values;
  }

  @Override
  final void readInto(float[] target) {
    System.arraycopy(toArray(), 0, target, 0, target.length);
  }
}
