package dev.jptx.ir;

/**
 * What a kernel asks of the GPU for its blocks.
 *
 * @param cluster how many blocks along x run together; 1 if each runs alone
 * @param registers the most that a thread may have; 0 leaves that to the assembler
 */
public record BlockResources(int cluster, int registers) {
  public static final BlockResources DEFAULT = new BlockResources(1, 0);

  /** The shared memory in which a block may count its threads that have left. */
  public static final int DEPARTURE_BYTES = 33 * Integer.BYTES;

  public boolean hasClusters() {
    return cluster > 1;
  }
}
