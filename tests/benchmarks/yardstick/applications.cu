// Twenty kernels from ten fields. Applications has the same in Java, and ApplicationPrograms the
// launches. Tables that are indexed by a loop's counter are const, so that nvcc folds them.
#define KERNEL extern "C" __global__ void
#define GLOBAL_ID(axis) (int) (blockIdx.axis * blockDim.axis + threadIdx.axis)

constexpr int KMER_LENGTH = 11, QUERY_LENGTH = 24, MATCH = 2, MISMATCH = -1, GAP = 2;
constexpr int UNREACHED = -1, EMPTY = -1, LEAF = -1, POOL = 2;

__device__ const float GAUSSIAN[5][5] = {
    {1 / 273.f, 4 / 273.f, 7 / 273.f, 4 / 273.f, 1 / 273.f},
    {4 / 273.f, 16 / 273.f, 26 / 273.f, 16 / 273.f, 4 / 273.f},
    {7 / 273.f, 26 / 273.f, 41 / 273.f, 26 / 273.f, 7 / 273.f},
    {4 / 273.f, 16 / 273.f, 26 / 273.f, 16 / 273.f, 4 / 273.f},
    {1 / 273.f, 4 / 273.f, 7 / 273.f, 4 / 273.f, 1 / 273.f}};

KERNEL gaussianBlur(int width, int height, const float* image, float* blurred) {
  int x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= width || y >= height) return;
  float sum = 0;
#pragma unroll
  for (int dy = -2; dy <= 2; dy++) {
#pragma unroll
    for (int dx = -2; dx <= 2; dx++) {
      int row = max(0, min(height - 1, y + dy));
      int column = max(0, min(width - 1, x + dx));
      sum += GAUSSIAN[dy + 2][dx + 2] * image[row * width + column];
    }
  }
  blurred[y * width + x] = sum;
}

KERNEL medianFilter(int width, int height, const unsigned char* image, unsigned char* filtered) {
  int x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
  int window[9];
  int count = 0;
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) window[count++] = image[(y + dy) * width + x + dx];
  }
#pragma unroll
  for (int i = 0; i <= 4; i++) {
#pragma unroll
    for (int j = i + 1; j < 9; j++) {
      int smaller = min(window[i], window[j]);
      window[j] = max(window[i], window[j]);
      window[i] = smaller;
    }
  }
  filtered[y * width + x] = window[4];
}

static __device__ float mix(float from, float to, float share) { return from + (to - from) * share; }

KERNEL resizeBilinear(int sourceWidth, int sourceHeight, const float* source, int width, int height, float* resized) {
  int x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x < width && y < height) {
    float sourceX = x * ((float) sourceWidth / width);
    float sourceY = y * ((float) sourceHeight / height);
    int left = (int) sourceX, top = (int) sourceY;
    int right = min(left + 1, sourceWidth - 1), bottom = min(top + 1, sourceHeight - 1);
    float across = sourceX - left;
    float upper = mix(source[top * sourceWidth + left], source[top * sourceWidth + right], across);
    float lower = mix(source[bottom * sourceWidth + left], source[bottom * sourceWidth + right], across);
    resized[y * width + x] = mix(upper, lower, sourceY - top);
  }
}

KERNEL fftPass(int signals, int points, int span, const float2* twiddles, const float2* in, float2* out) {
  int i = GLOBAL_ID(x), signal = GLOBAL_ID(y);
  int half = points / 2;
  if (i >= half || signal >= signals) return;
  int k = i & (span - 1);
  float2 twiddle = twiddles[k * (half / span)];
  float2 even = in[signal * points + i];
  float2 odd = in[signal * points + i + half];
  float re = odd.x * twiddle.x - odd.y * twiddle.y;
  float im = odd.x * twiddle.y + odd.y * twiddle.x;
  int to = signal * points + 2 * i - k;
  out[to] = make_float2(even.x + re, even.y + im);
  out[to + span] = make_float2(even.x - re, even.y - im);
}

