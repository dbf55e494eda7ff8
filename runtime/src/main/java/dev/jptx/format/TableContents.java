package dev.jptx.format;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** An array of primitives or records, of any dimension, as the numbers that metadata stores. */
public final class TableContents {
  public static final String SEPARATOR = ",";

  private final StoredType element;
  private final BiPredicate<Object[], ByteBuffer> packer;
  private final int most;
  private final List<Long> numbers = new ArrayList<>();

  private TableContents(StoredType element, BiPredicate<Object[], ByteBuffer> packer, int most) {
    this.element = element;
    this.packer = packer;
    this.most = most;
  }

  /**
   * Its length, and then its elements' bits, or the same for each row. A record gives a number for
   * each 8 of its bytes. Null if a row is null, or if there would be more than so many numbers.
   *
   * @param packer writes records as they lie on a device, or returns false if it cannot
   */
  public static @Nullable List<Long> of(
      Object table,
      int depth,
      StoredType element,
      BiPredicate<Object[], ByteBuffer> packer,
      int most) {
    TableContents contents = new TableContents(element, packer, most);
    return contents.add(table, depth) && contents.numbers.size() <= most ? contents.numbers : null;
  }

  private boolean add(@Nullable Object table, int depth) {
    if (table == null || Array.getLength(table) >= most - numbers.size()) {
      return false;
    }
    int length = Array.getLength(table);
    numbers.add((long) length);
    if (depth == 0 && table instanceof Object[] records) {
      return addRecords(records);
    }
    for (int i = 0; i < length; i++) {
      if (depth == 0) {
        numbers.add(bitsAt(table, i));
      } else if (!add(Array.get(table, i), depth - 1)) {
        return false;
      }
    }
    return true;
  }

  private boolean addRecords(Object[] records) {
    int size = element.size();
    ByteBuffer bytes =
        ByteBuffer.allocate(records.length * size + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    if (!packer.test(records, bytes)) {
      return false;
    }
    for (int i = 0; i < records.length; i++) {
      for (int at = 0; at < size; at += Long.BYTES) {
        int beyond = Byte.SIZE * Math.max(0, at + Long.BYTES - size);
        numbers.add(bytes.getLong(i * size + at) << beyond >> beyond);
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
