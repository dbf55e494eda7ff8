// CUDA's built-in functions as its programming guide describes them, for gcc; and the program that
// runs a kernel: host NAME ROWS reads the file "input" and writes the file "output".
#include <algorithm>
#include <dlfcn.h>
#include <fenv.h>
#include <fstream>
#include <vector>

#define FUNCTION static
#define ENTRY
#undef __shared__
#define __shared__ static
using std::max;
using std::min;

static struct { u32 x; } threadIdx, blockIdx, blockDim = {128};

// Threads run one after another, and each block runs twice. So what a thread leaves in shared memory
// or in this array is there for all others the second time, and nothing has to wait.
static u64 offered[128];

int main(int, char** arguments) {
  void* kernel = dlsym(RTLD_DEFAULT, arguments[1]);
  u32 rows = atoi(arguments[2]);
  std::vector<Cell> input(2 * rows), output(2 * rows), spare(rows);
  std::ifstream("input").read((char*) input.data(), input.size() * sizeof(Cell));
  for (blockIdx.x = 0; blockIdx.x < rows / blockDim.x; blockIdx.x++)
    for (int pass = 0; pass < 2; pass++)
      for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++)
        ((void (*)(Bytes, void*, void*, void*)) kernel)({}, input.data(), output.data(), spare.data());
  std::ofstream("output").write((char*) output.data(), output.size() * sizeof(Cell));
}

// Blocks and warps

#define __syncthreads()
#define __barrier_sync(id)
#define __syncwarp()
#define __threadfence()
#define __threadfence_block()
#define LANE (threadIdx.x % 32)

static u64* offer(u64 value) {
  offered[threadIdx.x] = value;
  return offered + threadIdx.x - LANE;
}

static u32 lanesWith(u64* warp, u64 value) {
  u32 lanes = 0;
  for (int lane = 0; lane < 32; lane++) lanes |= (u32) (warp[lane] == value) << lane;
  return lanes;
}

static u32 __syncthreads_count(pred p) { offer(p); return std::count(offered, offered + 128, 1); }
static u32 __ballot_sync(u32 mask, pred p) { return mask & lanesWith(offer(p), 1); }
static pred __all_sync(u32 mask, pred p) { return __ballot_sync(mask, p) == mask; }
static pred __any_sync(u32 mask, pred p) { return __ballot_sync(mask, p) != 0; }
static u32 __match_any_sync(u32 mask, u32 v) { return mask & lanesWith(offer(v), v); }
static u32 __shfl_sync(u32, u32 v, u32 lane, u32 width) { return offer(v)[LANE / width * width + lane % width]; }
static u32 __shfl_up_sync(u32, u32 v, u32 by, u32 width) { return offer(v)[LANE % width < by ? LANE : LANE - by]; }
static u32 __shfl_down_sync(u32, u32 v, u32 by, u32 width) { return offer(v)[LANE % width + by < width ? LANE + by : LANE]; }
static u32 __shfl_xor_sync(u32, u32 v, u32 bits, u32 width) { return offer(v)[(LANE ^ bits) / width > LANE / width ? LANE : LANE ^ bits]; }

static s32 __reduce_add_sync(u32, s32 v) {
  u64 *warp = offer(v), sum = 0;
  for (int lane = 0; lane < 32; lane++) sum += warp[lane];
  return sum;
}

// Memory

template <class T> static T swap(T* place, T value) { T old = *place; *place = value; return old; }
#define atomicExch swap
#define atomicAdd(p, v) swap(p, *(p) + (v))
#define atomicAnd(p, v) swap(p, *(p) & (v))
#define atomicOr(p, v) swap(p, *(p) | (v))
#define atomicXor(p, v) swap(p, *(p) ^ (v))
#define atomicMin(p, v) swap(p, min(*(p), v))
#define atomicMax(p, v) swap(p, max(*(p), v))
#define atomicInc(p, v) swap(p, *(p) >= (v) ? 0 : *(p) + 1)
#define atomicCAS(p, expected, v) swap(p, *(p) == (expected) ? (v) : *(p))
#define __nv_atomic_load_n(p, order, scope) *(p)
#define __nv_atomic_store_n(p, v, order, scope) *(p) = (v)
#define __nv_atomic_thread_fence(order, scope)
#define __pipeline_memcpy_async memcpy
#define __pipeline_commit()
#define __pipeline_wait_prior(groups)

