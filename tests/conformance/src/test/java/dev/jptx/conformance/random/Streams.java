package dev.jptx.conformance.random;

import dev.jptx.Range2d;
import dev.jptx.Range3d;
import java.util.function.IntFunction;

/** Stands in for a device, with {@link Elements} at the positions that lie in a window. */
public record Streams(int lowest, int beyond) {
  static final Streams WHOLE = new Streams(0, Integer.MAX_VALUE);

  public Elements<Integer> range(int from, int to) {
    return indices((long) to - from, position -> from + position, 0);
  }

  public Elements<Long> range(long from, long to) {
    return indices(to - from, position -> from + position, 0L);
  }

  public Plane range2d(int rows, int columns) {
    return new Plane(positions(1, rows, columns), columns);
  }

  public Volume range3d(int layers, int rows, int columns) {
    return new Volume(positions(layers, rows, columns), rows, columns);
  }

  private Elements<Integer> positions(int layers, int rows, int columns) {
    return range(0, Math.max(0, layers) * Math.max(0, rows) * Math.max(0, columns));
  }

  private <T> Elements<T> indices(long size, IntFunction<T> index, T zero) {
    return new Elements<>(
        lowest, (int) Math.max(lowest, Math.min(size, beyond)), index, zero, false);
  }

  /** Stands in for a {@link Range2d}. */
  public record Plane(Elements<Integer> positions, int columns) {
    public Elements<Integer> mapToInt(Range2d.ToInt mapper) {
      return positions.mapToInt(at -> mapper.applyAsInt(at / columns, at % columns));
    }

    public Elements<Long> mapToLong(Range2d.ToLong mapper) {
      return positions.mapToLong(at -> mapper.applyAsLong(at / columns, at % columns));
    }

    public Elements<Float> mapToFloat(Range2d.ToFloat mapper) {
      return positions.mapToFloat(at -> mapper.applyAsFloat(at / columns, at % columns));
    }

    public Elements<Double> mapToDouble(Range2d.ToDouble mapper) {
      return positions.mapToDouble(at -> mapper.applyAsDouble(at / columns, at % columns));
    }

    public void forEach(Range2d.Action action) {
      positions.forEach(at -> action.accept(at / columns, at % columns));
    }
  }

  /** Stands in for a {@link Range3d}. */
  public record Volume(Elements<Integer> positions, int rows, int columns) {
    public Elements<Integer> mapToInt(Range3d.ToInt mapper) {
      return positions.mapToInt(at -> mapper.applyAsInt(layer(at), row(at), at % columns));
    }

    public Elements<Long> mapToLong(Range3d.ToLong mapper) {
      return positions.mapToLong(at -> mapper.applyAsLong(layer(at), row(at), at % columns));
    }

    public Elements<Float> mapToFloat(Range3d.ToFloat mapper) {
      return positions.mapToFloat(at -> mapper.applyAsFloat(layer(at), row(at), at % columns));
    }

    public Elements<Double> mapToDouble(Range3d.ToDouble mapper) {
      return positions.mapToDouble(at -> mapper.applyAsDouble(layer(at), row(at), at % columns));
    }

    public void forEach(Range3d.Action action) {
      positions.forEach(at -> action.accept(layer(at), row(at), at % columns));
    }

    private int layer(int position) {
      return position / columns / rows;
    }

    private int row(int position) {
      return position / columns % rows;
    }
  }
}
