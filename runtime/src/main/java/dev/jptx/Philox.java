package dev.jptx;

/**
 * The Philox4x32-10 random generator of Salmon, Moraes, Dror and Shaw, for kernels and for the
 * host. It computes its output from a counter, so each thread can make its own at no cost:
 *
 * <pre>{@code
 * Philox random = new Philox(seed, globalIdLong());
 * float x = random.nextFloat();
 * }</pre>
 *
 * <p>A seed and a stream number select a stream of 2^66 32-bit words. Every method but {@link
 * #nextGaussian} gives the same values on every device. An instance is for one thread, and is not
 * suitable for cryptography.
 */
public final class Philox {
  private static final long MULTIPLIER_0 = 0xD2511F53L;
  private static final long MULTIPLIER_1 = 0xCD9E8D57L;
  private static final int KEY_STEP_0 = 0x9E3779B9;
  private static final int KEY_STEP_1 = 0xBB67AE85;
  private static final int ROUNDS = 10;

  private final long seed;
  private final long stream;

  // The position: a block of four words, and the next word in it.
  private long block;
  private int offset;

  private boolean blockIsComputed;
  private int word0;
  private int word1;
  private int word2;
  private int word3;

  /**
   * Starts at the beginning of a stream. Different streams are independent, however close their
   * numbers are.
   *
   * @param seed the key
   * @param stream the upper half of the 128-bit counter; usually the thread's index
   */
  public Philox(long seed, long stream) {
    this.seed = seed;
    this.stream = stream;
  }

  /** Moves ahead by a number of words, or back if it is negative, in constant time. */
  public void skip(long words) {
    int reach = offset + ((int) words & 3);
    long blocks = (words >> 2) + (reach >> 2);
    block += blocks;
    offset = reach & 3;
    blockIsComputed &= blocks == 0;
  }

  /** Returns the next word: any {@code int}, with equal chances. */
  public int nextInt() {
    if (!blockIsComputed) {
      computeBlock();
    }
    int word = offset < 2 ? (offset == 0 ? word0 : word1) : (offset == 2 ? word2 : word3);
    skip(1);
    return word;
  }

  /**
   * Returns a number from 0 up to but not including {@code bound}, with exactly equal chances. It
   * takes one word, and another with a chance below {@code bound / 2^32}.
   *
   * @throws IllegalArgumentException if {@code bound} is not positive
   */
  public int nextInt(int bound) {
    if (bound <= 0) {
      throw new IllegalArgumentException("bound must be positive, but is " + bound);
    }
    // Lemire's method: reject the 2^32 mod bound products that would favour some results.
    long product;
    int fraction;
    do {
      product = Integer.toUnsignedLong(nextInt()) * bound;
      fraction = (int) product;
    } while (fraction >= 0
        && fraction < bound
        && fraction < Integer.remainderUnsigned(-bound, bound));
    return (int) (product >>> 32);
  }

  /** Returns any {@code long}, with equal chances. It takes two words, the low one first. */
  public long nextLong() {
    long low = Integer.toUnsignedLong(nextInt());
    return ((long) nextInt() << 32) | low;
  }

  /** Returns true or false, with equal chances. It takes one word. */
  public boolean nextBoolean() {
    return nextInt() < 0;
  }

  /** Returns a multiple of 2^-24 from 0 up to but not including 1. It takes one word. */
  public float nextFloat() {
    return (float) (nextInt() >>> 8) * 0x1p-24f;
  }

  /** Returns a multiple of 2^-53 from 0 up to but not including 1. It takes two words. */
  public double nextDouble() {
    return (double) (nextLong() >>> 11) * 0x1p-53;
  }

  /**
   * Returns a normally distributed number with mean 0 and standard deviation 1, by the Box-Muller
   * transform. It always takes four words, so that no thread waits for another. Devices agree on
   * the value only within the error of {@link Math#log} and {@link Math#cos}.
   */
  public double nextGaussian() {
    double radius = Math.sqrt(-2 * Math.log(1 - nextDouble()));
    return radius * Math.cos(2 * Math.PI * nextDouble());
  }

  private void computeBlock() {
    word0 = (int) block;
    word1 = (int) (block >>> 32);
    word2 = (int) stream;
    word3 = (int) (stream >>> 32);
    for (int round = 0; round < ROUNDS; round++) {
      long product0 = MULTIPLIER_0 * Integer.toUnsignedLong(word0);
      long product1 = MULTIPLIER_1 * Integer.toUnsignedLong(word2);
      word0 = (int) (product1 >>> 32) ^ word1 ^ ((int) seed + round * KEY_STEP_0);
      word1 = (int) product1;
      word2 = (int) (product0 >>> 32) ^ word3 ^ ((int) (seed >>> 32) + round * KEY_STEP_1);
      word3 = (int) product0;
    }
    blockIsComputed = true;
  }
}
