package dev.jptx.benchmarks.suites;

import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.globalIdY;
import static dev.jptx.Gpu.globalIdZ;
import static dev.jptx.Gpu.globalSizeX;
import static dev.jptx.Gpu.threadIdxX;
import static java.lang.Integer.rotateRight;

import dev.jptx.Atomics;
import dev.jptx.Kernel;
import dev.jptx.Warp;

/**
 * The kernels of {@code applications.cu}, from ten fields, as a Java developer would write them.
 * They were written without a look at the optimizer, to show what it does for code that it was not
 * tuned to. So change one only if it is wrong.
 */
final class Applications {
  static final int KMER_LENGTH = 11;
  static final int QUERY_LENGTH = 24;
  static final int UNREACHED = -1;
  static final int EMPTY = -1;
  static final int LEAF = -1;

  private static final float[][] GAUSSIAN = {
    {1 / 273f, 4 / 273f, 7 / 273f, 4 / 273f, 1 / 273f},
    {4 / 273f, 16 / 273f, 26 / 273f, 16 / 273f, 4 / 273f},
    {7 / 273f, 26 / 273f, 41 / 273f, 26 / 273f, 7 / 273f},
    {4 / 273f, 16 / 273f, 26 / 273f, 16 / 273f, 4 / 273f},
    {1 / 273f, 4 / 273f, 7 / 273f, 4 / 273f, 1 / 273f}
  };

  private static final int[] LATTICE_X = {0, 1, 0, -1, 0, 1, -1, -1, 1};
  private static final int[] LATTICE_Y = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  private static final float[] LATTICE_WEIGHTS = {
    4 / 9f, 1 / 9f, 1 / 9f, 1 / 9f, 1 / 9f, 1 / 36f, 1 / 36f, 1 / 36f, 1 / 36f
  };

  private static final int MATCH = 2;
  private static final int MISMATCH = -1;
  private static final int GAP = 2;
  private static final int POOL = 2;

