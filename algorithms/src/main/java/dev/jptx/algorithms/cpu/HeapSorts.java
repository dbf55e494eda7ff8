package dev.jptx.algorithms.cpu;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Sorts and selections. */
final class HeapSorts {
  private static final int DIGITS = 1 << Byte.SIZE;

  /** So many pairs are sorted by insertion. A selection sorts its candidates no sooner. */
  private static final int FEW = 32;

  private HeapSorts() {}

  static void sort(HeapNumbers keys) {
    int from = keys.offset;
    int to = from + keys.length;
    if (keys.array instanceof int[] ints) {
      Arrays.parallelSort(ints, from, to);
    } else if (keys.array instanceof long[] longs) {
      Arrays.parallelSort(longs, from, to);
    } else {
      // The JDK's sort shuffles the NaNs, and the kernels keep their order.
      long[] nans =
          IntStream.range(0, keys.length)
              .filter(i -> Double.isNaN(keys.real(i)))
              .mapToLong(keys::bits)
              .toArray();
      if (keys.array instanceof float[] floats) {
        Arrays.parallelSort(floats, from, to);
      } else {
        Arrays.parallelSort((double[]) keys.array, from, to);
      }
      for (int i = 0; i < nans.length; i++) {
        keys.setBits(keys.length - nans.length + i, nans[i]);
      }
    }
  }

  static void sortByKey(HeapNumbers keys, HeapNumbers values) {
    Pairs pairs = new Pairs(keys.length);
    Chunks chunks = Chunks.of(keys.length);
    chunks.forEach(
        (chunk, from, to) -> {
          for (int i = from; i < to; i++) {
            pairs.keys[i] = keys.order(i);
            pairs.indices[i] = i;
          }
        });
    pairs.sort(keys.length);
    permute(keys, pairs, chunks);
    permute(values, pairs, chunks);
  }

  /** Uses the pairs' keys as its buffer. */
  private static void permute(HeapNumbers numbers, Pairs sorted, Chunks chunks) {
    chunks.forEach(
        (chunk, from, to) -> {
          for (int i = from; i < to; i++) {
            sorted.keys[i] = numbers.bits(sorted.indices[i]);
          }
        });
    chunks.forEach(
        (chunk, from, to) -> {
          for (int i = from; i < to; i++) {
            numbers.setBits(i, sorted.keys[i]);
          }
        });
  }

  static void topK(HeapNumbers scores, HeapNumbers indices) {
    int k = indices.length;
    if (k == 0) {
      return;
    }
    Chunks chunks = Chunks.of(scores.length, k);
    Pairs best = new Pairs(chunks.count() * k);
    chunks.forEach(
        (chunk, from, to) -> {
          Pairs own = select(scores, from, to, k);
          System.arraycopy(own.keys, 0, best.keys, chunk * k, k);
          System.arraycopy(own.indices, 0, best.indices, chunk * k, k);
        });
    best.sort(best.keys.length);
    System.arraycopy(best.indices, 0, indices.array, indices.offset, k);
  }

  /** Pairs that start with the best k of a range that has at least as many. */
  private static Pairs select(HeapNumbers scores, int from, int to, int k) {
    Pairs candidates = new Pairs((int) Math.min(to - from, Math.max(FEW, 2L * k)));
    int count = 0;
    int worst = -1; // The index of the k-th score at the last sort.
    for (int i = from; i < to; ) {
      if (count == candidates.keys.length) {
        candidates.sort(count);
        count = k;
        worst = candidates.indices[k - 1];
      }
      candidates.keys[count] = ~scores.order(i);
      candidates.indices[count++] = i;
      i = worst < 0 ? i + 1 : scores.nextGreater(worst, i + 1, to);
    }
    candidates.sort(count);
    return candidates;
  }

  /** Keys, each with the index that it came from. */
  private static final class Pairs {
    long[] keys;
    int[] indices;

    Pairs(int length) {
      keys = new long[length];
      indices = new int[length];
    }

    /** A stable radix sort of the first so many, by the bytes in which their keys differ. */
    void sort(int count) {
      if (count <= FEW) {
        insert(count);
        return;
      }
      long least = Long.MAX_VALUE;
      long most = Long.MIN_VALUE;
      for (int i = 0; i < count; i++) {
        least = Math.min(least, keys[i]);
        most = Math.max(most, keys[i]);
      }
      Pairs spare = new Pairs(keys.length);
      int width = Long.SIZE - Long.numberOfLeadingZeros(most - least);
      for (int shift = 0; shift < width; shift += Byte.SIZE) {
        distribute(Chunks.of(count), least, shift, spare);
        swap(spare);
      }
    }

    private void insert(int count) {
      for (int i = 1; i < count; i++) {
        long key = keys[i];
        int index = indices[i];
        int at = i;
        for (; at > 0 && keys[at - 1] > key; at--) {
          keys[at] = keys[at - 1];
          indices[at] = indices[at - 1];
        }
        keys[at] = key;
        indices[at] = index;
      }
    }

    private void distribute(Chunks chunks, long least, int shift, Pairs target) {
      int[][] starts = new int[chunks.count()][DIGITS];
      chunks.forEach(
          (chunk, from, to) -> {
            for (int i = from; i < to; i++) {
              starts[chunk][(int) ((keys[i] - least) >>> shift) & (DIGITS - 1)]++;
            }
          });
      int start = 0;
      for (int digit = 0; digit < DIGITS; digit++) {
        for (int[] own : starts) {
          int count = own[digit];
          own[digit] = start;
          start += count;
        }
      }
      chunks.forEach(
          (chunk, from, to) -> {
            for (int i = from; i < to; i++) {
              int at = starts[chunk][(int) ((keys[i] - least) >>> shift) & (DIGITS - 1)]++;
              target.keys[at] = keys[i];
              target.indices[at] = indices[i];
            }
          });
    }

    private void swap(Pairs other) {
      long[] ownKeys = keys;
      int[] ownIndices = indices;
      keys = other.keys;
      indices = other.indices;
      other.keys = ownKeys;
      other.indices = ownIndices;
    }
  }
}
