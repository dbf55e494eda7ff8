package dev.jptx.examples.hopper;

import dev.jptx.Device;
import dev.jptx.hopper.TensorMap;
import java.util.Random;

/** Layers of matrices on the host, with the padded rows that a {@link TensorMap} has. */
final class Matrix {
  final int layers;
  final int rows;
  final int columns;
  private final float[] values;

  private Matrix(int layers, int rows, int columns, float[] values) {
    this.layers = layers;
    this.rows = rows;
    this.columns = columns;
    this.values = values;
  }

  static Matrix zeros(int layers, int rows, int columns) {
    long length = (long) layers * rows * TensorMap.strideOf(columns);
    return new Matrix(layers, rows, columns, new float[Math.toIntExact(length)]);
  }

  /** From -1 to 1, and exact in both formats. The padding too, which no kernel may read. */
  static Matrix random(int layers, int rows, int columns, Random random) {
    Matrix matrix = zeros(layers, rows, columns);
    for (int i = 0; i < matrix.values.length; i++) {
      matrix.values[i] = (random.nextInt(129) - 64) / 64f;
    }
    return matrix;
  }

  static Matrix of(TensorMap<?> tensor) {
    return new Matrix(tensor.layers(), tensor.rows(), tensor.columns(), tensor.array().toArray());
  }

  Matrix times(float factor) {
    Matrix scaled = zeros(layers, rows, columns);
    for (int i = 0; i < values.length; i++) {
      scaled.values[i] = factor * values[i];
    }
    return scaled;
  }

  float get(int layer, int row, int column) {
    return values[(int) (((long) layer * rows + row) * TensorMap.strideOf(columns) + column)];
  }

  TensorMap.Halves toHalves(Device device) {
    return TensorMap.of(device.halves(values), layers, rows, columns);
  }

  TensorMap.BFloat16s toBFloat16s(Device device) {
    return TensorMap.of(device.bfloat16s(values), layers, rows, columns);
  }
}
