package dev.jptx.algorithms;

import static dev.jptx.Gpu.sharedInts;

import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.DoubleArray;
import dev.jptx.FloatArray;
import dev.jptx.GpuStream;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.LongArray;
import dev.jptx.runtime.collective.Tiles;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts by one byte after another, from the lowest. One kernel counts the digits of every byte. The
 * host reads those counts, and queues a {@link Onesweep} pass for each byte in which keys differ. A
 * graph must serve any keys, so it has a pass for every byte.
 */
final class RadixSort {
  private static final int DIGITS = Onesweep.DIGITS;

  private final GpuStream stream;
  private final Device device;
  private final RadixSortLauncher kernels;

  RadixSort(GpuStream stream) {
    this.stream = stream;
    device = stream.device();
    kernels = new RadixSortLauncher(stream);
  }

  private interface DigitCounter<A> {
    void launch(Grid grid, A keys, IntArray counts);
  }

  private interface Mover<A> {
    void launch(Grid grid, A keys, A movedKeys, Onesweep pass);
  }

  /** What differs between the types of key. */
  private record KeyKernels<A>(
      NumberType<?> type, Class<A> arrays, DigitCounter<A> counter, Mover<A> mover) {}

  void sort(IntArray keys, @Nullable IntArray values) {
    sort(
        keys,
        values,
        Integer.BYTES,
        new KeyKernels<>(
            new NumberType.Int32(), IntArray.class, kernels::countInts, kernels::moveInts));
  }

  void sort(FloatArray keys, @Nullable IntArray values) {
    sort(
        keys,
        values,
        Float.BYTES,
        new KeyKernels<>(
            new NumberType.Float32(), FloatArray.class, kernels::countFloats, kernels::moveFloats));
  }

  void sort(DoubleArray keys, @Nullable IntArray values) {
    sort(
        keys,
        values,
        Double.BYTES,
        new KeyKernels<>(
            new NumberType.Float64(),
            DoubleArray.class,
            kernels::countDoubles,
            kernels::moveDoubles));
  }

  /** Sorts keys that are known to differ only in their lowest {@code bytes}. */
  void sort(LongArray keys, @Nullable IntArray values, int bytes) {
    sort(
        keys,
        values,
        bytes,
        new KeyKernels<>(
            new NumberType.Int64(), LongArray.class, kernels::countLongs, kernels::moveLongs));
  }

  private <J, A extends DeviceArray<J>> void sort(
      A keys, @Nullable IntArray values, int bytes, KeyKernels<A> typed) {
    if (keys.length() < 2) {
      return;
    }
    try (IntArray none = device.ints(0)) {
      IntArray carried = values == null ? none : values;
      if (keys.length() > Onesweep.tileLength(typed.type)) {
        sortTiles(keys, carried, bytes, typed);
        return;
      }
      // One block sorts in place, and the host need not wait.
      for (int digit = 0; digit < bytes; digit++) {
        typed.mover.launch(
            Grid.blocks(1), keys, keys, new Onesweep(digit, none, none, carried, carried));
      }
    }
  }

  private <J, A extends DeviceArray<J>> void sortTiles(
      A keys, IntArray values, int bytes, KeyKernels<A> typed) {
    int tiles = Tiles.covering(keys.length(), Onesweep.tileLength(typed.type));
    try (IntArray counts = device.ints((long) typed.type.bits() / Byte.SIZE * DIGITS)) {
      typed.counter.launch(Grid.blocks(GridStride.blocks(keys.length())), keys, counts);
      try (A spareKeys = device.uninitialized(typed.arrays, keys.length());
          IntArray spareValues = device.uninitialized(IntArray.class, values.length())) {
        int[] digits =
            stream.isCapturing()
                ? IntStream.range(0, bytes).toArray()
                : differingDigits(counts.toArray(), keys.length());
        // Allocated first, so that a device which is full leaves the keys as they were.
        long each = Onesweep.statusesFor(tiles);
        try (IntArray statuses = device.ints(digits.length * each)) {
          for (int pass = 0; pass < digits.length; pass++) {
            boolean out = pass % 2 == 0;
            typed.mover.launch(
                Grid.blocks(tiles),
                out ? keys : spareKeys,
                out ? spareKeys : keys,
                new Onesweep(
                    digits[pass],
                    counts,
                    statuses.slice(pass * each, each),
                    out ? values : spareValues,
                    out ? spareValues : values));
          }
        }
        if (digits.length % 2 != 0) {
          stream.copy(spareKeys, keys);
          stream.copy(spareValues, values);
        }
      }
    }
  }

  /** The places at which no digit is that of all keys. */
  private static int[] differingDigits(int[] counts, long keys) {
    return IntStream.range(0, counts.length / DIGITS)
        .filter(
            place ->
                Arrays.stream(counts, place * DIGITS, (place + 1) * DIGITS)
                    .noneMatch(count -> count == keys))
        .toArray();
  }

  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void countInts(IntArray keys, IntArray counts) {
    countDigits(Numbers.of(keys), counts);
  }

  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void countLongs(LongArray keys, IntArray counts) {
    countDigits(Numbers.of(keys), counts);
  }

  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void countFloats(FloatArray keys, IntArray counts) {
    countDigits(Numbers.of(keys), counts);
  }

  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void countDoubles(DoubleArray keys, IntArray counts) {
    countDigits(Numbers.of(keys), counts);
  }

  @Kernel(block = Onesweep.THREADS, boundsChecks = false)
  static void moveInts(IntArray keys, IntArray movedKeys, Onesweep pass) {
    pass.moveTile(Numbers.of(keys), Numbers.of(movedKeys));
  }

  @Kernel(block = Onesweep.THREADS, boundsChecks = false)
  static void moveLongs(LongArray keys, LongArray movedKeys, Onesweep pass) {
    pass.moveTile(Numbers.of(keys), Numbers.of(movedKeys));
  }

  @Kernel(block = Onesweep.THREADS, boundsChecks = false)
  static void moveFloats(FloatArray keys, FloatArray movedKeys, Onesweep pass) {
    pass.moveTile(Numbers.of(keys), Numbers.of(movedKeys));
  }

  @Kernel(block = Onesweep.THREADS, boundsChecks = false)
  static void moveDoubles(DoubleArray keys, DoubleArray movedKeys, Onesweep pass) {
    pass.moveTile(Numbers.of(keys), Numbers.of(movedKeys));
  }

  private static <T> void countDigits(Numbers<T> keys, IntArray counts) {
    NumberType<T> type = keys.type();
    int places = type.bits() / Byte.SIZE;
    new SharedCounts(sharedInts(places * DIGITS), counts)
        .count(
            keys,
            (bins, key) -> {
              for (int place = 0; place < places; place++) {
                bins.increment(place * DIGITS + Onesweep.digit(type.order(key), place));
              }
            });
  }
}
