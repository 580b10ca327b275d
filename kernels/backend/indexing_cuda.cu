#include "base/cuda.cuh"
#include "kernels/backend/indexing.h"

namespace {

constexpr int THREADS = 256;

// Without a list, it only counts. The lanes that share a bucket take their places together, which
// spares atomics and keeps neighbours side by side.
__global__ void select_kernel(const __grid_constant__ Selection selection,
                              unsigned long long *cursors, uint32_t *list) {
    const uint32_t i = global_thread(), lane = threadIdx.x % WARP;
    int turn = 0, bucket = i < selection.count ? next_bucket(&selection, i, &turn) : -1;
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
        bucket = next_bucket(&selection, i, &turn);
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

Status select_particles(Device *device, const Selection *selection, Buffer *scratch, Buffer *list,
                        uint64_t *sizes, Report *report) {
    const size_t bytes = size_t(selection->buckets) * sizeof *sizes;
    const unsigned blocks = blocks_for(selection->count, THREADS);
    TRY(buffer_reserve(device, scratch, bytes, 0, report));
    auto *cursors = static_cast<unsigned long long *>(scratch->data);
    TRY(device->ops->fill(device, cursors, 0, bytes, report));
    TRY(launch(device, report, select_kernel, blocks, THREADS, *selection, cursors, nullptr));
    TRY(device->ops->download(device, sizes, cursors, bytes, report));
    size_t total = 0;
    for (int bucket = 0; bucket < selection->buckets; bucket++)
        total += sizes[bucket];
    TRY(buffer_reserve(device, list, (total + 1) * sizeof(uint32_t), 0, report));
    if (total == 0)
        return STATUS_OK;
    TRY(launch(device, report, start_kernel, 1, 1, cursors, selection->buckets));
    return launch(device, report, select_kernel, blocks, THREADS, *selection, cursors,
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
__global__ void move_kernel(const __grid_constant__ Packing packing) {
    const uint32_t words = packing.record_bytes / sizeof(uint32_t);
    const size_t at = size_t(blockIdx.x) * THREADS + threadIdx.x, k = at / words;
    if (k >= packing.count)
        return;
    uint32_t word = uint32_t(at - k * words);
    const ParticleColumn *column = packing.columns;
    for (; word >= column->bytes / sizeof(uint32_t); column++)
        word -= column->bytes / sizeof(uint32_t);
    uint32_t *in_column = static_cast<uint32_t *>(column->data) +
                          size_t(packing.index[k]) * (column->bytes / sizeof(uint32_t)) + word;
    uint32_t *in_record = static_cast<uint32_t *>(packing.records) + at;
    if (packing.unpacks)
        *in_column = *in_record;
    else
        *in_record = *in_column;
}

Status move(Device *device, const Packing *packing, Report *report) {
    const size_t words = size_t(packing->count) * (packing->record_bytes / sizeof(uint32_t));
    return launch(device, report, move_kernel, blocks_for(words, THREADS), THREADS, *packing);
}

__global__ void reflect_kernel(const __grid_constant__ Reflection reflection) {
    const size_t at = size_t(blockIdx.x) * THREADS + threadIdx.x, column = at / reflection.count;
    if (column < reflection.column_count)
        reflect_item(&reflection, &reflection.columns[column], uint32_t(at % reflection.count));
}

Status reflect(Device *device, const Reflection *reflection, Report *report) {
    const size_t items = size_t(reflection->count) * reflection->column_count;
    return launch(device, report, reflect_kernel, blocks_for(items, THREADS), THREADS, *reflection);
}

const Indexer indexer = {select_particles, assign, move, reflect};

} // namespace

const Indexer *indexer_on_gpu(void) {
    return &indexer;
}