// Integers

static u32 __popc(u32 a) { return __builtin_popcount(a); }
static u32 __popcll(u64 a) { return __builtin_popcountll(a); }
static u32 __clz(u32 a) { return a ? __builtin_clz(a) : 32; }
static u32 __clzll(u64 a) { return a ? __builtin_clzll(a) : 64; }
static u64 __brevll(u64 a) { u64 x = 0; for (int i = 0; i < 64; i++) x = x << 1 | (a >> i & 1); return x; }
static u32 __brev(u32 a) { return __brevll(a) >> 32; }
static s32 __mulhi(s32 a, s32 b) { return (s64) a * b >> 32; }
static u32 __umulhi(u32 a, u32 b) { return (u64) a * b >> 32; }
static s64 __mul64hi(s64 a, s64 b) { return (__int128) a * b >> 64; }
static u64 __umul64hi(u64 a, u64 b) { return (unsigned __int128) a * b >> 64; }
static u32 __sad(s32 a, s32 b, u32 c) { return llabs((s64) a - b) + c; }
static u32 __funnelshift_l(u32 low, u32 high, u32 by) { return ((u64) high << 32 | low) << (by & 31) >> 32; }

template <class T> static T __dp4a(T a, T b, T sum) {
  for (int i = 0; i < 32; i += 8) sum = (u32) sum + ((T) ((u32) a << i) >> 24) * ((T) ((u32) b << i) >> 24);
  return sum;
}

static u32 __byte_perm(u32 low, u32 high, u32 selector) {
  u32 x = 0;
  for (int i = 0; i < 4; i++) x |= (u8) (((u64) high << 32 | low) >> 8 * (selector >> 4 * i & 7)) << 8 * i;
  return x;
}

// Floats. NVIDIA's headers bring their own host code for most of what 16-bit floats do.

template <class T> static T addDown(volatile T a, volatile T b) {
  fesetround(FE_DOWNWARD);
  volatile T sum = a + b;
  fesetround(FE_TONEAREST);
  return sum;
}

// Rounded to odd, so that rounding it again is like rounding once.
static f64 oddFma(volatile f64 a, volatile f64 b, volatile f64 c) {
  feclearexcept(FE_INEXACT);
  fesetround(FE_TOWARDZERO);
  union { volatile f64 value; volatile u64 bits; } sum = {fma(a, b, c)};
  sum.bits |= fetestexcept(FE_INEXACT) != 0;
  fesetround(FE_TONEAREST);
  return sum.value;
}

static __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
  return {__double2half(oddFma((f32) a.x, (f32) b.x, (f32) c.x)), __double2half(oddFma((f32) a.y, (f32) b.y, (f32) c.y))};
}

static __nv_bfloat162 __hfma2(__nv_bfloat162 a, __nv_bfloat162 b, __nv_bfloat162 c) {
  return {__double2bfloat16(oddFma((f32) a.x, (f32) b.x, (f32) c.x)), __double2bfloat16(oddFma((f32) a.y, (f32) b.y, (f32) c.y))};
}

#define __fadd_rd addDown<f32>
#define __dadd_rd addDown<f64>
#define __fadd_rn(a, b) ((a) + (b))
#define __dadd_rn __fadd_rn
#define __fsub_rn(a, b) ((a) - (b))
#define __dsub_rn __fsub_rn
#define __fmul_rn(a, b) ((a) * (b))
#define __dmul_rn __fmul_rn
#define __fdiv_rn(a, b) ((a) / (b))
#define __fsqrt_rn sqrtf
#define rsqrtf(a) (1 / sqrt((f64) (a)))
#define __sinf sinf
#define __cosf cosf
#define __tanhf tanhf
#define __log2f log2f
