/*
 * A libcuda for tests. It is compiled against NVIDIA's cuda.h, so its symbols and signatures are
 * the real ones. It polices contexts and calling conventions, and hands the rest to FakeGpu.java.
 * Until a host is attached, every call that would reach it succeeds and does nothing.
 */
#include <cuda.h>
#include <stdint.h>
#include <stdio.h>

typedef CUresult (*Host)(const char *call, const int64_t *arguments);

static Host host;
static struct CUctx_st {
  _Atomic int retained;
} primary;
static _Thread_local CUcontext current;

/* Unlike its ordinal, so that a mix-up shows. */
enum { DEVICE = 40 };

void attachHost(Host newHost) { host = newHost; }

int retainedContexts(void) { return primary.retained; }

#define REQUIRE(condition, error) \
  if (!(condition)) return CUDA_ERROR_##error
#define REQUIRE_CONTEXT() REQUIRE(current == &primary && primary.retained > 0, INVALID_CONTEXT)
#define FORWARD(...) (host ? host(__func__, (int64_t[]){__VA_ARGS__}) : CUDA_SUCCESS)
#define ADDRESS(pointer) ((int64_t)(intptr_t)(pointer))

CUresult cuInit(unsigned int flags) {
  REQUIRE(flags == 0, INVALID_VALUE);
  return FORWARD(0);
}

CUresult cuGetErrorName(CUresult error, const char **text) {
#define NAME(constant) \
  case constant:       \
    *text = #constant; \
    return CUDA_SUCCESS
  switch (error) {
    NAME(CUDA_ERROR_INVALID_VALUE);
    NAME(CUDA_ERROR_INVALID_CONTEXT);
    NAME(CUDA_ERROR_INVALID_PTX);
    NAME(CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
    NAME(CUDA_ERROR_ILLEGAL_ADDRESS);
    NAME(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
    default:
      *text = NULL;
      return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuGetErrorString(CUresult error, const char **text) { return cuGetErrorName(error, text); }

CUresult cuDeviceGetCount(int *count) {
  *count = 1;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  REQUIRE(ordinal == 0, INVALID_DEVICE);
  *device = DEVICE;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  REQUIRE(device == DEVICE, INVALID_DEVICE);
  snprintf(name, length, "Fake GPU");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  REQUIRE(device == DEVICE, INVALID_DEVICE);
  int major = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
  REQUIRE(major || attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, INVALID_VALUE);
  *value = major ? 7 : 5;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  REQUIRE(device == DEVICE, INVALID_DEVICE);
  primary.retained++;
  *context = &primary;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  REQUIRE(device == DEVICE, INVALID_DEVICE);
  REQUIRE(primary.retained > 0, INVALID_CONTEXT);
  primary.retained--;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  REQUIRE(context == NULL || context == &primary, INVALID_CONTEXT);
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  REQUIRE_CONTEXT();
  REQUIRE(stream == NULL, INVALID_HANDLE);
  return FORWARD(0);
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  REQUIRE_CONTEXT();
  REQUIRE(bytes > 0, INVALID_VALUE);
  return FORWARD(ADDRESS(address), bytes);
}

CUresult cuMemFree(CUdeviceptr address) {
  REQUIRE_CONTEXT();
  return FORWARD(address);
}

CUresult cuMemsetD8(CUdeviceptr address, unsigned char value, size_t count) {
  REQUIRE_CONTEXT();
  return FORWARD(address, value, count);
}

CUresult cuMemcpyHtoD(CUdeviceptr target, const void *source, size_t bytes) {
  REQUIRE_CONTEXT();
  return FORWARD(target, ADDRESS(source), bytes);
}

CUresult cuMemcpyDtoH(void *target, CUdeviceptr source, size_t bytes) {
  REQUIRE_CONTEXT();
  return FORWARD(ADDRESS(target), source, bytes);
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned int count,
                            CUjit_option *options, void **values) {
  REQUIRE_CONTEXT();
  void *log = NULL, *logBytes = NULL;
  for (unsigned int i = 0; i < count; i++) {
    if (options[i] == CU_JIT_ERROR_LOG_BUFFER) {
      log = values[i];
    } else {
      REQUIRE(options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, INVALID_VALUE);
      logBytes = values[i];
    }
  }
  return FORWARD(ADDRESS(module), ADDRESS(image), ADDRESS(log), ADDRESS(logBytes));
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  REQUIRE_CONTEXT();
  return FORWARD(ADDRESS(function), ADDRESS(module), ADDRESS(name));
}

CUresult cuModuleUnload(CUmodule module) {
  REQUIRE_CONTEXT();
  return FORWARD(ADDRESS(module));
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  REQUIRE_CONTEXT();
  REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, INVALID_VALUE);
  *value = 1024;
  return FORWARD(ADDRESS(value), ADDRESS(function));
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  REQUIRE_CONTEXT();
  return FORWARD(ADDRESS(function), attribute, value);
}

CUresult cuLaunchKernel(CUfunction function, unsigned int gridX, unsigned int gridY,
                        unsigned int gridZ, unsigned int blockX, unsigned int blockY,
                        unsigned int blockZ, unsigned int sharedBytes, CUstream stream,
                        void **kernelParams, void **extra) {
  REQUIRE_CONTEXT();
  REQUIRE(stream == NULL, INVALID_HANDLE);
  REQUIRE(kernelParams == NULL, NOT_SUPPORTED);
  REQUIRE(gridX && gridY && gridZ && blockX && blockY && blockZ, INVALID_VALUE);
  void *buffer = NULL;
  size_t bytes = 0;
  for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer = extra[1];
    } else {
      REQUIRE(extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE, INVALID_VALUE);
      bytes = *(size_t *)extra[1];
    }
  }
  return FORWARD(ADDRESS(function), gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes,
                 ADDRESS(buffer), bytes);
}
