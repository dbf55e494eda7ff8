package dev.jptx;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;

/** The primitive types that device memory stores, and how their Java arrays become bytes. */
enum Element {
  FLOAT(float.class, 4),
  DOUBLE(double.class, 8),
  INT(int.class, 4),
  LONG(long.class, 8),
  SHORT(short.class, 2),
  CHAR(char.class, 2),
  BYTE(byte.class, 1),
  BOOLEAN(boolean.class, 1);

  /** JVMs refuse the last few lengths below 2^31. */
  static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  final Class<?> type;
  final int size;

  Element(Class<?> type, int size) {
    this.type = type;
    this.size = size;
  }

  static Element of(Object array) {
    for (Element element : values()) {
      if (element.type == array.getClass().getComponentType()) {
        return element;
      }
    }
    throw new IllegalArgumentException(array.getClass().getTypeName() + " is no primitive array");
  }

  Object newArray(int length) {
    return Array.newInstance(type, length);
  }

  /** The device array whose Java form is an array of this element. */
  DeviceArray<?> wrap(Region region) {
    return switch (this) {
      case FLOAT -> new FloatArray(region);
      case DOUBLE -> new DoubleArray(region);
      case INT -> new IntArray(region);
      case LONG -> new LongArray(region);
      case SHORT -> new ShortArray(region);
      case CHAR -> new CharArray(region);
      case BYTE -> new ByteArray(region);
      case BOOLEAN -> new BooleanArray(region);
    };
  }

  /** Puts {@code count} elements of {@code array} at the start of {@code bytes}. */
  void pack(Object array, int offset, int count, ByteBuffer bytes) {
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

  /** The reverse of {@link #pack}. */
  void unpack(ByteBuffer bytes, Object array, int offset, int count) {
    switch (this) {
      case FLOAT -> bytes.asFloatBuffer().get((float[]) array, offset, count);
      case DOUBLE -> bytes.asDoubleBuffer().get((double[]) array, offset, count);
      case INT -> bytes.asIntBuffer().get((int[]) array, offset, count);
      case LONG -> bytes.asLongBuffer().get((long[]) array, offset, count);
      case SHORT -> bytes.asShortBuffer().get((short[]) array, offset, count);
      case CHAR -> bytes.asCharBuffer().get((char[]) array, offset, count);
      case BYTE -> bytes.get(0, (byte[]) array, offset, count);
      case BOOLEAN -> {
        for (int i = 0; i < count; i++) {
          ((boolean[]) array)[offset + i] = bytes.get(i) != 0;
        }
      }
    }
  }
}
