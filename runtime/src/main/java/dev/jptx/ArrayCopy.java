package dev.jptx;

import dev.jptx.jfr.Trace;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A Java array's stand-in on the device during a blocking launch.
 *
 * <p>A null record goes there as a random pattern, and stays null if the pattern comes back. With
 * eight bytes of data or more, no kernel that cannot read it writes that pattern by chance. For
 * smaller records it may, so a second run with the opposite pattern settles any doubt.
 */
final class ArrayCopy {
  final Object array;
  final DeviceArray<?> onDevice;
  boolean written;
  private final Element element;
  private final byte[] vacancy;

  /** Where a small array waits on its way in and out. */
  private @Nullable ByteBuffer staged;

  /** For records, what the array is to become. */
  private Object[] result = {};

  ArrayCopy(Backend backend, Object array, Element plain) {
    this.array = array;
    vacancy = new byte[plain.size()];
    if (plain instanceof Struct struct) {
      ThreadLocalRandom.current().nextBytes(vacancy);
      element = new Struct(struct, vacancy);
    } else {
      element = plain;
    }
    onDevice = element.wrap(backend.reserve(element, Array.getLength(array)));
  }

  /**
   * Takes room from the buffer if the array fits, so that the host need not wait for its copies.
   */
  void stageIn(ByteBuffer room) {
    long bytes = onDevice.region.bytes();
    if (element instanceof Primitive && bytes > 0 && bytes <= room.remaining()) {
      staged = room.slice(room.position(), (int) bytes).order(ByteOrder.LITTLE_ENDIAN);
      room.position(Math.min(room.limit(), (room.position() + (int) bytes + 15) & -16));
    }
  }

  void copyIn(WorkQueue queue) {
    ByteBuffer bytes = staged;
    if (bytes == null) {
      onDevice.region.write(0, array);
    } else {
      element.pack(array, 0, Array.getLength(array), bytes);
      queueCopy(queue, Trace.TO_DEVICE, () -> queue.upload(bytes, onDevice.region));
    }
  }

  /** Behind the launch, so that one wait serves both. */
  void queueReturn(WorkQueue queue) {
    ByteBuffer bytes = staged;
    if (written && bytes != null) {
      queueCopy(queue, Trace.TO_HOST, () -> queue.download(onDevice.region, bytes));
    }
  }

  private void queueCopy(WorkQueue queue, String direction, Runnable copy) {
    Region region = onDevice.region;
    queue.tracedCopy(direction, region, region, region, copy);
  }

  /** The part of copying back that can fail. It leaves the Java array alone. */
  void fetch() {
    if (written && element instanceof Struct) {
      Object[] earlier = result;
      result = (Object[]) element.copyOf(array);
      onDevice.region.readBack(result);
      for (int i = 0; i < earlier.length; i++) {
        if (isVacant(result[i])) {
          result[i] = earlier[i];
        }
      }
    }
  }

  /** Whether the kernel could write the pattern into a null element. */
  boolean isRisky() {
    return written
        && element instanceof Struct struct
        && struct.dataSize() < Long.BYTES
        && struct.firstGap(array) != null;
  }

  boolean isInDoubt() {
    return isRisky() && ((Struct) element).firstGap(result) != null;
  }

  private boolean isVacant(Object value) {
    return ((Struct) element).gap(value) != null;
  }

  void invertVacancy() {
    for (int i = 0; i < vacancy.length; i++) {
      vacancy[i] = (byte) ~vacancy[i];
    }
  }

  void copyOut() {
    if (written && element instanceof Struct) {
      System.arraycopy(result, 0, array, 0, result.length);
    } else if (written && staged != null) {
      element.unpack(staged, array, 0, Array.getLength(array));
    } else if (written) {
      onDevice.region.readBack(array);
    }
  }
}
