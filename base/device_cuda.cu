// A CUDA card as a device, with a stream of its own.
#include "base/cuda.cuh"
#include "base/process.h"

#include <atomic>
#include <cstdio>
#include <unistd.h>

namespace {

Status gpu_allocate(Device *device, void **data, size_t bytes, Report *report) {
    const cudaError_t outcome = cudaMalloc(data, bytes);
    if (outcome == cudaErrorMemoryAllocation) {
        (void)cudaGetLastError(); // Clears it: the card is still usable.
        *data = nullptr;
        return fail(report, STATUS_RESOURCE,
                    "out of GPU memory: needed %zu bytes beside the %zu in use, on a card of %zu; "
                    "try a larger spacing or --device cpu",
                    bytes, device->bytes, device->memory);
    }
    TRY_CUDA(outcome, report);
    return STATUS_OK;
}

// A failure here repeats one that an earlier call has reported.
void gpu_release(Device *, void *data) {
    (void)cudaFree(data);
}

Status gpu_wait(Device *device, Report *report) {
    TRY_CUDA(cudaStreamSynchronize(stream_of(device)), report);
    return STATUS_OK;
}

// CUDA stages pageable memory before it returns, so the caller may free `from` at once.
Status gpu_upload(Device *device, void *to, const void *from, size_t bytes, Report *report) {
    TRY_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream_of(device)), report);
    return STATUS_OK;
}

Status gpu_download(Device *device, void *to, const void *from, size_t bytes, Report *report) {
    TRY_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream_of(device)), report);
    return gpu_wait(device, report);
}

Status gpu_fill(Device *device, void *data, int byte, size_t bytes, Report *report) {
    TRY_CUDA(cudaMemsetAsync(data, byte, bytes, stream_of(device)), report);
    return STATUS_OK;
}

Status gpu_copy(Device *device, void *to, const void *from, size_t bytes, Report *report) {
    TRY_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(device)), report);
    return STATUS_OK;
}

Status gpu_allocate_pinned(Device *, void **data, size_t bytes, Report *report) {
    *data = nullptr;
    TRY_CUDA(cudaMallocHost(data, bytes), report);
    return STATUS_OK;
}

// Queued work may still use it.
void gpu_release_pinned(Device *device, void *data) {
    if (device_is_inherited(device))
        return;
    (void)cudaStreamSynchronize(stream_of(device));
    (void)cudaFreeHost(data);
}

Status gpu_mark(Device *device, Report *report) {
    TRY_CUDA(cudaEventRecord(static_cast<cudaEvent_t>(device->event), stream_of(device)), report);
    return STATUS_OK;
}

Status gpu_wait_for_mark(Device *device, Report *report) {
    TRY_CUDA(cudaEventSynchronize(static_cast<cudaEvent_t>(device->event)), report);
    return STATUS_OK;
}

Status gpu_select(Device *device, Report *report) {
    if (device->card > 0)
        TRY_CUDA(cudaSetDevice(device->card), report);
    return STATUS_OK;
}

void gpu_close(Device *device) {
    (void)cudaEventDestroy(static_cast<cudaEvent_t>(device->event));
    (void)cudaStreamDestroy(stream_of(device));
}

const DeviceOps gpu_ops = {
    gpu_allocate, gpu_release,       gpu_upload, gpu_download,        gpu_fill,
    gpu_wait,     gpu_close,         gpu_copy,   gpu_allocate_pinned, gpu_release_pinned,
    gpu_mark,     gpu_wait_for_mark, gpu_select};

// Asking for its attributes shows whether this build has code for the card.
__global__ void empty_kernel() {
}

// The process in which CUDA started. In one forked from it, any call to CUDA may hang.
std::atomic<pid_t> cuda_process;

Status refuse_forked(Report *report) {
    return fail(report, STATUS_RESOURCE,
                "no usable GPU: this process was forked from one that had used CUDA; start it "
                "afresh (in Python, with multiprocessing's \"spawn\")");
}

} // namespace

Status device_open_gpu(Device *device, int turn, Report *report) {
    *device = Device{};
    if (cuda_process != 0 && cuda_process != getpid())
        return refuse_forked(report);
    int count = 0;
    const cudaError_t found = cudaGetDeviceCount(&count);
    if (found == cudaErrorInitializationError && thread_was_forked()) // The host had used CUDA.
        return refuse_forked(report);
    if (found == cudaErrorInsufficientDriver)
        return fail(report, STATUS_RESOURCE,
                    "no usable GPU: the NVIDIA driver is missing, or too old for CUDA %d",
                    CUDART_VERSION / 1000);
    if (found != cudaSuccess || count == 0)
        return fail(report, STATUS_RESOURCE, "no usable GPU: %s", cudaGetErrorString(found));
    cuda_process = getpid();

    cudaDeviceProp card;
    if (turn > 0)
        TRY_CUDA(cudaSetDevice(turn % count), report);
    TRY_CUDA(cudaGetDeviceProperties(&card, turn % count), report);
    cudaFuncAttributes attributes;
    const cudaError_t loaded = cudaFuncGetAttributes(&attributes, empty_kernel);
    if (loaded != cudaSuccess)
        return device_refuse_card(card.name, 10 * card.major + card.minor, CUDART_VERSION / 1000,
                                  cudaGetErrorString(loaded), report);
    TRY_CUDA(cudaDeviceGetAttribute(&device->double_cost,
                                    cudaDevAttrSingleToDoublePrecisionPerfRatio, turn % count),
             report);

    cudaStream_t stream;
    TRY_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), report);
    cudaEvent_t event;
    const cudaError_t made = cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    if (made != cudaSuccess)
        (void)cudaStreamDestroy(stream);
    TRY_CUDA(made, report);
    device->ops = &gpu_ops;
    device->is_gpu = true;
    device->card = turn % count;
    device->process = getpid();
    device->stream = stream;
    device->event = event;
    device->multiprocessors = card.multiProcessorCount;
    device->launches_early = attributes.ptxVersion >= 90;
    device->memory = card.totalGlobalMem;
    device->shared_bytes = attributes.ptxVersion >= 75 ? card.sharedMemPerMultiprocessor : 0;
    device->shared_reserve = card.sharedMemPerMultiprocessor - card.sharedMemPerBlockOptin;
    (void)snprintf(device->name, sizeof device->name, "%s", card.name);
    return STATUS_OK;
}
