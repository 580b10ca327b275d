// Checked CUDA calls, and launch arithmetic.
#ifndef SPUME_BASE_CUDA_CUH
#define SPUME_BASE_CUDA_CUH

#include "base/device.h"

#include <algorithm>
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

struct LaunchShape {
    dim3 blocks;
    unsigned threads;
    size_t shared_bytes;
};

// Likewise, but the kernel may start before the one ahead of it has ended, which hides the time
// that a launch takes. Before await_earlier_kernels it may only read what no queued kernel writes.
template <typename... Parameters, typename... Arguments>
static inline Status launch_early(const Device *device, Report *report,
                                  void (*kernel)(Parameters...), LaunchShape shape,
                                  const Arguments &...arguments) {
    if (shape.blocks.x == 0)
        return STATUS_OK;
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {
        shape.blocks,      shape.threads, shape.shared_bytes,
        stream_of(device), &early,        device->launches_early ? 1u : 0u};
    TRY_CUDA(cudaLaunchKernelEx(&config, kernel, arguments...), report);
    return STATUS_OK;
}

template <typename... Parameters, typename... Arguments>
static inline Status launch_early(const Device *device, Report *report,
                                  void (*kernel)(Parameters...), dim3 blocks, unsigned threads,
                                  const Arguments &...arguments) {
    return launch_early(device, report, kernel, LaunchShape{blocks, threads, 0}, arguments...);
}

// Hides how a word was made, so that the compiler does not work it out anew at each use.
static __device__ __forceinline__ uint32_t opaque(uint32_t word) {
    asm("" : "+r"(word));
    return word;
}

static __device__ __forceinline__ uint32_t shared_address(const void *pointer) {
    return opaque(uint32_t(__cvta_generic_to_shared(pointer)));
}

template <typename Element>
static __device__ __forceinline__ Element *in_shared_memory(uint32_t address) {
    return static_cast<Element *>(__cvta_shared_to_generic(address));
}

// Launch bounds may not ask for more than a multiprocessor holds. Every card holds the second pair.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900
constexpr int MOST_RESIDENT_BLOCKS = 32, MOST_RESIDENT_THREADS = 2048;
#else
constexpr int MOST_RESIDENT_BLOCKS = 16, MOST_RESIDENT_THREADS = 1024;
#endif

constexpr int blocks_that_fit(int wanted, int threads) {
    return std::min({wanted, MOST_RESIDENT_BLOCKS, MOST_RESIDENT_THREADS / threads});
}

static __device__ __forceinline__ void prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

static __device__ __forceinline__ void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// The kernel ahead lets this one start only once all before it have ended. So this may use their
// results, and must await that one before it ends.
static __device__ __forceinline__ void run_beside_last_kernel() {
#if __CUDA_ARCH__ >= 900
    __threadfence();
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Of ints, or of unsigned ones. These are called by a whole warp.
template <typename Word> static __device__ __forceinline__ Word warp_max(Word value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(WHOLE_WARP, value);
#else
    for (int apart = WARP / 2; apart > 0; apart /= 2)
        value = max(value, __shfl_xor_sync(WHOLE_WARP, value, apart));
    return value;
#endif
}

template <typename Integer> static __device__ __forceinline__ Integer warp_sum(Integer value) {
#pragma unroll
    for (int apart = WARP / 2; apart > 0; apart /= 2)
        value += __shfl_xor_sync(WHOLE_WARP, value, apart);
    return value;
}

static __device__ __forceinline__ uint32_t global_thread() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

#endif
