/*
 * A libcuda for tests. It is compiled against NVIDIA's cuda.h, so its symbols and signatures are
 * the real ones. It polices contexts and calling conventions, and hands the rest to FakeGpu.java.
 * Until a host is attached, every call that would reach it succeeds and does nothing.
 */
#include <cuda.h>
#include <stdint.h>
#include <stdio.h>

/* Later headers map it to a symbol that CUDA 12.0 drivers lack. */
#undef cuEventElapsedTime

/* A call's first argument is the ordinal of the GPU that it is for. */
typedef CUresult (*Host)(const char *call, const int64_t *arguments);

/* Handles differ from ordinals, so that a mix-up shows. */
enum { GPUS = 2, FIRST_DEVICE = 40 };

static _Atomic Host host;
static struct CUctx_st {
  _Atomic int retained;
} primary[GPUS];
static _Thread_local CUcontext current;

void attachHost(Host newHost) { host = newHost; }

static _Atomic int capabilities[GPUS] = {90, 75};

void setCapability(int ordinal, int capability) { capabilities[ordinal] = capability; }

int retainedContexts(void) { return primary[0].retained + primary[1].retained; }

static CUresult forward(const char *call, const int64_t *arguments) {
  Host attached = host;
  return attached ? attached(call, arguments) : CUDA_SUCCESS;
}

static int isLive(CUcontext context) {
  return context >= primary && context < primary + GPUS && context->retained > 0;
}

