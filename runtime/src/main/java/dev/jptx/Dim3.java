package dev.jptx;

import java.io.Serializable;

/** A position or a size in three dimensions. */
public record Dim3(int x, int y, int z) implements Serializable {
  @Override
  public String toString() {
    return "(" + x + ", " + y + ", " + z + ")";
  }
}
