package dev.jptx.examples.inference;

import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.FloatArray;
import dev.jptx.GpuGraph;
import dev.jptx.GpuStream;
import dev.jptx.Grid;
import dev.jptx.HalfArray;
import dev.jptx.IntArray;
import dev.jptx.examples.inference.DecoderKernels.Cache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Greedy decoding with a transformer like Llama. A step reads one token and chooses the next, in
 * nine launches for each layer. The tokens and the position stay on the device, so every step makes
 * the same launches: they are captured once, and the host queues a replay for each token without
 * waiting for the last.
 *
 * <p>A decoder holds one sequence. Several can share their weights, each on its own stream.
 */
public final class Decoder implements AutoCloseable {
  private static final Grid ONE_BLOCK = Grid.blocks(1);

  private final Weights weights;
  private final ModelShape shape;
  private final DecoderKernelsLauncher kernels;
  private final QuantizedProducts products;
  private final List<DeviceArray<?>> arrays = new ArrayList<>();

  private final IntArray position;
  private final IntArray tokens;
  private final List<Cache> caches = new ArrayList<>();
  private final FloatArray residual;

  /** What the last attention or feed-forward network adds to the residual stream. */
  private final FloatArray update;

  private final FloatArray projected;
  private final FloatArray gateAndUp;
  private final FloatArray logits;

  /** The input of the next matrix, rounded to bytes. */
  private final ByteArray rounded;

  private final ByteArray roundedHidden;
  private final GpuGraph step;

  /** Its work is queued on that stream. The weights stay the caller's. */
  public Decoder(GpuStream stream, Weights weights) {
    this.weights = weights;
    shape = weights.shape;
    kernels = new DecoderKernelsLauncher(stream);
    products = new QuantizedProducts(stream);
    Device device = stream.device();
    position = own(device.ints(1));
    tokens = own(device.ints(shape.context() + 1L));
    long cached = (long) shape.context() * shape.keyWidth();
    for (int i = 0; i < shape.layers(); i++) {
      HalfArray keys = own(device.uninitialized(HalfArray.class, cached));
      HalfArray values = own(device.uninitialized(HalfArray.class, cached));
      caches.add(new Cache(keys, values));
    }
    residual = own(device.floats(shape.width()));
    update = own(device.floats(shape.width()));
    projected = own(device.floats(shape.projectedWidth()));
    gateAndUp = own(device.floats(2L * shape.hidden()));
    logits = own(device.floats(shape.vocabulary()));
    rounded = own(device.bytes(QuantizedProducts.vectorBytes(shape.width())));
    roundedHidden = own(device.bytes(QuantizedProducts.vectorBytes(shape.hidden())));
    step = stream.capture(this::launchStep);
  }

  private <A extends DeviceArray<?>> A own(A array) {
    arrays.add(array);
    return array;
  }

  /** The prompt, followed by so many tokens. The host waits only at the start and the end. */
  public int[] generate(int[] prompt, int count) {
    if (count < 0 || count > tokens.length() - prompt.length) {
      throw new IllegalArgumentException(
          "%s tokens cannot follow %s in a context of %s"
              .formatted(count, prompt.length, shape.context()));
    }
    start(prompt);
    for (int i = 1; i < prompt.length + count; i++) {
      replayStep();
    }
    return tokens();
  }

  /** Begins a sequence. The first steps read the prompt, and choose nothing. */
  public void start(int[] prompt) {
    if (prompt.length < 1
        || prompt.length > shape.context()
        || Arrays.stream(prompt).anyMatch(token -> token < 0 || token >= shape.vocabulary())) {
      throw new IllegalArgumentException(
          "a prompt has 1 to %s tokens, from 0 to %s"
              .formatted(shape.context(), shape.vocabulary() - 1));
    }
    int[] known = Arrays.copyOf(prompt, shape.context() + 1);
    Arrays.fill(known, prompt.length, known.length, DecoderKernels.UNKNOWN);
    tokens.copyFrom(known);
    position.set(0, 0);
  }

  /** Queues a step. One past the context fails a bounds check, which the next read throws. */
  public void replayStep() {
    step.launch();
  }

  /** Queues the same step launch by launch. */
  public void launchStep() {
    kernels.embed(
        Grid.covering(shape.width()), position, tokens, weights.embeddings, residual, update);
    for (int i = 0; i < shape.layers(); i++) {
      attention(weights.layers.get(i), caches.get(i));
      feedForward(weights.layers.get(i));
    }
    kernels.addAndNormalize(ONE_BLOCK, update, residual, weights.finalGains, rounded);
    products.multiply(weights.format, weights.classifier, rounded, logits);
    kernels.advance(ONE_BLOCK, logits, position, tokens);
  }

  private void attention(Weights.Layer layer, Cache cache) {
    kernels.addAndNormalize(ONE_BLOCK, update, residual, layer.attentionGains(), rounded);
    products.multiply(weights.format, layer.projections(), rounded, projected);
    Grid pairs = Grid.covering(shape.projectedWidth() / 2);
    kernels.rotateAndCache(
        pairs, position, shape.headSize(), shape.width(), shape.keyWidth(), projected, cache);
    Grid heads = Grid.blocks(shape.heads());
    kernels.attend(heads, position, shape.headSize(), shape.keyHeads(), projected, cache, rounded);
    products.multiply(weights.format, layer.attentionOutput(), rounded, update);
  }

  private void feedForward(Weights.Layer layer) {
    kernels.addAndNormalize(ONE_BLOCK, update, residual, layer.feedForwardGains(), rounded);
    products.multiply(weights.format, layer.gateAndUp(), rounded, gateAndUp);
    kernels.activate(Grid.covering(shape.hidden()), gateAndUp, roundedHidden);
    products.multiply(weights.format, layer.down(), roundedHidden, update);
  }

  /** Waits, and gives the tokens so far: one more than there were steps. */
  public int[] tokens() {
    return tokens.slice(0, position.get(0) + 1L).toArray();
  }

  /** Waits, and gives the last step's score for each token. */
  public float[] logits() {
    return logits.toArray();
  }

  @Override
  public void close() {
    step.close();
    arrays.forEach(DeviceArray::close);
  }
}
