package dev.jptx.conformance.random;

import java.util.List;
import java.util.function.IntUnaryOperator;

/** The types and helpers that every program can use. */
public final class Library {
  @SuppressWarnings("MutablePublicArray") // Programs are in another package, and only read it.
  public static final int[] TABLE = {3, -1, 4, 1, -5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 1 << 31, 0};

  @SuppressWarnings("MutablePublicArray")
  public static final int[][] NESTED = {{7, -2}, TABLE, {0, 1 << 30, 5}, TABLE};

  @SuppressWarnings("MutablePublicArray")
  public static final Point[] CORNERS = {
    new Point(0, 0), new Point(9, 0), new Point(-9, 4), new Point(1, 4)
  };

  public static final List<Integer> PRIMES = List.of(2, 3, 5, 1009);

  private Library() {}

  public record Pair(float x, float y) {
    public Pair plus(Pair other) {
      return new Pair(x + other.x, y + other.y);
    }
  }

  public record Triple(float x, float y, float z) {
    public Triple cross(Triple v) {
      return new Triple(y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x);
    }
  }

  public record Quad(int a, int b, int c, int d) {
    public Quad turned() {
      return new Quad(d, a, b, c);
    }
  }

  public record Mixed(byte b, double d, char c, boolean z, short s) {}

  public record Point(int x, int y) {}

  public record Tagged(Point point, Cell cell) {}

  public static class Cell {
    public int value;
    public Cell link;

    public Cell(int value) {
      this.value = value;
    }

    public void advance(int by) {
      value += by;
    }
  }

  public static final class Twisted extends Cell {
    public Twisted(int value) {
      super(value);
    }

    @Override
    public void advance(int by) {
      value = (value * 3) ^ by;
    }
  }

  public interface Shape {
    int area(int scale);

    static Shape of(int side) {
      return side < 0 ? scale -> scale - side : scale -> scale * side * side;
    }
  }

  public enum Mode {
    HALVE,
    NEGATE;

    public int apply(int value) {
      return switch (this) {
        case HALVE -> value / 2;
        case NEGATE -> -value;
      };
    }
  }

  public static int twice(IntUnaryOperator function, int value) {
    return function.andThen(function).applyAsInt(value);
  }

  public static long mix(long digest, long value) {
    return digest * 1_000_003 + value;
  }

  public static long mix(long digest, double value) {
    return mix(digest, Double.doubleToLongBits(value));
  }

  public static long mix(long digest, boolean value) {
    return mix(digest, value ? 1L : 0L);
  }
}
