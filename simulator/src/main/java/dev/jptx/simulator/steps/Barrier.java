package dev.jptx.simulator.steps;

import dev.jptx.simulator.SimulationException.Kind;
import org.jspecify.annotations.Nullable;

/**
 * A barrier of a block.
 *
 * @param threads the row that says how many it waits for, in whole warps; {@link
 *     RegisterFile#UNSET} for all that have not exited
 * @param rows null unless it counts a predicate
 */
public record Barrier(int threads, @Nullable Rows rows) implements Collective {
  /** Whether it has a thread count. */
  public boolean isCounted() {
    return threads != RegisterFile.UNSET;
  }

  @Override
  public Lanes complete(RegisterFile registers, Lanes arrived, Lanes live) {
    Lanes members = members(registers, arrived, live);
    if (rows != null) count(registers, members, rows);
    return members;
  }

  private Lanes members(RegisterFile registers, Lanes arrived, Lanes live) {
    long[] members = new long[arrived.wordCount()];
    if (!isCounted()) return live.minus(arrived).isEmpty() ? arrived : new Lanes(members);
    long wanted = registers.require(threads, arrived, "the thread count")[arrived.first()];
    if (wanted == 0 || wanted % Lanes.WARP != 0) {
      throw new LaneFault(
          Kind.BAD_OPERAND,
          arrived.first(),
          "a barrier's thread count must be a positive multiple of 32, not " + wanted);
    }
    int counted = 0;
    for (int warp = 0; warp < arrived.warpCount(); warp++) {
      if (arrived.warp(warp) != 0 && (live.warp(warp) & ~arrived.warp(warp)) == 0) {
        Lanes.addWarp(members, warp, arrived.warp(warp));
        counted += Lanes.WARP;
        if (counted == wanted) return new Lanes(members);
      }
    }
    return new Lanes(new long[members.length]);
  }

  private static void count(RegisterFile registers, Lanes members, Rows rows) {
    long count = 0;
    boolean set = true;
    for (int lane = members.first(); lane >= 0; lane = members.after(lane)) {
      count += registers.row(rows.offered())[lane];
      set &= registers.isSet(rows.offered(), lane);
    }
    for (int lane = members.first(); lane >= 0; lane = members.after(lane)) {
      registers.put(rows.result(), lane, count, set);
      registers.put(rows.members(), lane, members.count(), true);
    }
  }
}
