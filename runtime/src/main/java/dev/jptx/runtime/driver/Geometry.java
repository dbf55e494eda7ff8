package dev.jptx.runtime.driver;

/** The blocks of a launch. Mutable, so that working them out allocates nothing. */
public class Geometry implements Cloneable {
  public int gridX;
  public int gridY;
  public int gridZ;
  public int blockX;
  public int blockY;
  public int blockZ;

  /** The dynamic shared memory of each block. */
  public int sharedBytes;

  public final Geometry copy() {
    try {
      return (Geometry) clone();
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }

  public final int threadsPerBlock() {
    return blockX * blockY * blockZ;
  }
}
