package dev.jptx.examples.inference;

import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.FloatArray;
import dev.jptx.HalfArray;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A model's weights: slices and views of one {@link ByteArray}, which {@code copyBytesFrom} can
 * fill from a file. Matrices are stored row after row, with a row for each output.
 */
public final class Weights implements AutoCloseable {
  /**
   * Matrices that multiply the same vector are stacked, so that they take one launch.
   *
   * @param projections those of the queries, the keys and the values
   */
  record Layer(
      FloatArray attentionGains,
      ByteArray projections,
      ByteArray attentionOutput,
      FloatArray feedForwardGains,
      ByteArray gateAndUp,
      ByteArray down) {}

  final ModelShape shape;
  final Quantization format;
  final HalfArray embeddings;
  final List<Layer> layers = new ArrayList<>();
  final FloatArray finalGains;
  final ByteArray classifier;

  private final ByteArray bytes;
  private long taken;

  /** Lays the tensors out in that array, which has {@link #size} bytes, and takes it over. */
  public Weights(ModelShape shape, Quantization format, ByteArray bytes) {
    if (bytes.length() != size(shape, format)) {
      throw new IllegalArgumentException(
          "%s is not the %s bytes of %s in %s"
              .formatted(bytes, size(shape, format), shape, format));
    }
    this.shape = shape;
    this.format = format;
    this.bytes = bytes;
    embeddings = take((long) shape.vocabulary() * shape.width() * Short.BYTES).asHalves();
    for (int i = 0; i < shape.layers(); i++) {
      layers.add(
          new Layer(
              takeGains(),
              takeMatrix(shape.projectedWidth()),
              takeMatrix(shape.width()),
              takeGains(),
              takeMatrix(2 * shape.hidden()),
              takeMatrix(shape.hidden())));
    }
    finalGains = takeGains();
    classifier = takeMatrix(shape.vocabulary());
  }

  /** The bytes of all the weights. */
  public static long size(ModelShape shape, Quantization format) {
    long layer =
        2L * shape.width() * Float.BYTES
            + matrixBytes(
                shape, format, shape.projectedWidth() + shape.width() + 3 * shape.hidden());
    return (long) shape.vocabulary() * shape.width() * Short.BYTES
        + shape.layers() * layer
        + (long) shape.width() * Float.BYTES
        + matrixBytes(shape, format, shape.vocabulary());
  }

  /** One side of every matrix is the model's width. */
  private static long matrixBytes(ModelShape shape, Quantization format, long otherSide) {
    return otherSide * shape.width() / Quantization.BLOCK * format.blockBytes();
  }

  private ByteArray takeMatrix(int otherSide) {
    return take(matrixBytes(shape, format, otherSide));
  }

  private FloatArray takeGains() {
    return take((long) shape.width() * Float.BYTES).asFloats();
  }

  private ByteArray take(long length) {
    ByteArray tensor = bytes.slice(taken, length);
    taken += length;
    return tensor;
  }

  /** Stands in for a trained model. */
  public static Weights random(Device device, ModelShape shape, Quantization format) {
    Weights weights = new Weights(shape, format, device.bytes(size(shape, format)));
    weights.randomize(new SplittableRandom(1));
    return weights;
  }

  private void randomize(SplittableRandom random) {
    int width = shape.width();
    int updates = 2 * shape.layers(); // Together they are about as large as an embedding.
    embeddings.copyFrom(uniform(random, embeddings.length(), -1, 1));
    for (Layer layer : layers) {
      layer.attentionGains.copyFrom(uniform(random, width, 0.5, 1.5));
      layer.feedForwardGains.copyFrom(uniform(random, width, 0.5, 1.5));
      randomize(random, layer.projections, width);
      randomize(random, layer.attentionOutput, (long) width * updates);
      randomize(random, layer.gateAndUp, width);
      randomize(random, layer.down, (long) shape.hidden() * updates);
    }
    finalGains.copyFrom(uniform(random, width, 0.5, 1.5));
    randomize(random, classifier, width);
  }

  /** The weights get a variance of {@code 1 / terms}. */
  private void randomize(SplittableRandom random, ByteArray matrix, long terms) {
    long count = matrix.length() / format.blockBytes() * Quantization.BLOCK;
    double largest = Math.sqrt(3.0 / (double) terms);
    matrix.copyFrom(format.encode(uniform(random, count, -largest, largest)));
  }

  private static float[] uniform(SplittableRandom random, long count, double from, double to) {
    float[] values = new float[Math.toIntExact(count)];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) random.nextDouble(from, to);
    }
    return values;
  }

  @Override
  public void close() {
    bytes.close();
  }
}
