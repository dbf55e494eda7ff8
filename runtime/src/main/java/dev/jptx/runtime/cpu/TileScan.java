package dev.jptx.runtime.cpu;

import dev.jptx.runtime.collective.SinglePassScan;
import dev.jptx.runtime.reflect.Specializer;

/**
 * Scans one tile with the grouping of {@link SinglePassScan}, so that it rounds as a GPU does. The
 * caller sets {@link #IDENTITY} and the elements, and calls {@link #reduce}. Once the earlier tiles
 * are reduced too, it sets {@link #BEFORE} and calls {@link #finish}.
 */
public interface TileScan {
  /** The lanes of a warp. The first slots hold one value for each. */
  int LANES = 32;

  int WARPS = SinglePassScan.THREADS / LANES;

  /** The slot that gets the combination of the tile. It is the last of one for each warp. */
  int TOTAL = LANES + WARPS - 1;

  int IDENTITY = TOTAL + 1;

  /** The slot for the combination of the earlier tiles. */
  int BEFORE = IDENTITY + 1;

  /** The slot of the first element. */
  int ELEMENTS = BEFORE + 3;

  /** How many slots a tile of up to that length needs. */
  static int slots(SinglePassScan<?> kernel, int length) {
    int row = LANES * kernel.runLength();
    return ELEMENTS + (length + row - 1) / row * (row + LANES);
  }

  static TileScan of(SinglePassScan<?> kernel, Combinable slots) {
    int run = kernel.runLength();
    int rows = kernel.tileLength() / (SinglePassScan.THREADS * run);
    return (TileScan) Specializer.create(Code.class, slots.getClass(), run, slots, run, rows);
  }

  void reduce(int length);

  /** Replaces each element with the combination of all up to it, or of all before it. */
  void finish(boolean exclusive);

  /**
   * A lane has a run of 2 or 4 neighbours in each row. After the elements comes a slot for each
   * run, with what precedes that in its warp.
   */
  final class Code implements TileScan {
    private static final int BEFORE_WARP = BEFORE + 1;
    private static final int BEFORE_RUN = BEFORE + 2;

    private final Combinable slots;
    private final int runLength;
    private final int rowsOfWarp;
    private int rows;
    private int prefixes;

    Code(Combinable slots, int runLength, int rowsOfWarp) {
      this.slots = slots;
      this.runLength = runLength;
      this.rowsOfWarp = rowsOfWarp;
    }

    @Override
    public void reduce(int length) {
      int rowLength = LANES * runLength;
      rows = (length + rowLength - 1) / rowLength;
      prefixes = ELEMENTS + rows * rowLength;
      clear(ELEMENTS + length, prefixes);
      clear(LANES, LANES + WARPS);
      for (int row = 0; row < rows; row++) {
        reduceRow(ELEMENTS + row * rowLength, prefixes + row * LANES, LANES + row / rowsOfWarp);
      }
      for (int distance = 1; distance < WARPS; distance *= 2) {
        koggeStoneStep(LANES, WARPS, distance);
      }
    }

    private void clear(int from, int to) {
      for (int slot = from; slot < to; slot++) {
        slots.move(slot, IDENTITY);
      }
    }

    private void reduceRow(int elements, int ofRuns, int ofWarp) {
      if (runLength == 2) {
        for (int lane = 0; lane < LANES; lane++) {
          slots.combine(lane, elements + 2 * lane, elements + 2 * lane + 1);
        }
      } else {
        for (int lane = 0; lane < LANES; lane++) {
          slots.combine(lane, elements + 4 * lane, elements + 4 * lane + 1);
          slots.combine(lane, lane, elements + 4 * lane + 2);
          slots.combine(lane, lane, elements + 4 * lane + 3);
        }
      }
      // With constant bounds, the JIT unrolls each step.
      koggeStoneStep(0, LANES, 1);
      koggeStoneStep(0, LANES, 2);
      koggeStoneStep(0, LANES, 4);
      koggeStoneStep(0, LANES, 8);
      koggeStoneStep(0, LANES, 16);
      slots.move(ofRuns, ofWarp);
      for (int lane = 1; lane < LANES; lane++) {
        slots.combine(ofRuns + lane, ofWarp, lane - 1);
      }
      slots.combine(ofWarp, ofWarp, LANES - 1);
    }

    private void koggeStoneStep(int first, int count, int distance) {
      for (int slot = first + count - 1; slot >= first + distance; slot--) {
        slots.combine(slot, slot - distance, slot);
      }
    }

    @Override
    public void finish(boolean exclusive) {
      slots.move(BEFORE_WARP, BEFORE);
      for (int row = 0; row < rows; row++) {
        if (row > 0 && row % rowsOfWarp == 0) {
          slots.combine(BEFORE_WARP, BEFORE, LANES + row / rowsOfWarp - 1);
        }
        int elements = ELEMENTS + row * LANES * runLength;
        if (runLength == 2) {
          finishPairs(elements, prefixes + row * LANES, exclusive);
        } else {
          finishQuadruples(elements, prefixes + row * LANES, exclusive);
        }
      }
    }

    private void finishPairs(int elements, int ofRuns, boolean exclusive) {
      for (int lane = 0; lane < LANES; lane++) {
        int first = elements + 2 * lane;
        slots.combine(BEFORE_RUN, BEFORE_WARP, ofRuns + lane);
        slots.combine(first, BEFORE_RUN, first);
        if (exclusive) {
          slots.move(first + 1, first);
          slots.move(first, BEFORE_RUN);
        } else {
          slots.combine(first + 1, first, first + 1);
        }
      }
    }

    private void finishQuadruples(int elements, int ofRuns, boolean exclusive) {
      for (int lane = 0; lane < LANES; lane++) {
        int first = elements + 4 * lane;
        slots.combine(BEFORE_RUN, BEFORE_WARP, ofRuns + lane);
        slots.combine(first, BEFORE_RUN, first);
        slots.combine(first + 1, first, first + 1);
        slots.combine(first + 2, first + 1, first + 2);
        if (exclusive) {
          slots.move(first + 3, first + 2);
          slots.move(first + 2, first + 1);
          slots.move(first + 1, first);
          slots.move(first, BEFORE_RUN);
        } else {
          slots.combine(first + 3, first + 2, first + 3);
        }
      }
    }
  }
}
