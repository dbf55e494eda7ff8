// What the rows of cuda-c.txt may use. nvcc and gcc both compile this.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <math.h>
#include <string.h>

typedef signed char s8;
typedef short s16;
typedef int s32, divisor32;
typedef long long s64, divisor64;
typedef unsigned char u8;
typedef unsigned short u16, i16;
typedef unsigned u32, i32, nonzero32, count, f16x2, bf16x2;
typedef unsigned long long u64, i64, nonzero64;
typedef float f32, angle, near_float8;
typedef double f64;
typedef bool pred;
struct alignas(16) Bytes { u8 at[16]; };
struct alignas(16) Cell { u64 low, high; };

#ifdef __CUDACC__
#include <cuda_pipeline.h>
#define FUNCTION static __device__
#define ENTRY __global__
#else
#include "host.h"
#endif

// A thread has a row of operands, and a cell of global and of shared memory.
#define ROW (blockIdx.x * blockDim.x + threadIdx.x)
#define OWN_global ((void*) (spare + ROW))
#define OWN_shared ((void*) (cells + threadIdx.x))
__shared__ Cell cells[128];

#define KERNEL(name) \
  extern "C" ENTRY void name(Bytes bytes, const u64* __restrict__ input, u64* output, Cell* spare)
#define OPERAND(type, name, index, stride) const type name = *(const type*) &input[ROW * stride + index]
#define RESULT(name, index, stride) *(decltype(name)*) &output[ROW * stride + index] = name

template <class To, class From> FUNCTION To as(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// Pairs of 16-bit floats are compared as two floats, so that any NaN will do.
#define UNPACK(pair) x = __low2float(pair); y = __high2float(pair)
