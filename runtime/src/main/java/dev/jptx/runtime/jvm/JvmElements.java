package dev.jptx.runtime.jvm;

import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.element.LittleEndian;
import dev.jptx.runtime.element.Primitive;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reaches single elements of a device array. A kernel on the JVM does so with no copy. */
public final class JvmElements {
  private JvmElements() {}

  /** In such a kernel, the Java array that holds the elements, if a single one does. */
  static @Nullable Object direct(Region region) {
    return JvmWorker.inKernel() ? region.memory.flat : null;
  }

  /** Where an element lies in {@link #direct}, unless the region is a view. */
  public static int position(Region region, long index) {
    // In ints if it can be: only then does the JIT lift the check out of a loop and vectorize it.
    if ((int) index != index) {
      return (int) (region.offset + Objects.checkIndex(index, region.length));
    }
    int checked = Objects.checkIndex((int) index, (int) region.length);
    // It vectorizes over several arrays only if it sees that they are indexed alike.
    return region.offset == 0 ? checked : (int) region.offset + checked;
  }

  /** The bits of a number, sign-extended. */
  public static long load(Region region, long index) {
    Object all = direct(region);
    if (all == null) {
      return Primitive.bitsAt(region.fetch(index), 0);
    }
    int at = (int) region.position(Objects.checkIndex(index, region.length));
    return region.isView()
        ? LittleEndian.get((byte[]) all, at, region.element.size())
        : Primitive.bitsAt(all, at);
  }

  /** The reverse of {@link #load}. */
  public static void store(Region region, long index, long bits) {
    Object all = direct(region);
    if (all == null) {
      Object one = region.element.newArray(1);
      Primitive.setBitsAt(one, 0, bits);
      region.store(index, one);
      return;
    }
    int at = (int) region.position(Objects.checkIndex(index, region.length));
    if (region.isView()) {
      LittleEndian.set((byte[]) all, at, region.element.size(), bits);
    } else {
      Primitive.setBitsAt(all, at, bits);
    }
  }

  /** The little-endian integer in so many of a region's bytes, sign-extended. */
  public static long loadBytes(Region region, long index, int count) {
    int at = checkedPosition(region, index, count);
    if (direct(region) instanceof byte[] all) {
      return LittleEndian.get(all, at, count);
    }
    byte[] bytes = new byte[count];
    region.read(index, bytes);
    return LittleEndian.get(bytes, 0, count);
  }

  /** The reverse of {@link #loadBytes}. It writes all of the bytes or none. */
  public static void storeBytes(Region region, long index, int count, long bits) {
    int at = checkedPosition(region, index, count);
    if (direct(region) instanceof byte[] all) {
      LittleEndian.set(all, at, count, bits);
    } else {
      byte[] bytes = new byte[count];
      LittleEndian.set(bytes, 0, count, bits);
      region.write(index, bytes);
    }
  }

  /** The first byte is checked, and then the last, as compiled code does. */
  private static int checkedPosition(Region region, long index, int count) {
    Objects.checkIndex(index, region.length);
    Objects.checkIndex(index + count - 1, region.length);
    return (int) (region.offset + index);
  }

  /** A view of a region's bytes, whose first must be aligned for that type. */
  public static Region view(Region bytes, Primitive type) {
    if (addressOf(bytes) % type.size() != 0) {
      throw new IllegalArgumentException(
          "a view of %s-byte elements must start at a multiple of %1$s bytes"
              .formatted(type.size()));
    }
    return bytes.view(type);
  }

  /** The address that it has or would have on a GPU, as far as alignment goes. */
  static long addressOf(Region region) {
    Object all = direct(region);
    return all == null ? region.nominalAddress() : JvmShared.startOf(all) + region.byteOffset();
  }
}
