package dev.jptx.simulator.steps;

import dev.jptx.simulator.syntax.Literal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An immutable set of the threads that a worker runs. */
public final class Lanes {
  public static final int WARP = Literal.WARP_SZ;

  private final long[] words;
  private final int count;
  private int @Nullable [] runs;

  /** Takes over the array, which has a bit for each lane. */
  public Lanes(long[] words) {
    this.words = words;
    int ones = 0;
    for (long word : words) ones += Long.bitCount(word);
    count = ones;
  }

  /** The first {@code count} of {@code capacity} lanes. */
  public static Lanes firstOf(int count, int capacity) {
    long[] words = new long[wordsFor(capacity)];
    Arrays.fill(words, 0, count / 64, -1);
    if (count % 64 != 0) words[count / 64] = (1L << count) - 1;
    return new Lanes(words);
  }

  static int wordsFor(int lanes) {
    return (lanes + 63) / 64;
  }

  public int count() {
    return count;
  }

  public boolean isEmpty() {
    return count == 0;
  }

  public boolean has(int lane) {
    return (words[lane >> 6] >>> lane & 1) != 0;
  }

  public int wordCount() {
    return words.length;
  }

  public long word(int index) {
    return words[index];
  }

  public int warpCount() {
    return 2 * words.length;
  }

  /** A bit for each lane of a warp. */
  public int warp(int index) {
    return (int) (words[index / 2] >>> (WARP * index));
  }

  /** Adds lanes of a warp to the words of a set that is being made. */
  static void addWarp(long[] words, int index, int lanes) {
    words[index / 2] |= Integer.toUnsignedLong(lanes) << (WARP * index);
  }

  public int first() {
    return after(-1);
  }

  /** The next lane of the set, or -1. */
  public int after(int lane) {
    int from = lane + 1;
    for (int index = from >> 6; index < words.length; index++, from = 0) {
      long word = words[index] & (-1L << from);
      if (word != 0) return index * 64 + Long.numberOfTrailingZeros(word);
    }
    return -1;
  }

  /** The start and the end of each stretch of neighbouring lanes. */
  public int[] runs() {
    if (runs == null) runs = findRuns();
    return runs;
  }

  private int[] findRuns() {
    int length = 0;
    for (int index = 0; index <= words.length; index++) length += Long.bitCount(edges(index));
    int[] found = new int[length];
    for (int index = 0, next = 0; next < length; index++) {
      for (long edges = edges(index); edges != 0; edges &= edges - 1)
        found[next++] = index * 64 + Long.numberOfTrailingZeros(edges);
    }
    return found;
  }

  /** The lanes of a word that differ from the lane before. */
  private long edges(int index) {
    long word = index < words.length ? words[index] : 0;
    return word ^ ((word << 1) | (index > 0 ? words[index - 1] >>> 63 : 0));
  }

  void copy(long[] from, long[] to) {
    for (int index = 0; index < words.length; index++) {
      for (long word = words[index]; word != 0; word &= word - 1) {
        int lane = index * 64 + Long.numberOfTrailingZeros(word);
        to[lane] = from[lane];
      }
    }
  }

  public Lanes plus(Lanes other) {
    if (isEmpty()) return other;
    long[] union = words.clone();
    for (int index = 0; index < union.length; index++) union[index] |= other.words[index];
    return new Lanes(union);
  }

  public Lanes minus(Lanes other) {
    long[] rest = words.clone();
    for (int index = 0; index < rest.length; index++) rest[index] &= ~other.words[index];
    return subset(rest);
  }

  /** Those among the {@code length} lanes from {@code first} on. */
  public Lanes within(int first, int length) {
    long[] part = new long[words.length];
    int end = Math.min(first + length, words.length * 64);
    for (int lane = first; lane < end; lane = (lane | 63) + 1)
      part[lane >> 6] = words[lane >> 6] & (-1L >>> -Math.min(end - lane, 64)) << lane;
    return subset(part);
  }

  /** The subset with these words: this very set, with the runs it has found, if they are all. */
  public Lanes subset(long[] subset) {
    return Arrays.equals(subset, words) ? this : new Lanes(subset);
  }
}
