/*
 * A driver that does nothing, so that only the caller's time is left. It describes an H100.
 * scripts/benchmark adds an empty function for each other call that the runtime binds.
 */
#include <stdint.h>
#include <stdlib.h>

#define GIVES(name, type, value) \
  int name(type *result) {       \
    *result = value;             \
    return 0;                    \
  }

/* JCuda's way in. */
int cuLaunchKernel(void) { return 0; }

GIVES(cuDeviceGet, int, 0)
GIVES(cuDeviceGetCount, int, 1)
GIVES(cuDevicePrimaryCtxRetain, uint64_t, 1)
GIVES(cuDeviceTotalMem_v2, uint64_t, 80ull << 30)
GIVES(cuEventCreate, uint64_t, 1)
GIVES(cuGraphInstantiateWithFlags, uint64_t, 1)
GIVES(cuModuleGetFunction, uint64_t, 1)
GIVES(cuModuleLoadDataEx, uint64_t, 1)
GIVES(cuStreamCreate, uint64_t, 1)

/* Arrays lie apart and aligned, so launches pass the tests of the fast entries. */
static uint64_t lastAddress;
GIVES(cuMemAlloc_v2, uint64_t, lastAddress += 1ull << 36)

int cuMemHostAlloc(void **memory, size_t bytes) {
  *memory = calloc(1, bytes);
  return 0;
}

int cuDeviceGetAttribute(int *value, int attribute) {
  enum { MULTIPROCESSORS = 16, THREADS_IN_EACH = 39, MAJOR = 75, SHARED_BYTES = 97, COUNT };
  static const int values[COUNT] = {
      [MULTIPROCESSORS] = 132, [THREADS_IN_EACH] = 2048, [MAJOR] = 9, [SHARED_BYTES] = 227 << 10};
  *value = attribute < COUNT ? values[attribute] : 0;
  return 0;
}

int cuFuncGetAttribute(int *value, int attribute) {
  enum { THREADS_IN_BLOCK = 0 };
  *value = attribute == THREADS_IN_BLOCK ? 1024 : 0;
  return 0;
}
