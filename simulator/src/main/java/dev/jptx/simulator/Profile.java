package dev.jptx.simulator;

import java.util.List;

/**
 * What a launch executed. These are counts of PTX instructions, not times.
 *
 * @param lines the source lines that ran, by file and then by number; none if no profile was asked
 *     for
 */
public record Profile(List<Line> lines) {
  /** Keeps a copy of the lines. */
  public Profile {
    lines = List.copyOf(lines);
  }

  /** The counts of the line that {@code .loc} names; without one, of line 0 of the file "". */
  public record Line(String sourceFile, int sourceLine, Counts counts) {}

  /**
   * Events, counted by warps of 32 threads.
   *
   * @param warpInstructions instructions, once for each warp that reaches them
   * @param threadInstructions instructions, once for each thread that reaches them
   * @param globalLoads warp instructions that read global memory, asynchronous copies among them
   * @param globalStores warp instructions that write global memory, atomics among them
   * @param sectors the distinct 32-byte sectors that each of those touches, summed
   * @param bankConflicts the extra passes that shared-memory instructions need
   * @param divergentBranches branches at which the threads of a warp part
   * @param wastedSectors the sectors beyond those that the same bytes could touch if they lay side
   *     by side
   * @param atomics atomic updates, once for each thread
   * @param atomicConflicts those that go to the same address as another of the same step: in a warp
   *     for shared memory, and in a block for global memory
   */
  public record Counts(
      long warpInstructions,
      long threadInstructions,
      long globalLoads,
      long globalStores,
      long sectors,
      long bankConflicts,
      long divergentBranches,
      long wastedSectors,
      long atomics,
      long atomicConflicts) {
    /** No events. */
    public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

    /** Adds the counts one by one. */
    public Counts plus(Counts other) {
      return new Counts(
          warpInstructions + other.warpInstructions,
          threadInstructions + other.threadInstructions,
          globalLoads + other.globalLoads,
          globalStores + other.globalStores,
          sectors + other.sectors,
          bankConflicts + other.bankConflicts,
          divergentBranches + other.divergentBranches,
          wastedSectors + other.wastedSectors,
          atomics + other.atomics,
          atomicConflicts + other.atomicConflicts);
    }
  }

  /** The counts of the whole launch. */
  public Counts total() {
    Counts total = Counts.NONE;
    for (Line line : lines) total = total.plus(line.counts);
    return total;
  }
}
