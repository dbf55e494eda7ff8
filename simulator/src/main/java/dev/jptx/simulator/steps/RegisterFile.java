package dev.jptx.simulator.steps;

import dev.jptx.simulator.SimulationException.Kind;
import java.util.Arrays;

/**
 * A worker's register file: for each row, a value for each lane and a bit that says it is unset.
 */
public final class RegisterFile {
  /** The row that is never set. */
  public static final int UNSET = 0;

  public final long[] scratch;
  private final long[][] rows;
  private final int words;
  private final long[] unset;
  private final long[] unsetAtStart;

  public RegisterFile(int rowCount, int lanes) {
    scratch = new long[lanes];
    rows = new long[rowCount][lanes];
    words = Lanes.wordsFor(lanes);
    unset = new long[rows.length * words];
    unsetAtStart = new long[unset.length];
    Arrays.fill(unsetAtStart, -1);
  }

  /** A row that is set whenever threads start, for the caller to fill. */
  public long[] preset(int row) {
    Arrays.fill(unsetAtStart, row * words, (row + 1) * words, 0);
    return rows[row];
  }

  /** Unsets every row but the presets, for new threads. */
  public void reset() {
    System.arraycopy(unsetAtStart, 0, unset, 0, unset.length);
  }

  public long[] row(int row) {
    return rows[row];
  }

  public long unset(int row, int word) {
    return unset[row * words + word];
  }

  public boolean isSet(int row, int lane) {
    return ((unset(row, lane >> 6) >>> lane) & 1) == 0;
  }

  /** Of a word's {@code written} lanes, makes those in {@code lanes} unset and the others set. */
  public void markUnset(int row, int word, long written, long lanes) {
    int index = row * words + word;
    unset[index] = (unset[index] & ~written) | lanes;
  }

  void markSet(int row, Lanes lanes) {
    for (int word = 0; word < words; word++) markUnset(row, word, lanes.word(word), 0);
  }

  public void put(int row, int lane, long value, boolean set) {
    rows[row][lane] = value;
    markUnset(row, lane >> 6, 1L << lane, set ? 0 : 1L << lane);
  }

  /** Gives the lanes one value. */
  public void fill(int row, Lanes lanes, long value) {
    markSet(row, lanes);
    int[] runs = lanes.runs();
    for (int r = 0; r < runs.length; r += 2) Arrays.fill(rows[row], runs[r], runs[r + 1], value);
  }

  /** Those of the lanes that hold a value. */
  public Lanes holding(int row, long value, Lanes lanes) {
    long[] same = new long[words];
    for (int word = 0; word < words; word++) {
      if (lanes.word(word) != 0) same[word] = lanes.word(word) & equalTo(row, word, value);
    }
    return lanes.subset(same);
  }

  /** The values of a row that is about to decide a result, and so must be set. */
  public long[] require(int row, Lanes lanes, String role) {
    for (int word = 0; word < words; word++) requireInWord(row, word, lanes.word(word), role);
    return rows[row];
  }

  /** Requires the lanes from {@code from} up to {@code to} to be set. */
  void require(int row, int from, int to, String role) {
    for (int lane = from; lane < to; lane = (lane | 63) + 1) {
      requireInWord(row, lane >> 6, (-1L >>> -Math.min(to - lane, 64)) << lane, role);
    }
  }

  private void requireInWord(int row, int word, long lanes, String role) {
    long missing = unset(row, word) & lanes;
    if (missing != 0) {
      throw new LaneFault(
          Kind.UNSET_VALUE,
          word * 64 + Long.numberOfTrailingZeros(missing),
          role
              + " is unset: it comes from a register or local variable that nothing wrote, or"
              + " from a result that PTX leaves unspecified, such as a division by zero");
    }
  }

  /** The lanes of a word in which a predicate is true. */
  public long truths(int row, int word) {
    long[] values = rows[row];
    int start = word * 64;
    long lanes = 0;
    for (int lane = Math.min(start + 64, values.length) - 1; lane >= start; lane--)
      lanes = 2 * lanes + (values[lane] & 1);
    return lanes;
  }

  public long equalTo(int row, int word, long value) {
    long[] values = rows[row];
    long lanes = 0;
    for (int lane = word * 64; lane < Math.min(word * 64 + 64, values.length); lane++) {
      if (values[lane] == value) lanes |= 1L << lane;
    }
    return lanes;
  }
}
