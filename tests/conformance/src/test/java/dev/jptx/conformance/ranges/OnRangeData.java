package dev.jptx.conformance.ranges;

import dev.jptx.Device;
import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.OnEveryDevice;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

/** Inputs and element types for tests of ranges. The JDK's streams give the expected answers. */
abstract class OnRangeData extends OnEveryDevice<Device> {
  /** None, a part of a warp, a part of a block, and several blocks with a ragged end. */
  static final int[] SIZES = {0, 1, 33, 700};

  /** From here on, a warp takes a whole group of 128-bit loads. */
  static final int LARGE = (1 << 22) + 777;

  private static final int[] DATA = new Random(1).ints(LARGE, -1000, 1000).toArray();

  enum Sign {
    NEGATIVE,
    OTHER
  }

  record Place(long index, Sign sign) {}

  record Hit(Place place, float score) {
    Hit {
      if (place.index() == 0) {
        throw new IllegalArgumentException("no hit is at 0, as a blank one would be");
      }
    }
  }

  /** The function x -> a * x + b. Composing them does not commute. */
  record Affine(int a, int b) {
    Affine then(Affine next) {
      return new Affine(a * next.a, b * next.a + next.b);
    }
  }

  OnRangeData() {
    super(device -> device);
  }

  static int[] data(int length) {
    return Arrays.copyOf(DATA, length);
  }

  static Hit hit(int[] x, int i) {
    return new Hit(
        new Place(i + (1L << 32), x[i] < 0 ? Sign.NEGATIVE : Sign.OTHER), Math.round(x[i] / 100f));
  }

  IntStream sizesAndLarge() {
    return IntStream.concat(IntStream.of(SIZES), IntStream.of(LARGE));
  }

  private Device fast;

  /** The search for races would take too long over many elements. */
  Device large(int n) {
    if (n < LARGE || kind != DeviceKind.SIMULATOR) {
      return device;
    }
    fast = Device.fastSimulator();
    return fast;
  }

  @AfterEach
  void closeFastSimulator() {
    if (fast != null) {
      fast.close();
    }
  }

  /** With a loop, so that the CPU shares out even a small range. */
  static boolean isMultiple(int value, int step) {
    int rest = value;
    while (rest >= step) {
      rest -= step;
    }
    return rest == 0;
  }
}
