package dev.jptx.simulator.async;

import dev.jptx.simulator.numeric.Floats;
import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.numeric.Rounding;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.steps.RegisterFile;

/**
 * A warpgroup's sums while products are in flight. PTX leaves the order and rounding of a sum open;
 * here each instruction's is taken in f64 and rounded once.
 */
final class Accumulators {
  private final ProductShape shape;
  private final double[][] sums;

  /** By register and warp, the lanes whose value is unset. */
  private final int[][] unset;

  /** Zeros. */
  Accumulators(ProductShape shape) {
    this.shape = shape;
    sums = new double[ProductShape.M][shape.n()];
    unset = new int[shape.registers()][WholeWarpgroup.WARPS];
  }

  /** Takes the values of the warpgroup that starts at lane {@code first}. */
  void gather(RegisterFile registers, int[] rows, int first) {
    PtxType type = shape.sum();
    int perRegister = Integer.SIZE / type.bits;
    for (int register = 0; register < rows.length; register++) {
      long[] values = registers.row(rows[register]);
      for (int thread = 0; thread < WholeWarpgroup.THREADS; thread++) {
        if (!registers.isSet(rows[register], first + thread))
          unset[register][thread / Lanes.WARP] |= 1 << thread;
        for (int part = 0; part < perRegister; part++) {
          int element = register * perRegister + part;
          long bits = values[first + thread] >>> (part * type.bits) & type.mask;
          sums[rowOf(thread, element)][columnOf(thread, element)] =
              type.isFloat() ? Floats.widen(type, bits) : (int) bits;
        }
      }
    }
  }

  /** Writes some lanes of a warp's {@code register}th accumulator to a row. */
  void scatter(RegisterFile registers, int register, int row, int warp, int lanes) {
    PtxType type = shape.sum();
    int perRegister = Integer.SIZE / type.bits;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = warp * Lanes.WARP + Integer.numberOfTrailingZeros(rest);
      int thread = lane % WholeWarpgroup.THREADS;
      long bits = 0;
      for (int part = 0; part < perRegister; part++) {
        int element = register * perRegister + part;
        bits |=
            bitsOf(sums[rowOf(thread, element)][columnOf(thread, element)]) << (part * type.bits);
      }
      registers.put(row, lane, bits, (unset[register][thread / Lanes.WARP] >>> lane & 1) == 0);
    }
  }

  private static int rowOf(int thread, int element) {
    return thread / Lanes.WARP * 16 + thread % Lanes.WARP / 4 + element / 2 % 2 * 8;
  }

  private static int columnOf(int thread, int element) {
    return element / 4 * 8 + thread % 4 * 2 + element % 2;
  }

  private long bitsOf(double sum) {
    return switch (shape.sum()) {
      case F32 -> Floats.result((float) sum);
      case S32 -> Integer.toUnsignedLong((int) sum);
      default -> Floats.narrow(shape.sum(), sum, Rounding.NEAREST);
    };
  }

  /** Both factors are indexed by K first. */
  void addProduct(double[][] a, double[][] b, boolean saturates) {
    for (int row = 0; row < sums.length; row++) {
      for (int k = 0; k < b.length; k += 2)
        addMultiples(sums[row], a[k][row], b[k], a[k + 1][row], b[k + 1]);
      round(sums[row], saturates);
    }
  }

  private static void addMultiples(double[] sums, double x, double[] xs, double y, double[] ys) {
    for (int i = 0; i < sums.length; i++) sums[i] = sums[i] + x * xs[i] + y * ys[i];
  }

  private void round(double[] row, boolean saturates) {
    if (shape.sum() == PtxType.F32) {
      for (int i = 0; i < row.length; i++) row[i] = (float) row[i];
    } else if (shape.sum() == PtxType.S32) {
      for (int i = 0; i < row.length; i++) row[i] = saturates ? (int) row[i] : (int) (long) row[i];
    } else {
      for (int i = 0; i < row.length; i++) row[i] = Floats.widen(shape.sum(), bitsOf(row[i]));
    }
  }
}
