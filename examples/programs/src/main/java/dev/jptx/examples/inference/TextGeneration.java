package dev.jptx.examples.inference;

import dev.jptx.Device;
import java.util.Arrays;

/** Runs a {@link Decoder} with random weights, and checks it. */
public final class TextGeneration {
  /** Rounding the vectors to bytes moves the logits by about a hundredth of their size. */
  private static final double TOLERANCE = 0.03;

  private TextGeneration() {}

  /**
   * Fills the context by replays. Then it repeats each step launch by launch, and in plain Java.
   *
   * @throws IllegalStateException if they differ
   */
  public static int[] generateAndCheck(Decoder decoder, Weights weights, int... prompt) {
    int context = weights.shape.context();
    int[] tokens = decoder.generate(prompt, context + 1 - prompt.length);
    float[] last = decoder.logits();
    PlainDecoder plain = new PlainDecoder(weights);
    decoder.start(prompt);
    for (int next = 1; next <= context; next++) {
      decoder.launchStep();
      float[] logits = decoder.logits();
      double error = relativeError(logits, plain.step(tokens[next - 1]));
      check(error < TOLERANCE, "the logits of token %s are off by %s".formatted(next, error));
      int expected = next < prompt.length ? prompt[next] : likeliest(logits);
      check(tokens[next] == expected, "token %s is not %s".formatted(next, expected));
    }
    check(Arrays.equals(last, decoder.logits()), "replays give other logits than launches");
    return tokens;
  }

  private static double relativeError(float[] found, double[] exact) {
    double errors = 0;
    double squares = 0;
    for (int i = 0; i < exact.length; i++) {
      errors += Math.pow(found[i] - exact[i], 2);
      squares += Math.pow(exact[i], 2);
    }
    return Math.sqrt(errors / squares);
  }

  private static int likeliest(float[] logits) {
    int best = 0;
    for (int token = 1; token < logits.length; token++) {
      best = logits[token] > logits[best] ? token : best;
    }
    return best;
  }

  private static void check(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalStateException("wrong result; " + problem);
    }
  }

  /** Generates a few tokens with a tiny model. */
  public static void run(Device device) {
    ModelShape shape = new ModelShape(2, 2, 1, 64, 160, 301, 11);
    try (Weights weights = Weights.random(device, shape, Quantization.Q4_0);
        Decoder decoder = new Decoder(device.defaultStream(), weights)) {
      int[] tokens = generateAndCheck(decoder, weights, 7, 300, 12);
      System.out.printf(
          "Text generation: a replay for each of the tokens %s, as in plain Java%n",
          Arrays.toString(tokens));
    }
  }
}
