package dev.jptx.runtime.jvm;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.element.Primitive;
import java.lang.reflect.Array;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/**
 * On the JVM, what an address is to inline PTX: the bits of some elements of a Java array or a
 * device array. It is checked as the compiled code checks an address.
 */
public final class JvmSpan {
  private static final Object[] LOCKS = Stream.generate(Object::new).limit(256).toArray();

  /** A Java array, or a device array's region. */
  private final Object array;

  private final long index;

  private int size;
  private int count = 1;

  /** One element. */
  public JvmSpan(Object array, long index) {
    this.array = array instanceof DeviceArray<?> device ? api().region(device) : array;
    this.index = index;
    check(index);
  }

  /** So many bytes, aligned to their number. */
  public JvmSpan(Object array, long index, int bytes) {
    this(array, index);
    long start;
    if (this.array instanceof Region device) {
      size = device.element.size();
      start = JvmElements.addressOf(device);
    } else {
      size = sizeIn(array);
      start = JvmShared.startOf(array);
    }
    count = bytes / size;
    check(index + count - 1);
    if ((start + index * size) % bytes != 0) {
      throw new IllegalArgumentException(
          "Index " + index + " is not aligned to " + bytes + " bytes");
    }
  }

  private static int sizeIn(Object array) {
    if (array instanceof byte[]) {
      return Byte.BYTES;
    }
    return array instanceof int[] || array instanceof float[] ? Integer.BYTES : Long.BYTES;
  }

  private void check(long element) {
    if (array instanceof Region device) {
      Objects.checkIndex(element, device.length);
    } else if (element < 0 || element >= Array.getLength(array)) {
      throw new ArrayIndexOutOfBoundsException(
          "Index " + element + " out of bounds for length " + Array.getLength(array));
    }
  }

  /** Changes the first element atomically, and gives its old bits. */
  public long update(LongUnaryOperator change) {
    JvmWorker.stopIfFailed();
    if (!(array instanceof Region device)) {
      return update(array, (int) index, change);
    }
    Object all = device.isView() ? null : JvmElements.direct(device);
    return all != null
        ? update(all, (int) device.position(index), change)
        : updateLocked(device, change);
  }

  private static long update(Object elements, int at, LongUnaryOperator change) {
    while (true) {
      long old = AtomicBits.get(elements, at);
      long next = change.applyAsLong(old);
      if (next == old) {
        JvmWorker.idle();
        return old;
      } else if (AtomicBits.compareAndSet(elements, at, old, next)) {
        return old;
      }
    }
  }

  /** For a view, for memory in pages and for the host, none of which has such an array. */
  private long updateLocked(Region device, LongUnaryOperator change) {
    // The same for all updates that overlap, whichever slices and views they go through.
    long word = device.position(index) / (device.isView() ? Long.BYTES : 1);
    long old;
    synchronized (LOCKS[(int) (word % LOCKS.length)]) {
      old = get(0);
      long next = change.applyAsLong(old);
      if (next != old) {
        set(0, next);
        return old;
      }
    }
    JvmWorker.idle();
    return old;
  }

  /** An element's bits, sign-extended. */
  public long get(int element) {
    return array instanceof Region device
        ? JvmElements.load(device, index + element)
        : Primitive.bitsAt(array, (int) index + element);
  }

  public void set(int element, long bits) {
    if (array instanceof Region device) {
      JvmElements.store(device, index + element, bits);
    } else {
      Primitive.setBitsAt(array, (int) index + element, bits);
    }
  }

  /** The n-th four bytes, of elements that are no wider. */
  public int getInt(int n) {
    long word = 0;
    for (int at = 0; at < Integer.BYTES; at += size) {
      word |= (get((Integer.BYTES * n + at) / size) & ((1L << (8 * size)) - 1)) << (8 * at);
    }
    return (int) word;
  }

  /** Fills the span, whose elements are no wider than these. */
  public void setInts(int... words) {
    for (int i = 0; i < count; i++) {
      set(i, words[i * size / Integer.BYTES] >> (8 * (i * size % Integer.BYTES)));
    }
  }

  public void copy(JvmSpan source) {
    for (int i = 0; i < count; i++) {
      set(i, source.get(i));
    }
  }
}