KERNEL biquad(int channels, int frames, const float* coefficients, const float* in, float* out) {
  int channel = GLOBAL_ID(x);
  if (channel >= channels) return;
  float b0 = coefficients[0], b1 = coefficients[1], b2 = coefficients[2];
  float a1 = coefficients[3], a2 = coefficients[4];
  float z1 = 0, z2 = 0;
  for (int frame = 0; frame < frames; frame++) {
    float sample = in[frame * channels + channel];
    float filtered = b0 * sample + z1;
    z1 = b1 * sample - a1 * filtered + z2;
    z2 = b2 * sample - a2 * filtered;
    out[frame * channels + channel] = filtered;
  }
}

__device__ const int LATTICE_X[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__device__ const int LATTICE_Y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__device__ const float LATTICE_WEIGHTS[9] = {
    4 / 9.f, 1 / 9.f, 1 / 9.f, 1 / 9.f, 1 / 9.f, 1 / 36.f, 1 / 36.f, 1 / 36.f, 1 / 36.f};

KERNEL latticeBoltzmann(int width, int height, float omega, const float* before, float* after) {
  int x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= width || y >= height) return;
  int cells = width * height;
  float f[9];
  float density = 0, ux = 0, uy = 0;
#pragma unroll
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
#pragma unroll
  for (int q = 0; q < 9; q++) {
    float along = 3 * (LATTICE_X[q] * ux + LATTICE_Y[q] * uy);
    float equilibrium =
        LATTICE_WEIGHTS[q] * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
    after[q * cells + y * width + x] = f[q] + omega * (equilibrium - f[q]);
  }
}

