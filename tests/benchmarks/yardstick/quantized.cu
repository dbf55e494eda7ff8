// Q8_0 and Q4_0 matrices times a Q8_1 vector, with the division of work of the example
// QuantizedProducts. A block of weights is aligned to only two bytes, so its words are read in halves.
#include <cuda_fp16.h>
#define KERNEL extern "C" __global__ void __launch_bounds__(128)

struct Q8Block { __half scale; unsigned short pairs[16]; };
struct Q4Block { __half scale; unsigned short pairs[8]; };
struct VectorBlock { __half2 scaleAndSum; int words[8]; };

static __device__ int word(const unsigned short* pairs, int i) {
  return pairs[2 * i] | pairs[2 * i + 1] << 16;
}

static __device__ void finish(float sum, float* out, int row) {
  for (int bits = 16; bits > 0; bits /= 2) sum += __shfl_xor_sync(~0u, sum, bits);
  if (threadIdx.x == 0) out[row] = sum;
}

KERNEL timesQ8(int rows, int blocks, const Q8Block* __restrict__ matrix,
               const VectorBlock* __restrict__ vector, float* __restrict__ out) {
  int row = blockIdx.x * 4 + threadIdx.y;
  if (row >= rows) return;
  const Q8Block* weights = matrix + (size_t) row * blocks;
  int first = threadIdx.x % 4 * 2;
  float sum = 0;
#pragma unroll 4
  for (int b = threadIdx.x / 4; b < blocks; b += 8) {
    int dot = 0;
    for (int i = 0; i < 2; i++) dot = __dp4a(word(weights[b].pairs, first + i), vector[b].words[first + i], dot);
    sum += __half2float(weights[b].scale) * __low2float(vector[b].scaleAndSum) * dot;
  }
  finish(sum, out, row);
}

KERNEL timesQ4(int rows, int blocks, const Q4Block* __restrict__ matrix,
               const VectorBlock* __restrict__ vector, float* __restrict__ out) {
  int row = blockIdx.x * 4 + threadIdx.y;
  if (row >= rows) return;
  const Q4Block* weights = matrix + (size_t) row * blocks;
  int first = threadIdx.x % 2 * 2;
  float sum = 0;
#pragma unroll 4
  for (int b = threadIdx.x / 2; b < blocks; b += 16) {
    int dot = 0;
    for (int i = 0; i < 2; i++) {
      int nibbles = word(weights[b].pairs, first + i);
      dot = __dp4a(nibbles & 0x0F0F0F0F, vector[b].words[first + i], dot);
      dot = __dp4a(nibbles >> 4 & 0x0F0F0F0F, vector[b].words[4 + first + i], dot);
    }
    float2 scaleAndSum = __half22float2(vector[b].scaleAndSum);
    sum += __half2float(weights[b].scale) * (scaleAndSum.x * dot - 4 * scaleAndSum.y);
  }
  finish(sum, out, row);
}
