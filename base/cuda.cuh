// Checked CUDA calls, and launch arithmetic.
#ifndef SPUME_BASE_CUDA_CUH
#define SPUME_BASE_CUDA_CUH

#include "base/device.h"

#include <cuda_runtime.h>

#define TRY_CUDA(call, report)                                                                     \
    do {                                                                                           \
        const cudaError_t error = (call);                                                          \
        if (error != cudaSuccess)                                                                  \
            return fail((report), STATUS_RESOURCE, "the GPU failed: %s (%s:%d)",                   \
                        cudaGetErrorString(error), __FILE__, __LINE__);                            \
    } while (0)

constexpr int WARP = 32;
constexpr unsigned WHOLE_WARP = 0xffffffffu;

static inline cudaStream_t stream_of(const Device *device) {
    return static_cast<cudaStream_t>(device->stream);
}

static inline unsigned blocks_for(size_t items, unsigned per_block) {
    return static_cast<unsigned>((items + per_block - 1) / per_block);
}

// Queues a kernel on the device's stream. An empty grid is no work, and no error.
template <typename... Parameters, typename... Arguments>
static inline Status launch(const Device *device, Report *report, void (*kernel)(Parameters...),
                            dim3 blocks, unsigned threads, const Arguments &...arguments) {
    if (blocks.x == 0)
        return STATUS_OK;
    kernel<<<blocks, threads, 0, stream_of(device)>>>(arguments...);
    TRY_CUDA(cudaGetLastError(), report);
    return STATUS_OK;
}

static __device__ __forceinline__ uint32_t global_thread() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

#endif