  private static final int[] SHA_ROUNDS = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2
  };
  private static final int[] SHA_START = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19
  };

  private static final int[] CRC_TABLE = new int[256];

  static {
    for (int i = 0; i < CRC_TABLE.length; i++) {
      int crc = i;
      for (int bit = 0; bit < 8; bit++) {
        crc = (crc & 1) != 0 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
      }
      CRC_TABLE[i] = crc;
    }
  }

  private record Vector3(float x, float y, float z) {
    static Vector3 at(float[] xyz, int index) {
      return new Vector3(xyz[3 * index], xyz[3 * index + 1], xyz[3 * index + 2]);
    }

    Vector3 minus(Vector3 other) {
      return new Vector3(x - other.x, y - other.y, z - other.z);
    }

    Vector3 times(float factor) {
      return new Vector3(x * factor, y * factor, z * factor);
    }

    Vector3 cross(Vector3 other) {
      return new Vector3(
          y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
    }

    Vector3 normalized() {
      return times(1 / (float) Math.sqrt(x * x + y * y + z * z));
    }

    void storeAt(float[] xyz, int index) {
      xyz[3 * index] = x;
      xyz[3 * index + 1] = y;
      xyz[3 * index + 2] = z;
    }
  }

  private Applications() {}

  private static int clamp(int value, int low, int high) {
    return Math.max(low, Math.min(high, value));
  }

  @Kernel
  static void gaussianBlur(int width, int height, float[] image, float[] blurred) {
    int x = globalIdX();
    int y = globalIdY();
    if (x >= width || y >= height) {
      return;
    }
    int radius = GAUSSIAN.length / 2;
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++) {
      for (int dx = -radius; dx <= radius; dx++) {
        int row = clamp(y + dy, 0, height - 1);
        int column = clamp(x + dx, 0, width - 1);
        sum += GAUSSIAN[dy + radius][dx + radius] * image[row * width + column];
      }
    }
    blurred[y * width + x] = sum;
  }

  /** Of 3 by 3 pixels, by half of a selection sort. */
  @Kernel
  static void medianFilter(int width, int height, byte[] image, byte[] filtered) {
    int x = globalIdX();
    int y = globalIdY();
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) {
      return;
    }
    int[] window = new int[9];
    int count = 0;
    for (int dy = -1; dy <= 1; dy++) {
      for (int dx = -1; dx <= 1; dx++) {
        window[count++] = image[(y + dy) * width + x + dx] & 0xff;
      }
    }
    for (int i = 0; i <= 4; i++) {
      for (int j = i + 1; j < window.length; j++) {
        int smaller = Math.min(window[i], window[j]);
        window[j] = Math.max(window[i], window[j]);
        window[i] = smaller;
      }
    }
    filtered[y * width + x] = (byte) window[4];
  }

  @Kernel
  static void resizeBilinear(
      int sourceWidth, int sourceHeight, float[] source, int width, int height, float[] resized) {
    int x = globalIdX();
    int y = globalIdY();
    if (x < width && y < height) {
      float sourceX = x * ((float) sourceWidth / width);
      float sourceY = y * ((float) sourceHeight / height);
      int left = (int) sourceX;
      int top = (int) sourceY;
      int right = Math.min(left + 1, sourceWidth - 1);
      int bottom = Math.min(top + 1, sourceHeight - 1);
      float across = sourceX - left;
      float upper =
          mix(source[top * sourceWidth + left], source[top * sourceWidth + right], across);
      float lower =
          mix(source[bottom * sourceWidth + left], source[bottom * sourceWidth + right], across);
      resized[y * width + x] = mix(upper, lower, sourceY - top);
    }
  }

  private static float mix(float from, float to, float share) {
    return from + (to - from) * share;
  }

  /** One pass of Stockham's radix-2 FFT over many signals. Real and imaginary parts alternate. */
  @Kernel
  static void fftPass(
      int signals, int points, int span, float[] twiddles, float[] in, float[] out) {
    int i = globalIdX();
    int signal = globalIdY();
    int half = points / 2;
    if (i >= half || signal >= signals) {
      return;
    }
    int k = i & (span - 1);
    int twiddle = 2 * k * (half / span);
    float cos = twiddles[twiddle];
    float sin = twiddles[twiddle + 1];
    int even = 2 * (signal * points + i);
    int odd = even + points;
    float evenRe = in[even];
    float evenIm = in[even + 1];
    float oddRe = in[odd] * cos - in[odd + 1] * sin;
    float oddIm = in[odd] * sin + in[odd + 1] * cos;
    int to = 2 * (signal * points + 2 * i - k);
    out[to] = evenRe + oddRe;
    out[to + 1] = evenIm + oddIm;
    out[to + 2 * span] = evenRe - oddRe;
    out[to + 2 * span + 1] = evenIm - oddIm;
  }

  /** A recursive filter for each of the interleaved channels. */
  @Kernel
  static void biquad(int channels, int frames, float[] coefficients, float[] in, float[] out) {
    int channel = globalIdX();
    if (channel >= channels) {
      return;
    }
    float b0 = coefficients[0];
    float b1 = coefficients[1];
    float b2 = coefficients[2];
    float a1 = coefficients[3];
    float a2 = coefficients[4];
    float z1 = 0;
    float z2 = 0;
    for (int frame = 0; frame < frames; frame++) {
      float sample = in[frame * channels + channel];
      float filtered = b0 * sample + z1;
      z1 = b1 * sample - a1 * filtered + z2;
      z2 = b2 * sample - a2 * filtered;
      out[frame * channels + channel] = filtered;
    }
  }

  /** Streams and collides a D2Q9 lattice whose edges wrap round. */
  @Kernel
  static void latticeBoltzmann(int width, int height, float omega, float[] before, float[] after) {
    int x = globalIdX();
    int y = globalIdY();
    if (x >= width || y >= height) {
      return;
    }
    int cells = width * height;
    float[] f = new float[9];
    float density = 0;
    float ux = 0;
    float uy = 0;
    for (int q = 0; q < 9; q++) {
      int fromX = (x - LATTICE_X[q] + width) % width;
      int fromY = (y - LATTICE_Y[q] + height) % height;
      f[q] = before[q * cells + fromY * width + fromX];
      density += f[q];
      ux += LATTICE_X[q] * f[q];
      uy += LATTICE_Y[q] * f[q];
    }
    ux /= density;
    uy /= density;
    for (int q = 0; q < 9; q++) {
      float along = 3 * (LATTICE_X[q] * ux + LATTICE_Y[q] * uy);
      float equilibrium =
          LATTICE_WEIGHTS[q]
              * density
              * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
      after[q * cells + y * width + x] = f[q] + omega * (equilibrium - f[q]);
    }
  }

  /** Forces from lists of neighbours, which are stored with the atom as the fastest index. */
  @Kernel
  static void lennardJones(
      int atoms,
      float cutoff,
      int[] neighbourCounts,
      int[] neighbours,
      float[] x,
      float[] y,
      float[] z,
      float[] forces) {
    int i = globalIdX();
    if (i >= atoms) {
      return;
    }
    float fx = 0;
    float fy = 0;
    float fz = 0;
    for (int k = 0; k < neighbourCounts[i]; k++) {
      int j = neighbours[k * atoms + i];
      float dx = x[i] - x[j];
      float dy = y[i] - y[j];
      float dz = z[i] - z[j];
      float squared = dx * dx + dy * dy + dz * dz;
      if (squared < cutoff * cutoff) {
        float inverse2 = 1 / squared;
        float inverse6 = inverse2 * inverse2 * inverse2;
        float force = 24 * inverse2 * inverse6 * (2 * inverse6 - 1);
        fx += force * dx;
        fy += force * dy;
        fz += force * dz;
      }
    }
    forces[i] = fx;
    forces[atoms + i] = fy;
    forces[2 * atoms + i] = fz;
  }

  /** The payoff of a call on the mean price, along one random path of a year. */
  @Kernel
  static void asianOption(
      int paths,
      int steps,
      double spot,
      double strike,
      double rate,
      double volatility,
      long[] seeds,
      double[] payoffs) {
    int path = globalIdX();
    if (path >= paths) {
      return;
    }
    double dt = 1.0 / steps;
    double drift = (rate - 0.5 * volatility * volatility) * dt;
    double diffusion = volatility * Math.sqrt(dt);
    long state = seeds[path];
    double price = spot;
    double sum = 0;
    for (int step = 0; step < steps; step++) {
      state = state * 6364136223846793005L + 1442695040888963407L;
      double u = ((state >>> 11) + 1) * 0x1p-53;
      state = state * 6364136223846793005L + 1442695040888963407L;
      double v = (state >>> 11) * 0x1p-53;
      double normal = Math.sqrt(-2 * Math.log(u)) * Math.cos(2 * Math.PI * v);
      price *= Math.exp(drift + diffusion * normal);
      sum += price;
    }
    payoffs[path] = Math.exp(-rate) * Math.max(sum / steps - strike, 0);
  }

  /** A level of a bottom-up search: each vertex looks for a parent in the frontier. */
  @Kernel
  static void breadthFirst(
      int vertices, int level, int[] offsets, int[] edges, int[] depths, int[] nextDepths) {
    int vertex = globalIdX();
    if (vertex >= vertices) {
      return;
    }
    int depth = depths[vertex];
    if (depth == UNREACHED) {
      for (int edge = offsets[vertex]; edge < offsets[vertex + 1]; edge++) {
        if (depths[edges[edge]] == level) {
          depth = level + 1;
          break;
        }
      }
    }
    nextDepths[vertex] = depth;
  }

  /** Intersects the sorted neighbours of each edge's ends. */
  @Kernel
  static void countTriangles(
      int edgeCount, int[] sources, int[] offsets, int[] edges, int[] triangles) {
    int edge = globalIdX();
    if (edge < edgeCount) {
      int from = sources[edge];
      int to = edges[edge];
      int i = offsets[from];
      int j = offsets[to];
      int common = 0;
      while (i < offsets[from + 1] && j < offsets[to + 1]) {
        int a = edges[i];
        int b = edges[j];
        if (a == b) {
          common++;
        }
        if (a <= b) {
          i++;
        }
        if (b <= a) {
          j++;
        }
      }
      triangles[edge] = common;
    }
  }

  @Kernel
  static void countKmers(int length, byte[] genome, int[] counts) {
    int start = globalIdX();
    if (start > length - KMER_LENGTH) {
      return;
    }
    int kmer = 0;
    for (int i = start; i < start + KMER_LENGTH; i++) {
      byte base = genome[i];
      if (base == 'N') {
        return;
      }
      kmer = (kmer << 2) | ((base >> 1) & 3);
    }
    Atomics.add(counts, kmer, 1);
  }

  /** The best local alignment of one query with each read. */
  @Kernel
  static void smithWaterman(int count, int readLength, byte[] query, byte[] reads, int[] scores) {
    int read = globalIdX();
    if (read >= count) {
      return;
    }
    int[] row = new int[QUERY_LENGTH + 1];
    int best = 0;
    for (int i = 0; i < readLength; i++) {
      byte base = reads[read * readLength + i];
      int diagonal = 0;
      for (int j = 1; j <= QUERY_LENGTH; j++) {
        int aligned = diagonal + (base == query[j - 1] ? MATCH : MISMATCH);
        int gapped = Math.max(row[j], row[j - 1]) - GAP;
        diagonal = row[j];
        row[j] = Math.max(0, Math.max(aligned, gapped));
        best = Math.max(best, row[j]);
      }
    }
    scores[read] = best;
  }

  /** A filter and a sum over columns, like TPC-H's sixth query. */
  @Kernel
  static void sumRevenue(
      int rows,
      int firstDay,
      int lastDay,
      int[] days,
      int[] discounts,
      int[] quantities,
      int[] prices,
      long[] total) {
    long revenue = 0;
    for (int row = globalIdX(); row < rows; row += globalSizeX()) {
      if (days[row] >= firstDay
          && days[row] <= lastDay
          && discounts[row] >= 5
          && discounts[row] <= 7
          && quantities[row] < 24) {
        revenue += (long) prices[row] * discounts[row];
      }
    }
    for (int distance = 16; distance > 0; distance /= 2) {
      revenue += Warp.shuffleDown(revenue, distance);
    }
    if (threadIdxX() % 32 == 0) {
      Atomics.add(total, 0, revenue);
    }
  }

  /** Looks up each key by linear probing. The capacity is a power of two. */
  @Kernel
  static void hashJoin(
      int rows, int capacity, int[] keys, int[] tableKeys, int[] tableValues, int[] matches) {
    int row = globalIdX();
    if (row >= rows) {
      return;
    }
    int key = keys[row];
    int slot = hash(key) & (capacity - 1);
    while (tableKeys[slot] != key && tableKeys[slot] != EMPTY) {
      slot = (slot + 1) & (capacity - 1);
    }
    matches[row] = tableKeys[slot] == key ? tableValues[slot] : EMPTY;
  }

  static int hash(int key) {
    int mixed = key * 0x9e3779b9;
    return mixed ^ (mixed >>> 16);
  }

  /** The mean of the trees' answers. A node's right child follows its left one. */
  @Kernel
  static void decisionForest(
      int samples,
      int featureCount,
      int trees,
      int[] roots,
      int[] splitFeatures,
      int[] leftChildren,
      float[] values,
      float[] features,
      float[] predictions) {
    int sample = globalIdX();
    if (sample >= samples) {
      return;
    }
    float sum = 0;
    for (int tree = 0; tree < trees; tree++) {
      int node = roots[tree];
      while (splitFeatures[node] != LEAF) {
        float feature = features[sample * featureCount + splitFeatures[node]];
        node = feature < values[node] ? leftChildren[node] : leftChildren[node] + 1;
      }
      sum += values[node];
    }
    predictions[sample] = sum / trees;
  }

  @Kernel
  static void maxPool(int channels, int height, int width, float[] in, float[] out) {
    int x = globalIdX();
    int y = globalIdY();
    int channel = globalIdZ();
    int outWidth = width / POOL;
    int outHeight = height / POOL;
    if (x < outWidth && y < outHeight && channel < channels) {
      float max = Float.NEGATIVE_INFINITY;
      for (int i = 0; i < POOL; i++) {
        for (int j = 0; j < POOL; j++) {
          max = Math.max(max, in[(channel * height + y * POOL + i) * width + x * POOL + j]);
        }
      }
      out[(channel * outHeight + y) * outWidth + x] = max;
    }
  }

  /** By the parity of the edges that a ray crosses. */
  @Kernel
  static void pointInPolygon(
      int points,
      int corners,
      float[] cornerX,
      float[] cornerY,
      float[] pointX,
      float[] pointY,
      byte[] results) {
    int point = globalIdX();
    if (point >= points) {
      return;
    }
    float x = pointX[point];
    float y = pointY[point];
    boolean inside = false;
    for (int i = 0, j = corners - 1; i < corners; j = i++) {
      if ((cornerY[i] > y) != (cornerY[j] > y)
          && x
              < (cornerX[j] - cornerX[i]) * (y - cornerY[i]) / (cornerY[j] - cornerY[i])
                  + cornerX[i]) {
        inside = !inside;
      }
    }
    results[point] = (byte) (inside ? 1 : 0);
  }

  @Kernel
  static void faceNormals(int faces, int[] corners, float[] positions, float[] normals) {
    int face = globalIdX();
    if (face < faces) {
      Vector3 a = Vector3.at(positions, corners[3 * face]);
      Vector3 b = Vector3.at(positions, corners[3 * face + 1]);
      Vector3 c = Vector3.at(positions, corners[3 * face + 2]);
      b.minus(a).cross(c.minus(a)).normalized().storeAt(normals, face);
    }
  }

  /** Each message is one padded block of 16 words. */
  @Kernel
  static void sha256(int count, int[] messages, int[] digests) {
    int message = globalIdX();
    if (message >= count) {
      return;
    }
    int[] w = new int[64];
    for (int t = 0; t < 16; t++) {
      w[t] = messages[message * 16 + t];
    }
    for (int t = 16; t < 64; t++) {
      int s0 = rotateRight(w[t - 15], 7) ^ rotateRight(w[t - 15], 18) ^ (w[t - 15] >>> 3);
      int s1 = rotateRight(w[t - 2], 17) ^ rotateRight(w[t - 2], 19) ^ (w[t - 2] >>> 10);
      w[t] = w[t - 16] + s0 + w[t - 7] + s1;
    }
    int a = SHA_START[0];
    int b = SHA_START[1];
    int c = SHA_START[2];
    int d = SHA_START[3];
    int e = SHA_START[4];
    int f = SHA_START[5];
    int g = SHA_START[6];
    int h = SHA_START[7];
    for (int t = 0; t < 64; t++) {
      int s1 = rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25);
      int first = h + s1 + ((e & f) ^ (~e & g)) + SHA_ROUNDS[t] + w[t];
      int s0 = rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22);
      int second = s0 + ((a & b) ^ (a & c) ^ (b & c));
      h = g;
      g = f;
      f = e;
      e = d + first;
      d = c;
      c = b;
      b = a;
      a = first + second;
    }
    int[] state = {a, b, c, d, e, f, g, h};
    for (int i = 0; i < state.length; i++) {
      digests[message * 8 + i] = SHA_START[i] + state[i];
    }
  }

  @Kernel
  static void crc32(int packets, int[] offsets, byte[] data, int[] checksums) {
    int packet = globalIdX();
    if (packet < packets) {
      int crc = -1;
      for (int i = offsets[packet]; i < offsets[packet + 1]; i++) {
        crc = CRC_TABLE[(crc ^ data[i]) & 0xff] ^ (crc >>> 8);
      }
      checksums[packet] = ~crc;
    }
  }
}
