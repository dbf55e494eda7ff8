package dev.jptx.algorithms.cpu;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.cpu.HeapWork;
import java.lang.reflect.Array;

/**
 * The elements of a device array of any of the four types. The JIT lifts the tests of the type out
 * of a loop, which it could not do with calls of an interface.
 */
final class HeapNumbers {
  final Object array;
  final int offset;
  final int length;

  HeapNumbers(DeviceArray<?> elements) {
    array = HeapWork.elements(elements);
    offset = HeapWork.offset(elements);
    length = (int) elements.length();
  }

  /** All of a Java array. */
  HeapNumbers(Object array) {
    this.array = array;
    offset = 0;
    length = Array.getLength(array);
  }

  boolean isWhole() {
    return array instanceof int[] || array instanceof long[];
  }

  /** An integer's value, or a floating-point number's raw bits. */
  long bits(int index) {
    if (array instanceof int[] ints) {
      return ints[offset + index];
    } else if (array instanceof long[] longs) {
      return longs[offset + index];
    } else if (array instanceof float[] floats) {
      return Float.floatToRawIntBits(floats[offset + index]);
    }
    return Double.doubleToRawLongBits(((double[]) array)[offset + index]);
  }

  void setBits(int index, long bits) {
    if (array instanceof int[] ints) {
      ints[offset + index] = (int) bits;
    } else if (array instanceof long[] longs) {
      longs[offset + index] = bits;
    } else if (array instanceof float[] floats) {
      floats[offset + index] = Float.intBitsToFloat((int) bits);
    } else {
      ((double[]) array)[offset + index] = Double.longBitsToDouble(bits);
    }
  }

  /** A number that is ordered as {@code Arrays.sort} orders the elements. */
  long order(int index) {
    if (array instanceof float[] floats) {
      int bits = Float.floatToIntBits(floats[offset + index]);
      return bits ^ (bits >> 31 >>> 1);
    } else if (array instanceof double[] doubles) {
      long bits = Double.doubleToLongBits(doubles[offset + index]);
      return bits ^ (bits >> 63 >>> 1);
    }
    return bits(index);
  }

  /**
   * The first index from one up to another whose order is above that at {@code bar}, or the end.
   */
  int nextGreater(int bar, int from, int to) {
    long least = order(bar);
    int i = from;
    if (isWhole()) {
      while (i < to && bits(i) <= least) {
        i++;
      }
    } else {
      double value = real(bar); // A comparison settles most elements, and costs less than an order.
      while (i < to && (real(i) < value || order(i) <= least)) {
        i++;
      }
    }
    return i;
  }

  /** A floating-point element. */
  double real(int index) {
    return array instanceof float[] floats
        ? floats[offset + index]
        : ((double[]) array)[offset + index];
  }

  void setReal(int index, double value) {
    if (array instanceof float[] floats) {
      floats[offset + index] = (float) value;
    } else {
      ((double[]) array)[offset + index] = value;
    }
  }

  /** The floating-point sum in the elements' type, of two numbers of that type. */
  double add(double a, double b) {
    return array instanceof float[] ? (float) a + (float) b : a + b;
  }
}
