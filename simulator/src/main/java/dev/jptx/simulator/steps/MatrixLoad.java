package dev.jptx.simulator.steps;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.syntax.Space;

/**
 * {@code ldmatrix}: lane 8j+r reads row r of matrix j, and the elements are distributed over the
 * warp.
 */
public final class MatrixLoad extends Step {
  static final int SIDE = 8;

  private final Load[] halves;
  private final boolean transposed;
  private final int[] matrices;

  /** {@code halves} load the first and the last four elements of a row. */
  public MatrixLoad(Load[] halves, boolean transposed, int[] matrices) {
    super(halves[0].inputs);
    this.halves = halves;
    this.transposed = transposed;
    this.matrices = matrices;
  }

  @Override
  public void run(StepContext context, Lanes lanes) {
    RegisterFile registers = context.registers;
    Lanes readers = addressing(registers, halves[0].target, lanes, matrices.length);
    for (Load half : halves) half.run(context, readers);
    for (int matrix = 0; matrix < matrices.length; matrix++) {
      long[] pairs = registers.row(matrices[matrix]);
      registers.markSet(matrices[matrix], lanes);
      for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
        int firstRow = (lane & -Lanes.WARP) + SIDE * matrix;
        int group = lane % Lanes.WARP / 4;
        int pair = lane % 4 * 2;
        pairs[lane] =
            transposed
                ? element(registers, firstRow + pair, group)
                    | element(registers, firstRow + pair + 1, group) << 16
                : element(registers, firstRow + group, pair)
                    | element(registers, firstRow + group, pair + 1) << 16;
      }
    }
  }

  /** The lanes that give the address of a row, which must be in shared memory. */
  static Lanes addressing(RegisterFile registers, Access.Target target, Lanes lanes, int count) {
    WholeWarp.require(lanes);
    long[] words = new long[lanes.wordCount()];
    for (int warp = 0; warp < lanes.warpCount(); warp++)
      Lanes.addWarp(words, warp, lanes.warp(warp) >>> (Lanes.WARP - SIDE * count));
    Lanes giving = lanes.subset(words);
    if (target.space() != Space.GENERIC) return giving;
    registers.require(target.row(), giving, "the address");
    for (int lane = giving.first(); lane >= 0; lane = giving.after(lane)) {
      if (Space.ofGeneric(target.addressOf(registers, lane)) != Space.SHARED)
        throw new LaneFault(
            Kind.BAD_ADDRESS, lane, "stray address: the rows of a matrix are in shared memory");
    }
    return giving;
  }

  private long element(RegisterFile registers, int reader, int column) {
    return registers.row(halves[column / 4].destination)[reader] >>> (column % 4 * 16) & 0xffff;
  }
}
