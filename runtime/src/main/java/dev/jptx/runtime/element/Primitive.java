package dev.jptx.runtime.element;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;

/** The primitive types that device memory stores. */
public enum Primitive implements Element {
  FLOAT(float.class, 4),
  DOUBLE(double.class, 8),
  INT(int.class, 4),
  LONG(long.class, 8),
  SHORT(short.class, 2),
  CHAR(char.class, 2),
  BYTE(byte.class, 1),
  BOOLEAN(boolean.class, 1);

  private final Class<?> type;
  private final int size;

  Primitive(Class<?> type, int size) {
    this.type = type;
    this.size = size;
  }

  public static Primitive of(Class<?> type) {
    return of(type.descriptorString().charAt(0));
  }

  public static Primitive of(char descriptor) {
    for (Primitive primitive : values()) {
      if (primitive.signature().charAt(0) == descriptor) {
        return primitive;
      }
    }
    throw new IllegalArgumentException("no primitive has the descriptor " + descriptor);
  }

  @Override
  public Class<?> type() {
    return type;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public String signature() {
    return type.descriptorString();
  }

  /** The value in the low bits. */
  public Object box(long bits) {
    return switch (this) {
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
      case INT -> (int) bits;
      case LONG -> bits;
      case SHORT -> (short) bits;
      case CHAR -> (char) bits;
      case BYTE -> (byte) bits;
      case BOOLEAN -> (byte) bits != 0;
    };
  }

  /** Stores the low {@code size} bytes of a value. */
  public static void putBits(ByteBuffer bytes, int offset, int size, long value) {
    if (size == Long.BYTES) {
      bytes.putLong(offset, value);
    } else if (size == Integer.BYTES) {
      bytes.putInt(offset, (int) value);
    } else {
      for (int i = 0; i < size; i++) {
        bytes.put(offset + i, (byte) (value >>> (8 * i)));
      }
    }
  }

  /** The reverse of {@link #putBits}, sign-extended. */
  static long getBits(ByteBuffer bytes, int offset, int size) {
    return switch (size) {
      case Long.BYTES -> bytes.getLong(offset);
      case Integer.BYTES -> bytes.getInt(offset);
      case Short.BYTES -> bytes.getShort(offset);
      default -> bytes.get(offset);
    };
  }

  /** The bits of an element of a Java array of numbers, sign-extended. */
  public static long bitsAt(Object array, int i) {
    if (array instanceof int[] ints) {
      return ints[i];
    } else if (array instanceof float[] floats) {
      return Float.floatToRawIntBits(floats[i]);
    } else if (array instanceof long[] longs) {
      return longs[i];
    } else if (array instanceof double[] doubles) {
      return Double.doubleToRawLongBits(doubles[i]);
    }
    return array instanceof short[] shorts ? shorts[i] : ((byte[]) array)[i];
  }

  /** The reverse of {@link #bitsAt}, for any primitive. */
  public static void setBitsAt(Object array, int i, long bits) {
    if (array instanceof int[] ints) {
      ints[i] = (int) bits;
    } else if (array instanceof float[] floats) {
      floats[i] = Float.intBitsToFloat((int) bits);
    } else if (array instanceof long[] longs) {
      longs[i] = bits;
    } else if (array instanceof double[] doubles) {
      doubles[i] = Double.longBitsToDouble(bits);
    } else if (array instanceof short[] shorts) {
      shorts[i] = (short) bits;
    } else if (array instanceof byte[] bytes) {
      bytes[i] = (byte) bits;
    } else if (array instanceof char[] chars) {
      chars[i] = (char) bits;
    } else {
      ((boolean[]) array)[i] = bits != 0;
    }
  }

  /** The reverse of {@link #box}. */
  public static long unbox(Object box) {
    if (box instanceof Float value) {
      return Float.floatToRawIntBits(value);
    } else if (box instanceof Double value) {
      return Double.doubleToRawLongBits(value);
    } else if (box instanceof Boolean value) {
      return value ? 1 : 0;
    }
    return box instanceof Character value ? value : ((Number) box).longValue();
  }

  @Override
  public Object load(ByteBuffer bytes, int at) {
    return box(getBits(bytes, at, size));
  }

  /** {@code Arrays.equals} would take one NaN for another. */
  @Override
  public boolean same(Object array, Object other) {
    long difference = 0;
    if (array instanceof float[] a && other instanceof float[] b) {
      for (int i = 0; i < a.length; i++) {
        difference |= Float.floatToRawIntBits(a[i]) ^ Float.floatToRawIntBits(b[i]);
      }
    } else if (array instanceof double[] a && other instanceof double[] b) {
      for (int i = 0; i < a.length; i++) {
        difference |= Double.doubleToRawLongBits(a[i]) ^ Double.doubleToRawLongBits(b[i]);
      }
    } else {
      return Objects.deepEquals(array, other);
    }
    return difference == 0;
  }

  @Override
  public void pack(Object array, int offset, int count, ByteBuffer bytes) {
    switch (this) {
      case FLOAT -> bytes.asFloatBuffer().put((float[]) array, offset, count);
      case DOUBLE -> bytes.asDoubleBuffer().put((double[]) array, offset, count);
      case INT -> bytes.asIntBuffer().put((int[]) array, offset, count);
      case LONG -> bytes.asLongBuffer().put((long[]) array, offset, count);
      case SHORT -> bytes.asShortBuffer().put((short[]) array, offset, count);
      case CHAR -> bytes.asCharBuffer().put((char[]) array, offset, count);
      case BYTE -> bytes.put(0, (byte[]) array, offset, count);
      case BOOLEAN -> {
        for (int i = 0; i < count; i++) {
          bytes.put(i, (byte) (((boolean[]) array)[offset + i] ? 1 : 0));
        }
      }
    }
  }

  @Override
  public void unpack(ByteBuffer bytes, Object array, int offset, int count) {
    unpacker(bytes, array, offset).copy(0, count);
  }

  /** Unpacks runs of the elements in {@code bytes}, whose first belongs at {@code offset}. */
  public ElementRun unpacker(ByteBuffer bytes, Object array, int offset) {
    return switch (this) {
      case FLOAT -> {
        FloatBuffer view = bytes.asFloatBuffer();
        yield (from, count) -> view.get(from, (float[]) array, offset + from, count);
      }
      case DOUBLE -> {
        DoubleBuffer view = bytes.asDoubleBuffer();
        yield (from, count) -> view.get(from, (double[]) array, offset + from, count);
      }
      case INT -> {
        IntBuffer view = bytes.asIntBuffer();
        yield (from, count) -> view.get(from, (int[]) array, offset + from, count);
      }
      case LONG -> {
        LongBuffer view = bytes.asLongBuffer();
        yield (from, count) -> view.get(from, (long[]) array, offset + from, count);
      }
      case SHORT -> {
        ShortBuffer view = bytes.asShortBuffer();
        yield (from, count) -> view.get(from, (short[]) array, offset + from, count);
      }
      case CHAR -> {
        CharBuffer view = bytes.asCharBuffer();
        yield (from, count) -> view.get(from, (char[]) array, offset + from, count);
      }
      case BYTE -> (from, count) -> bytes.get(from, (byte[]) array, offset + from, count);
      case BOOLEAN ->
          (from, count) -> {
            for (int i = from; i < from + count; i++) {
              ((boolean[]) array)[offset + i] = bytes.get(i) != 0;
            }
          };
    };
  }
}
