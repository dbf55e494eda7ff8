package dev.jptx;

import java.lang.reflect.Array;
import java.util.concurrent.ThreadLocalRandom;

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

  void copyIn() {
    onDevice.region.write(0, array);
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
    } else if (written) {
      onDevice.region.readBack(array);
    }
  }
}
