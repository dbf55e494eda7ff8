package dev.jptx.simulator.async;

import dev.jptx.simulator.steps.RegisterFile;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A block's products in flight, and the registers that they use. A {@code mov} of a result that has
 * not come yet only adds a place for it to go: compilers emit such moves, and ptxas removes them.
 */
final class Products {
  /** One warp's part of a register row. */
  static final class Register {
    final int row;
    final int warp;

    /** The last product whose {@code index}th accumulator it holds or will hold, in these lanes. */
    @Nullable Product result;

    int index;
    int lanes;

    /** The last product that took it as a part of A. */
    @Nullable Product reader;

    /** How many fences its warpgroup had run when an instruction last computed it; or -1. */
    long writtenAt = -1;

    int writer;

    Register(int row, int warp) {
      this.row = row;
      this.warp = warp;
    }

    /** The product whose result has not been waited for, if there is one. */
    @Nullable Product pending() {
      return result == null || result.awaited ? null : result;
    }

    void expect(Product product, int accumulator, int members) {
      result = product;
      index = accumulator;
      lanes = members;
      if (!product.computed) product.holders.add(this);
    }
  }

  /** The state of one warpgroup. */
  static final class Warpgroup {
    final Queue<Product> inFlight = new ArrayDeque<>();
    long committed;
    long fences;

    /** Computes all that is in flight, ahead of its wait. */
    void computeAll(RegisterFile registers) {
      for (Product product : inFlight) product.compute(registers);
    }
  }

  private final Register[] @Nullable [] byRow;
  private final Warpgroup[] warpgroups;
  private final int warps;

  Products(int rows, int warps) {
    this.warps = warps;
    byRow = new Register[rows][];
    warpgroups = new Warpgroup[warps / WholeWarpgroup.WARPS + 1];
    Arrays.setAll(warpgroups, unused -> new Warpgroup());
  }

  Warpgroup warpgroupOf(int lane) {
    return warpgroups[lane / WholeWarpgroup.THREADS];
  }

  Register register(int row, int warp) {
    Register[] parts = byRow[row];
    if (parts == null) {
      parts = new Register[warps];
      for (int i = 0; i < warps; i++) parts[i] = new Register(row, i);
      byRow[row] = parts;
    }
    return parts[warp];
  }
}
