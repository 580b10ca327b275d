#include "base/cuda.cuh"
#include "kernels/share/chores.h"

namespace {

constexpr int THREADS = 256;

// Without a list, it only counts. The lanes that share a bucket take their places together, which
// spares atomics and keeps neighbours side by side.
__global__ void deal_kernel(const __grid_constant__ Deal deal, unsigned long long *cursors,
                            uint32_t *list) {
    const uint32_t i = global_thread(), lane = threadIdx.x % WARP;
    int turn = 0, bucket = i < deal.count ? deal_next(&deal, i, &turn) : -1;
    while (__any_sync(WHOLE_WARP, bucket >= 0)) {
        const uint32_t alike = __match_any_sync(WHOLE_WARP, bucket);
        const uint32_t first = __ffs(int(alike)) - 1;
        uint32_t place = 0;
        if (lane == first && bucket >= 0)
            place = uint32_t(atomicAdd(cursors + bucket, (unsigned long long)__popc(alike)));
        place = __shfl_sync(WHOLE_WARP, place, first) + __popc(alike & ((1u << lane) - 1));
        if (bucket < 0)
            continue;
        if (list)
            list[place] = i;
        bucket = deal_next(&deal, i, &turn);
    }
}

// From each bucket's size to its start.
__global__ void start_kernel(unsigned long long *cursors, int buckets) {
    unsigned long long total = 0;
    for (int bucket = 0; bucket < buckets; bucket++) {
        const unsigned long long size = cursors[bucket];
        cursors[bucket] = total;
        total += size;
    }
}

Status deal(Device *device, const Deal *deal, Buffer *scratch, Buffer *list, uint64_t *sizes,
            Report *report) {
    const size_t bytes = size_t(deal->buckets) * sizeof *sizes;
    const unsigned blocks = blocks_for(deal->count, THREADS);
    TRY(buffer_reserve(device, scratch, bytes, 0, report));
    auto *cursors = static_cast<unsigned long long *>(scratch->data);
    TRY(device->ops->fill(device, cursors, 0, bytes, report));
    TRY(launch(device, report, deal_kernel, blocks, THREADS, *deal, cursors, nullptr));
    TRY(device->ops->download(device, sizes, cursors, bytes, report));
    size_t total = 0;
    for (int bucket = 0; bucket < deal->buckets; bucket++)
        total += sizes[bucket];
    TRY(buffer_reserve(device, list, (total + 1) * sizeof(uint32_t), 0, report));
    if (total == 0)
        return STATUS_OK;
    TRY(launch(device, report, start_kernel, 1, 1, cursors, deal->buckets));
    return launch(device, report, deal_kernel, blocks, THREADS, *deal, cursors,
                  static_cast<uint32_t *>(list->data));
}

__global__ void assign_kernel(const __grid_constant__ Assignment assignment) {
    if (global_thread() < assignment.count)
        assign_item(&assignment, global_thread());
}

Status assign(Device *device, const Assignment *assignment, Report *report) {
    return launch(device, report, assign_kernel, blocks_for(assignment->count, THREADS), THREADS,
                  *assignment);
}

// A thread for each word of the records, which may lie across the bus and must be met in order.
__global__ void move_kernel(const __grid_constant__ Parcel parcel) {
    const uint32_t words = parcel.record_bytes / sizeof(uint32_t);
    const size_t at = size_t(blockIdx.x) * THREADS + threadIdx.x, k = at / words;
    if (k >= parcel.count)
        return;
    uint32_t word = uint32_t(at - k * words);
    const Column *column = parcel.columns;
    for (; word >= column->bytes / sizeof(uint32_t); column++)
        word -= column->bytes / sizeof(uint32_t);
    uint32_t *in_column = static_cast<uint32_t *>(column->data) +
                          size_t(parcel.index[k]) * (column->bytes / sizeof(uint32_t)) + word;
    uint32_t *in_record = static_cast<uint32_t *>(parcel.records) + at;
    if (parcel.unpacks)
        *in_column = *in_record;
    else
        *in_record = *in_column;
}

Status move(Device *device, const Parcel *parcel, Report *report) {
    const size_t words = size_t(parcel->count) * (parcel->record_bytes / sizeof(uint32_t));
    return launch(device, report, move_kernel, blocks_for(words, THREADS), THREADS, *parcel);
}

const Chores chores = {deal, assign, move};

} // namespace

const Chores *chores_on_gpu(void) {
    return &chores;
}
