package dev.jptx.algorithms;

import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.DoubleArray;
import dev.jptx.FloatArray;
import dev.jptx.IntArray;
import dev.jptx.LongArray;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses the arguments of one call by their names, before it changes any array. */
final class ArrayChecks {
  private record Named(String name, DeviceArray<?> array) {}

  private final Device device;
  private final String method;
  private final List<Named> earlier = new ArrayList<>();

  ArrayChecks(Device device, String method) {
    this.device = device;
    this.method = method;
  }

  static <T> T present(String method, String name, @Nullable T argument) {
    if (argument == null) {
      throw new IllegalArgumentException(method + ": " + name + " is null");
    }
    return argument;
  }

  /** For a method that returns a result, so that a capture is left with no part of its work. */
  ArrayChecks waits() {
    if (device.defaultStream().isCapturing()) {
      throw new IllegalStateException(
          method + " cannot be part of a graph, since it waits for its result");
    }
    return this;
  }

  /** An open array of this device, of any length. */
  void usable(String name, DeviceArray<?> array) {
    that(
        present(method, name, array).isOn(device),
        "%s, %s, belongs to another device; bring it over with DeviceArray.copy",
        name,
        array);
    if (array.isClosed()) {
      throw new IllegalStateException(
          "%s: %s is closed, or is a slice of a closed array".formatted(method, name));
    }
  }

  /** A usable array whose indices fit an {@code int}. */
  ArrayChecks reads(String name, DeviceArray<?> array) {
    usable(name, array);
    earlier.add(new Named(name, array));
    return that(
        array.length() <= Integer.MAX_VALUE,
        "%s has %s elements, and the most is 2^31 - 1; work on slices",
        name,
        array.length());
  }

  /** Such an array that overlaps none of those before it. */
  ArrayChecks writes(String name, DeviceArray<?> array) {
    present(method, name, array);
    for (Named other : earlier) {
      that(!array.overlaps(other.array), "%s overlaps %s", name, other.name);
    }
    return reads(name, array);
  }

  ArrayChecks length(String name, DeviceArray<?> array, long length, String why) {
    return that(
        array.length() == length,
        "%s has %s elements, but needs %s, %s; take a slice to use a part",
        name,
        array.length(),
        length,
        why);
  }

  void numbersOfOneType(String name, DeviceArray<?> array, String otherName, DeviceArray<?> other) {
    that(
        array instanceof IntArray
            || array instanceof LongArray
            || array instanceof FloatArray
            || array instanceof DoubleArray,
        "%s is %s, but must hold ints, longs, floats or doubles",
        name,
        array);
    that(
        other.getClass() == array.getClass(),
        "%s is %s, but must have the type of %s, %s",
        otherName,
        other,
        name,
        array);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  ArrayChecks that(boolean holds, String complaint, Object... details) {
    if (!holds) {
      throw new IllegalArgumentException(method + ": " + complaint.formatted(details));
    }
    return this;
  }
}
