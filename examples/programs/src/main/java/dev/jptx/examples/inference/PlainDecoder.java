package dev.jptx.examples.inference;

import dev.jptx.ByteArray;
import dev.jptx.FloatArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a {@link Decoder} computes, in plain Java and {@code double}s, with no vector rounded. */
final class PlainDecoder {
  private final Weights weights;
  private final ModelShape shape;
  private final float[] embeddings;
  private final Map<ByteArray, float[]> matrices = new HashMap<>();

  /** For each layer, the queries, keys and values of each token so far. */
  private final Map<Weights.Layer, List<double[]>> histories = new HashMap<>();

  PlainDecoder(Weights weights) {
    this.weights = weights;
    shape = weights.shape;
    embeddings = weights.embeddings.toArray();
  }

  /** Reads the sequence's next token, and gives the logits of the one after it. */
  double[] step(int token) {
    double[] x = new double[shape.width()];
    Arrays.setAll(x, i -> embeddings[token * x.length + i]);
    for (Weights.Layer layer : weights.layers) {
      List<double[]> history = histories.computeIfAbsent(layer, any -> new ArrayList<>());
      double[] projected = times(layer.projections(), normalize(x, layer.attentionGains()));
      rotate(projected, history.size());
      history.add(projected);
      add(x, times(layer.attentionOutput(), attend(projected, history)));

      double[] both = times(layer.gateAndUp(), normalize(x, layer.feedForwardGains()));
      double[] hidden = new double[shape.hidden()];
      Arrays.setAll(hidden, i -> both[i] / (1 + Math.exp(-both[i])) * both[hidden.length + i]);
      add(x, times(layer.down(), hidden));
    }
    return times(weights.classifier, normalize(x, weights.finalGains));
  }

  private static void add(double[] x, double[] update) {
    Arrays.setAll(x, i -> x[i] + update[i]);
  }

  private static double[] normalize(double[] x, FloatArray gains) {
    float[] gain = gains.toArray();
    double mean = Arrays.stream(x).map(value -> value * value).sum() / x.length;
    double size = Math.sqrt(mean + ModelShape.NORM_EPSILON);
    return IntStream.range(0, x.length).mapToDouble(i -> x[i] / size * gain[i]).toArray();
  }

  private double[] times(ByteArray blocks, double[] x) {
    float[] matrix =
        matrices.computeIfAbsent(blocks, any -> weights.format.decode(blocks.toArray()));
    double[] product = new double[matrix.length / x.length];
    for (int row = 0; row < product.length; row++) {
      for (int i = 0; i < x.length; i++) {
        product[row] += matrix[row * x.length + i] * x[i];
      }
    }
    return product;
  }

  private void rotate(double[] projected, int position) {
    for (int i = 0; i < shape.width() + shape.keyWidth(); i += 2) {
      double exponent = (double) (i % shape.headSize()) / shape.headSize();
      double angle = position / Math.pow(ModelShape.ROTARY_BASE, exponent);
      double first = projected[i];
      projected[i] = first * Math.cos(angle) - projected[i + 1] * Math.sin(angle);
      projected[i + 1] = first * Math.sin(angle) + projected[i + 1] * Math.cos(angle);
    }
  }

  private double[] attend(double[] queries, List<double[]> history) {
    int size = shape.headSize();
    double[] out = new double[shape.width()];
    for (int head = 0; head < shape.heads(); head++) {
      int key = shape.width() + head * shape.keyHeads() / shape.heads() * size;
      double[] shares = new double[history.size()];
      for (int past = 0; past < shares.length; past++) {
        double score = 0;
        for (int i = 0; i < size; i++) {
          score += queries[head * size + i] * history.get(past)[key + i];
        }
        shares[past] = Math.exp(score / Math.sqrt(size));
      }
      double total = Arrays.stream(shares).sum();
      for (int past = 0; past < shares.length; past++) {
        for (int i = 0; i < size; i++) {
          out[head * size + i] +=
              shares[past] / total * history.get(past)[key + shape.keyWidth() + i];
        }
      }
    }
    return out;
  }
}