KERNEL lennardJones(int atoms, float cutoff, const int* neighbourCounts, const int* neighbours,
    const float* x, const float* y, const float* z, float* forces) {
  int i = GLOBAL_ID(x);
  if (i >= atoms) return;
  float ownX = x[i], ownY = y[i], ownZ = z[i];
  float fx = 0, fy = 0, fz = 0;
  int count = neighbourCounts[i];
  for (int k = 0; k < count; k++) {
    int j = neighbours[k * atoms + i];
    float dx = ownX - x[j], dy = ownY - y[j], dz = ownZ - z[j];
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

KERNEL asianOption(int paths, int steps, double spot, double strike, double rate, double volatility,
    const unsigned long long* seeds, double* payoffs) {
  int path = GLOBAL_ID(x);
  if (path >= paths) return;
  double dt = 1.0 / steps;
  double drift = (rate - 0.5 * volatility * volatility) * dt;
  double diffusion = volatility * sqrt(dt);
  unsigned long long state = seeds[path];
  double price = spot, sum = 0;
  for (int step = 0; step < steps; step++) {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    double u = ((state >> 11) + 1) * 0x1p-53;
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    double v = (state >> 11) * 0x1p-53;
    double normal = sqrt(-2 * log(u)) * cos(2 * 3.141592653589793 * v);
    price *= exp(drift + diffusion * normal);
    sum += price;
  }
  payoffs[path] = exp(-rate) * fmax(sum / steps - strike, 0.0);
}

KERNEL breadthFirst(int vertices, int level, const int* offsets, const int* edges, const int* depths, int* nextDepths) {
  int vertex = GLOBAL_ID(x);
  if (vertex >= vertices) return;
  int depth = depths[vertex];
  if (depth == UNREACHED) {
    for (int edge = offsets[vertex], end = offsets[vertex + 1]; edge < end; edge++) {
      if (depths[edges[edge]] == level) {
        depth = level + 1;
        break;
      }
    }
  }
  nextDepths[vertex] = depth;
}

KERNEL countTriangles(int edgeCount, const int* sources, const int* offsets, const int* edges, int* triangles) {
  int edge = GLOBAL_ID(x);
  if (edge < edgeCount) {
    int from = sources[edge], to = edges[edge];
    int i = offsets[from], iEnd = offsets[from + 1];
    int j = offsets[to], jEnd = offsets[to + 1];
    int common = 0;
    while (i < iEnd && j < jEnd) {
      int a = edges[i], b = edges[j];
      if (a == b) common++;
      if (a <= b) i++;
      if (b <= a) j++;
    }
    triangles[edge] = common;
  }
}

KERNEL countKmers(int length, const char* genome, int* counts) {
  int start = GLOBAL_ID(x);
  if (start > length - KMER_LENGTH) return;
  int kmer = 0;
#pragma unroll
  for (int i = 0; i < KMER_LENGTH; i++) {
    char base = genome[start + i];
    if (base == 'N') return;
    kmer = (kmer << 2) | ((base >> 1) & 3);
  }
  atomicAdd(&counts[kmer], 1);
}

KERNEL smithWaterman(int count, int readLength, const char* query, const char* reads, int* scores) {
  int read = GLOBAL_ID(x);
  if (read >= count) return;
  int row[QUERY_LENGTH + 1] = {};
  int best = 0;
  for (int i = 0; i < readLength; i++) {
    char base = reads[read * readLength + i];
    int diagonal = 0;
#pragma unroll
    for (int j = 1; j <= QUERY_LENGTH; j++) {
      int aligned = diagonal + (base == query[j - 1] ? MATCH : MISMATCH);
      int gapped = max(row[j], row[j - 1]) - GAP;
      diagonal = row[j];
      row[j] = max(0, max(aligned, gapped));
      best = max(best, row[j]);
    }
  }
  scores[read] = best;
}

KERNEL sumRevenue(int rows, int firstDay, int lastDay, const int* days, const int* discounts,
    const int* quantities, const int* prices, unsigned long long* total) {
  long long revenue = 0;
  for (int row = GLOBAL_ID(x); row < rows; row += gridDim.x * blockDim.x) {
    if (days[row] >= firstDay && days[row] <= lastDay && discounts[row] >= 5 && discounts[row] <= 7
        && quantities[row] < 24) {
      revenue += (long long) prices[row] * discounts[row];
    }
  }
  for (int distance = 16; distance > 0; distance /= 2) revenue += __shfl_down_sync(~0u, revenue, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, revenue);
}

KERNEL hashJoin(int rows, int capacity, const int* keys, const int* tableKeys, const int* tableValues, int* matches) {
  int row = GLOBAL_ID(x);
  if (row >= rows) return;
  int key = keys[row];
  unsigned mixed = key * 0x9e3779b9u;
  int slot = (mixed ^ (mixed >> 16)) & (capacity - 1);
  int found;
  while ((found = tableKeys[slot]) != key && found != EMPTY) slot = (slot + 1) & (capacity - 1);
  matches[row] = found == key ? tableValues[slot] : EMPTY;
}

KERNEL decisionForest(int samples, int featureCount, int trees, const int* roots, const int* splitFeatures,
    const int* leftChildren, const float* values, const float* features, float* predictions) {
  int sample = GLOBAL_ID(x);
  if (sample >= samples) return;
  float sum = 0;
  for (int tree = 0; tree < trees; tree++) {
    int node = roots[tree];
    while (splitFeatures[node] != LEAF) {
      float feature = features[sample * featureCount + splitFeatures[node]];
      node = leftChildren[node] + (feature < values[node] ? 0 : 1);
    }
    sum += values[node];
  }
  predictions[sample] = sum / trees;
}

KERNEL maxPool(int channels, int height, int width, const float* in, float* out) {
  int x = GLOBAL_ID(x), y = GLOBAL_ID(y), channel = GLOBAL_ID(z);
  int outWidth = width / POOL, outHeight = height / POOL;
  if (x < outWidth && y < outHeight && channel < channels) {
    float largest = -INFINITY;
    for (int i = 0; i < POOL; i++) {
      for (int j = 0; j < POOL; j++) {
        largest = fmaxf(largest, in[(channel * height + y * POOL + i) * width + x * POOL + j]);
      }
    }
    out[(channel * outHeight + y) * outWidth + x] = largest;
  }
}

KERNEL pointInPolygon(int points, int corners, const float* cornerX, const float* cornerY,
    const float* pointX, const float* pointY, unsigned char* results) {
  int point = GLOBAL_ID(x);
  if (point >= points) return;
  float x = pointX[point], y = pointY[point];
  bool inside = false;
  for (int i = 0, j = corners - 1; i < corners; j = i++) {
    if ((cornerY[i] > y) != (cornerY[j] > y)
        && x < (cornerX[j] - cornerX[i]) * (y - cornerY[i]) / (cornerY[j] - cornerY[i]) + cornerX[i]) {
      inside = !inside;
    }
  }
  results[point] = inside;
}

static __device__ float3 operator-(float3 a, float3 b) { return make_float3(a.x - b.x, a.y - b.y, a.z - b.z); }

KERNEL faceNormals(int faces, const int3* corners, const float3* positions, float3* normals) {
  int face = GLOBAL_ID(x);
  if (face < faces) {
    int3 corner = corners[face];
    float3 a = positions[corner.x];
    float3 u = positions[corner.y] - a, v = positions[corner.z] - a;
    float3 n = make_float3(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x);
    float factor = rsqrtf(n.x * n.x + n.y * n.y + n.z * n.z);
    normals[face] = make_float3(n.x * factor, n.y * factor, n.z * factor);
  }
}

__device__ const unsigned SHA_ROUNDS[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};
__device__ const unsigned SHA_START[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

static __device__ unsigned rotateRight(unsigned word, int bits) { return __funnelshift_r(word, word, bits); }

KERNEL sha256(int count, const unsigned* messages, unsigned* digests) {
  int message = GLOBAL_ID(x);
  if (message >= count) return;
  unsigned w[64];
#pragma unroll
  for (int t = 0; t < 16; t++) w[t] = messages[message * 16 + t];
#pragma unroll
  for (int t = 16; t < 64; t++) {
    unsigned s0 = rotateRight(w[t - 15], 7) ^ rotateRight(w[t - 15], 18) ^ (w[t - 15] >> 3);
    unsigned s1 = rotateRight(w[t - 2], 17) ^ rotateRight(w[t - 2], 19) ^ (w[t - 2] >> 10);
    w[t] = w[t - 16] + s0 + w[t - 7] + s1;
  }
  unsigned a = SHA_START[0], b = SHA_START[1], c = SHA_START[2], d = SHA_START[3];
  unsigned e = SHA_START[4], f = SHA_START[5], g = SHA_START[6], h = SHA_START[7];
#pragma unroll
  for (int t = 0; t < 64; t++) {
    unsigned s1 = rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25);
    unsigned first = h + s1 + ((e & f) ^ (~e & g)) + SHA_ROUNDS[t] + w[t];
    unsigned s0 = rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22);
    unsigned second = s0 + ((a & b) ^ (a & c) ^ (b & c));
    h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
  }
  unsigned state[8] = {a, b, c, d, e, f, g, h};
#pragma unroll
  for (int i = 0; i < 8; i++) digests[message * 8 + i] = SHA_START[i] + state[i];
}

struct CrcTable {
  unsigned entries[256];

  constexpr CrcTable() : entries() {
    for (unsigned i = 0; i < 256; i++) {
      unsigned crc = i;
      for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >> 1) : crc >> 1;
      entries[i] = crc;
    }
  }
};

// Not __constant__, which serves one address at a time, where a warp's indices differ.
__device__ const CrcTable CRC_TABLE;

KERNEL crc32(int packets, const int* offsets, const unsigned char* data, unsigned* checksums) {
  int packet = GLOBAL_ID(x);
  if (packet < packets) {
    unsigned crc = ~0u;
    for (int i = offsets[packet], end = offsets[packet + 1]; i < end; i++) {
      crc = CRC_TABLE.entries[(crc ^ data[i]) & 0xff] ^ (crc >> 8);
    }
    checksums[packet] = ~crc;
  }
}
