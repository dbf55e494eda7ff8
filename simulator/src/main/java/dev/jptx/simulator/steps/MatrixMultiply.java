package dev.jptx.simulator.steps;

import dev.jptx.simulator.numeric.Floats;
import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.numeric.Rounding;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * {@code mma.m16n8k16} on 16-bit values, and {@code mma.m16n8k32} on bytes. PTX leaves the order
 * and rounding of a floating-point sum open; here it is taken in f64 and rounded once. A sum of
 * integers is exact in f64.
 */
public final class MatrixMultiply extends Step {
  private static final int M = 16;
  private static final int N = 8;

  /** The rows of the register file that hold a matrix, with as many elements in each as fit. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Fragment(PtxType type, int[] registers) {
    int perRegister() {
      return 32 / type.bits;
    }

    double element(long register, int part) {
      long bits = register >>> (part * type.bits) & type.mask;
      return type.isFloat() ? Floats.widen(type, bits) : (double) type.extend(bits);
    }
  }

  private final Fragment a;
  private final Fragment b;
  private final Fragment c;
  private final int[] d;
  private final boolean saturates;
  private final int depth;

  public MatrixMultiply(Fragment a, Fragment b, Fragment c, int[] d, boolean saturates) {
    super(Stream.of(a, b, c).flatMapToInt(matrix -> Arrays.stream(matrix.registers)).toArray());
    this.a = a;
    this.b = b;
    this.c = c;
    this.d = d;
    this.saturates = saturates;
    this.depth = 8 * a.perRegister();
  }

  @Override
  public void run(StepContext context, Lanes lanes) {
    WholeWarp.require(lanes);
    double[] rows = new double[M * depth];
    double[] columns = new double[N * depth];
    for (int base = lanes.first(); base >= 0; base = lanes.after(base + Lanes.WARP - 1)) {
      int unsetRows = gather(context.registers, base, a, rows);
      int unsetColumns = gather(context.registers, base, b, columns);
      for (int lane = base; lane < base + Lanes.WARP; lane++)
        accumulate(context.registers, lane, rows, columns, unsetRows, unsetColumns);
    }
  }

  /** Collects the rows of A or the columns of B, and gives a bit for each that is partly unset. */
  private int gather(RegisterFile registers, int base, Fragment matrix, double[] lines) {
    int[] fragment = matrix.registers;
    int each = matrix.perRegister();
    int bands = fragment.length / 2;
    int unset = 0;
    for (int i = 0; i < fragment.length; i++) {
      long[] packed = registers.row(fragment[i]);
      for (int lane = 0; lane < Lanes.WARP; lane++) {
        int line = lane / 4 + 8 * (i % bands);
        int at = line * depth + (lane % 4 + 4 * (i / bands)) * each;
        for (int part = 0; part < each; part++)
          lines[at + part] = matrix.element(packed[base + lane], part);
        if (!registers.isSet(fragment[i], base + lane)) unset |= 1 << line;
      }
    }
    return unset;
  }

  private void accumulate(
      RegisterFile registers,
      int lane,
      double[] rows,
      double[] columns,
      int unsetRows,
      int unsetColumns) {
    int perRegister = c.perRegister();
    for (int register = 0; register < d.length; register++) {
      long result = 0;
      boolean set = registers.isSet(c.registers[register], lane);
      for (int part = 0; part < perRegister; part++) {
        int element = register * perRegister + part;
        int row = lane % Lanes.WARP / 4 + 8 * (element / 2);
        int column = lane % 4 * 2 + element % 2;
        double sum = c.element(registers.row(c.registers[register])[lane], part);
        for (int k = 0; k < depth; k++) sum += rows[row * depth + k] * columns[column * depth + k];
        result |= bitsOf(sum) << (part * c.type.bits);
        set &= ((unsetRows >>> row | unsetColumns >>> column) & 1) == 0;
      }
      registers.put(d[register], lane, result, set);
    }
  }

  private long bitsOf(double sum) {
    return switch (c.type) {
      case S32 -> (saturates ? (int) sum : (long) sum) & c.type.mask;
      case F32 -> Floats.result((float) sum);
      default -> Floats.narrow(c.type, sum, Rounding.NEAREST);
    };
  }
}
