package dev.jptx.simulator.steps;

/** {@code stmatrix}: lane 8j+r collects row r of matrix j from the warp, and writes it. */
public final class MatrixStore extends Step {
  private final Store[] halves;
  private final boolean transposed;
  private final int[] matrices;

  /** {@code halves} store the first and the last four elements of a row, from rows of their own. */
  public MatrixStore(Store[] halves, boolean transposed, int[] matrices) {
    super(Access.withAddress(matrices, halves[0].target));
    this.halves = halves;
    this.transposed = transposed;
    this.matrices = matrices;
  }

  @Override
  public void run(StepContext context, Lanes lanes) {
    RegisterFile registers = context.registers;
    Lanes writers = MatrixLoad.addressing(registers, halves[0].target, lanes, matrices.length);
    for (int matrix : matrices) registers.require(matrix, lanes, "the stored value");
    for (int lane = writers.first(); lane >= 0; lane = writers.after(lane)) {
      long[] pairs = registers.row(matrices[lane % Lanes.WARP / MatrixLoad.SIDE]);
      int row = lane % MatrixLoad.SIDE;
      for (int half = 0; half < halves.length; half++) {
        long elements = 0;
        for (int i = 0; i < 4; i++) {
          int column = 4 * half + i;
          int index = transposed ? column * MatrixLoad.SIDE + row : row * MatrixLoad.SIDE + column;
          elements |=
              (pairs[(lane & -Lanes.WARP) + index / 2] >>> (index % 2 * 16) & 0xffff) << (i * 16);
        }
        registers.put(halves[half].source, lane, elements, true);
      }
    }
    for (Store half : halves) half.run(context, writers);
  }
}
