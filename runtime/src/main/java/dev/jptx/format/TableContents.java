package dev.jptx.format;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array of primitives, of any dimension, as the numbers that metadata stores for it. */
public final class TableContents {
  public static final String SEPARATOR = ",";

  private TableContents() {}

  /**
   * Its length, and then its elements' bits, or the same for each row. Null if a row is null, or if
   * there would be more than so many numbers.
   */
  public static @Nullable List<Long> of(Object table, int most) {
    List<Long> numbers = new ArrayList<>();
    return add(table, most, numbers) ? numbers : null;
  }

  private static boolean add(@Nullable Object table, int most, List<Long> numbers) {
    if (table == null || Array.getLength(table) >= most - numbers.size()) {
      return false;
    }
    int length = Array.getLength(table);
    numbers.add((long) length);
    for (int i = 0; i < length; i++) {
      if (!(table instanceof Object[] rows)) {
        numbers.add(bitsAt(table, i));
      } else if (!add(rows[i], most, numbers)) {
        return false;
      }
    }
    return true;
  }

  private static long bitsAt(Object array, int index) {
    if (array instanceof float[] floats) {
      return Float.floatToRawIntBits(floats[index]);
    } else if (array instanceof double[] doubles) {
      return Double.doubleToRawLongBits(doubles[index]);
    } else if (array instanceof boolean[] booleans) {
      return booleans[index] ? 1 : 0;
    }
    return Array.getLong(array, index);
  }
}
