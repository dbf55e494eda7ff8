package dev.jptx.simulator;

/** The extent of a grid or a block, or a position in one. */
public record Dim3(int x, int y, int z) {
  /** A one-dimensional extent. */
  public static Dim3 of(int x) {
    return new Dim3(x, 1, 1);
  }

  long volume() {
    return (long) x * y * z;
  }

  /** Whether each extent is from 1 to its limit. */
  boolean isWithin(int maxX, int maxY, int maxZ) {
    return x >= 1 && y >= 1 && z >= 1 && x <= maxX && y <= maxY && z <= maxZ;
  }

  /** The position of the {@code index}th element of this extent, with x varying fastest. */
  Dim3 position(long index) {
    return new Dim3((int) (index % x), (int) (index / x % y), (int) (index / x / y));
  }

  @Override
  public String toString() {
    return "(" + x + ", " + y + ", " + z + ")";
  }
}