/* The host hears of a broken rule too, since the caller may ignore the result. */
#define REQUIRE(condition, error)                  \
  if (!(condition)) {                              \
    forward("broke " #condition, (int64_t[]){0});  \
    return CUDA_ERROR_##error;                     \
  }
#define REQUIRE_DEVICE() \
  REQUIRE(device >= FIRST_DEVICE && device < FIRST_DEVICE + GPUS, INVALID_DEVICE)
#define FORWARD(...) forward(__func__, (int64_t[]){__VA_ARGS__})
#define IN_CONTEXT(...)                                      \
  (isLive(current) ? FORWARD(current - primary, __VA_ARGS__) \
                   : (forward("no context", (int64_t[]){0}), CUDA_ERROR_INVALID_CONTEXT))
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
    NAME(CUDA_ERROR_OUT_OF_MEMORY);
    NAME(CUDA_ERROR_INVALID_CONTEXT);
    NAME(CUDA_ERROR_INVALID_PTX);
    NAME(CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
    NAME(CUDA_ERROR_JIT_COMPILER_NOT_FOUND);
    NAME(CUDA_ERROR_ILLEGAL_ADDRESS);
    NAME(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
    NAME(CUDA_ERROR_MPS_CLIENT_TERMINATED);
    NAME(CUDA_ERROR_EXTERNAL_DEVICE);
    default:
      *text = NULL;
      return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuGetErrorString(CUresult error, const char **text) { return cuGetErrorName(error, text); }

CUresult cuDeviceGetCount(int *count) {
  *count = GPUS;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  REQUIRE(ordinal >= 0 && ordinal < GPUS, INVALID_DEVICE);
  *device = FIRST_DEVICE + ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  REQUIRE_DEVICE();
  snprintf(name, length, "Fake GPU");
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  REQUIRE_DEVICE();
  *bytes = 256 << 20;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  REQUIRE_DEVICE();
  int first = device == FIRST_DEVICE;
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      *value = capabilities[!first] / 10;
      break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      *value = capabilities[!first] % 10;
      break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      *value = first ? 132 : 40;
      break;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
      *value = first ? 2048 : 1024;
      break;
    default:
      REQUIRE(attribute == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, INVALID_VALUE);
      *value = (first ? 227 : 64) << 10;
  }
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  REQUIRE_DEVICE();
  *context = &primary[device - FIRST_DEVICE];
  (*context)->retained++;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  REQUIRE_DEVICE();
  CUcontext context = &primary[device - FIRST_DEVICE];
  REQUIRE(isLive(context), INVALID_CONTEXT);
  return --context->retained == 0 ? FORWARD(context - primary) : CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  REQUIRE(context == NULL || isLive(context), INVALID_CONTEXT);
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned int flags) {
  REQUIRE(flags == CU_STREAM_NON_BLOCKING, INVALID_VALUE);
  return IN_CONTEXT(ADDRESS(stream));
}

CUresult cuStreamSynchronize(CUstream stream) {
  return IN_CONTEXT(ADDRESS(stream));
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags) {
  REQUIRE(flags == 0, INVALID_VALUE);
  return IN_CONTEXT(ADDRESS(stream), ADDRESS(event));
}

CUresult cuStreamDestroy(CUstream stream) {
  return IN_CONTEXT(ADDRESS(stream));
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  REQUIRE(stream != NULL && stream != CU_STREAM_LEGACY, STREAM_CAPTURE_UNSUPPORTED);
  /* Any other mode forbids allocations meanwhile, and ties the capture to one OS thread. */
  REQUIRE(mode == CU_STREAM_CAPTURE_MODE_RELAXED, NOT_SUPPORTED);
  return IN_CONTEXT(ADDRESS(stream));
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  *graph = NULL;
  return IN_CONTEXT(ADDRESS(stream), ADDRESS(graph));
}

CUresult cuGraphInstantiate(CUgraphExec *executable, CUgraph graph, unsigned long long flags) {
  REQUIRE(flags == 0, INVALID_VALUE);
  return IN_CONTEXT(ADDRESS(executable), ADDRESS(graph));
}

CUresult cuGraphDestroy(CUgraph graph) {
  return IN_CONTEXT(ADDRESS(graph));
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  return IN_CONTEXT(ADDRESS(executable), ADDRESS(stream));
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  return IN_CONTEXT(ADDRESS(executable));
}

CUresult cuEventCreate(CUevent *event, unsigned int flags) {
  REQUIRE(flags == CU_EVENT_DEFAULT || flags == CU_EVENT_DISABLE_TIMING, INVALID_VALUE);
  return IN_CONTEXT(ADDRESS(event), flags == CU_EVENT_DEFAULT);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return IN_CONTEXT(ADDRESS(event), ADDRESS(stream));
}

CUresult cuEventQuery(CUevent event) {
  return IN_CONTEXT(ADDRESS(event));
}

CUresult cuEventSynchronize(CUevent event) {
  return IN_CONTEXT(ADDRESS(event));
}

CUresult cuEventDestroy(CUevent event) {
  return IN_CONTEXT(ADDRESS(event));
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  return IN_CONTEXT(ADDRESS(milliseconds), ADDRESS(start), ADDRESS(end));
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  REQUIRE(bytes > 0, INVALID_VALUE);
  return IN_CONTEXT(ADDRESS(address), bytes);
}

CUresult cuMemFree(CUdeviceptr address) {
  return IN_CONTEXT(address);
}

CUresult cuMemHostAlloc(void **memory, size_t bytes, unsigned int flags) {
  REQUIRE(bytes > 0 && flags == 0, INVALID_VALUE);
  return IN_CONTEXT(ADDRESS(memory), bytes);
}

CUresult cuMemFreeHost(void *memory) {
  return IN_CONTEXT(ADDRESS(memory));
}

CUresult cuMemHostRegister(void *memory, size_t bytes, unsigned int flags) {
  REQUIRE(bytes > 0 && flags == 0, INVALID_VALUE);
  REQUIRE(ADDRESS(memory) % 4096 == 0 && bytes % 4096 == 0, INVALID_VALUE);
  return IN_CONTEXT(ADDRESS(memory), bytes);
}

CUresult cuMemHostUnregister(void *memory) {
  return IN_CONTEXT(ADDRESS(memory));
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, size_t count, CUstream stream) {
  return IN_CONTEXT(address, value, count, ADDRESS(stream));
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr target, const void *source, size_t bytes, CUstream stream) {
  return IN_CONTEXT(target, ADDRESS(source), bytes, ADDRESS(stream));
}

CUresult cuMemcpyDtoHAsync(void *target, CUdeviceptr source, size_t bytes, CUstream stream) {
  return IN_CONTEXT(ADDRESS(target), source, bytes, ADDRESS(stream));
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr target, CUdeviceptr source, size_t bytes, CUstream stream) {
  return IN_CONTEXT(target, source, bytes, ADDRESS(stream));
}

CUresult cuMemcpyPeerAsync(CUdeviceptr target, CUcontext to, CUdeviceptr source, CUcontext from,
                           size_t bytes, CUstream stream) {
  REQUIRE(isLive(to) && isLive(from), INVALID_VALUE);
  return IN_CONTEXT(target, source, bytes, ADDRESS(stream), to - primary, from - primary);
}

CUresult cuTensorMapEncodeTiled(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank,
                                void *address, const cuuint64_t *extents, const cuuint64_t *strides,
                                const cuuint32_t *box, const cuuint32_t *elementStrides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
#define TYPE(name, bytes) [CU_TENSOR_MAP_DATA_TYPE_##name] = {#name, bytes}
  static const struct {
    const char *name;
    unsigned int bytes;
  } types[] = {TYPE(UINT8, 1),   TYPE(UINT16, 2),  TYPE(UINT32, 4),  TYPE(INT32, 4),
               TYPE(UINT64, 8),  TYPE(INT64, 8),   TYPE(FLOAT16, 2), TYPE(FLOAT32, 4),
               TYPE(FLOAT64, 8), TYPE(BFLOAT16, 2)};
  static const unsigned int spans[] = {[CU_TENSOR_MAP_SWIZZLE_32B] = 32,
                                       [CU_TENSOR_MAP_SWIZZLE_64B] = 64,
                                       [CU_TENSOR_MAP_SWIZZLE_128B] = 128};
  REQUIRE(!isLive(current) || capabilities[current - primary] >= 90, NOT_SUPPORTED);
  REQUIRE(type <= CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, NOT_SUPPORTED);
  REQUIRE(swizzle <= CU_TENSOR_MAP_SWIZZLE_128B, NOT_SUPPORTED);
  REQUIRE(interleave == CU_TENSOR_MAP_INTERLEAVE_NONE, NOT_SUPPORTED);
  REQUIRE(fill == CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, NOT_SUPPORTED);
  REQUIRE(promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B, INVALID_VALUE);
  REQUIRE(ADDRESS(map) % 64 == 0 && ADDRESS(address) % 16 == 0, INVALID_VALUE);
  REQUIRE(rank >= 1 && rank <= 5 && strides != NULL, INVALID_VALUE);
  for (unsigned int i = 0; i < rank; i++) {
    REQUIRE(extents[i] >= 1 && extents[i] <= 1ull << 32, INVALID_VALUE);
    REQUIRE(i == 0 || (strides[i - 1] % 16 == 0 && strides[i - 1] < 1ull << 40), INVALID_VALUE);
    REQUIRE(box[i] >= 1 && box[i] <= 256, INVALID_VALUE);
    REQUIRE(elementStrides[i] == 1, NOT_SUPPORTED);
  }
  unsigned int rowBytes = box[0] * types[type].bytes;
  REQUIRE(rowBytes % 16 == 0 && (spans[swizzle] == 0 || rowBytes <= spans[swizzle]), INVALID_VALUE);
  return IN_CONTEXT(ADDRESS(map), ADDRESS(types[type].name), rank, ADDRESS(address),
                    ADDRESS(extents), ADDRESS(strides), ADDRESS(box), spans[swizzle]);
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned int count,
                            CUjit_option *options, void **values) {
  void *log = NULL, *logBytes = NULL, *lineInfo = NULL;
  for (unsigned int i = 0; i < count; i++) {
    if (options[i] == CU_JIT_ERROR_LOG_BUFFER) {
      log = values[i];
    } else if (options[i] == CU_JIT_GENERATE_LINE_INFO) {
      lineInfo = values[i];
    } else {
      REQUIRE(options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, INVALID_VALUE);
      logBytes = values[i];
    }
  }
  return IN_CONTEXT(ADDRESS(module), ADDRESS(image), ADDRESS(log), ADDRESS(logBytes),
                    ADDRESS(lineInfo));
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  return IN_CONTEXT(ADDRESS(function), ADDRESS(module), ADDRESS(name));
}

CUresult cuModuleUnload(CUmodule module) {
  return IN_CONTEXT(ADDRESS(module));
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ||
              attribute == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
          INVALID_VALUE);
  return IN_CONTEXT(ADDRESS(value), attribute == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, ADDRESS(function));
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, INVALID_VALUE);
  return IN_CONTEXT(ADDRESS(function), value);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **kernelParams,
                          void **extra) {
  unsigned int gridX = config->gridDimX, gridY = config->gridDimY, gridZ = config->gridDimZ;
  unsigned int blockX = config->blockDimX, blockY = config->blockDimY, blockZ = config->blockDimZ;
  unsigned int sharedBytes = config->sharedMemBytes;
  CUstream stream = config->hStream;
  REQUIRE(config->attrs == NULL && config->numAttrs == 0, NOT_SUPPORTED);
  REQUIRE(kernelParams == NULL || extra == NULL, INVALID_VALUE);
  REQUIRE(gridX && gridY && gridZ && blockX && blockY && blockZ, INVALID_VALUE);
  REQUIRE(gridX <= INT32_MAX && gridY <= 65535 && gridZ <= 65535 && blockZ <= 64, INVALID_VALUE);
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
  return IN_CONTEXT(ADDRESS(function), gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes,
                    ADDRESS(buffer), bytes, ADDRESS(stream), ADDRESS(kernelParams));
}
