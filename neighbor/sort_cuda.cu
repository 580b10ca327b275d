// The sort by cell on the GPU: a counting sort, with CUB's scan for the cells' starts.
#include "base/cuda.cuh"
#include "neighbor/search.h"
#include "neighbor/search_position.cuh"

#include <cub/device/device_scan.cuh>

namespace {

constexpr int THREADS = 256;

// Counts each cell's particles into `starts`. The order of their arrival is left to chance.
__global__ void make_keys(const __grid_constant__ Grid grid, const Vec3 *position,
                          const uint32_t *group, uint32_t count, uint32_t *keys, uint32_t *arrivals,
                          uint32_t *starts) {
    const uint32_t i = global_thread();
    if (i >= count)
        return;
    const uint32_t key = keys[i] = sort_key(&grid, position[i], group[i]);
    arrivals[i] = atomicAdd(&starts[key], 1);
}

// The particles in the order of their cells.
struct Binned {
    uint32_t *keys, *ids, *order;
    const uint32_t *starts;
};

__global__ void bin_particles(const uint32_t *keys, const uint32_t *arrivals, const uint32_t *id,
                              uint32_t count, Binned binned) {
    await_earlier_kernels();
    const uint32_t i = global_thread();
    if (i >= count)
        return;
    const uint32_t key = keys[i], place = binned.starts[key] + arrivals[i];
    binned.keys[place] = key;
    binned.ids[place] = id[i];
    binned.order[place] = i;
}

// The ith particle's place in its cell is the number of smaller ids there. Absent ones stay put.
__device__ uint32_t place_by_id(Binned binned, uint32_t absent, uint32_t i) {
    const uint32_t key = binned.keys[i], own = binned.ids[i];
    if (key == absent)
        return i;
    uint32_t place = binned.starts[key];
    for (uint32_t k = place, end = binned.starts[key + 1]; k < end; k++) {
        const uint32_t other = binned.ids[k];
        place += other < own || (other == own && k != i && binned.order[k] < binned.order[i]);
    }
    return place;
}

struct Moves {
    ParticleColumn column[MAX_COLUMNS];
    char *copy[MAX_COLUMNS];
    int count;
};

template <typename Word>
__device__ void move_words(void *to, const void *from, uint32_t bytes, uint32_t i, uint32_t j) {
    const uint32_t words = bytes / sizeof(Word);
    for (uint32_t w = 0; w < words; w++)
        static_cast<Word *>(to)[size_t(i) * words + w] =
            __ldg(static_cast<const Word *>(from) + size_t(j) * words + w);
}

__device__ void move_element(void *to, const void *from, uint32_t bytes, uint32_t i, uint32_t j) {
    if (bytes % sizeof(uint4) == 0)
        move_words<uint4>(to, from, bytes, i, j);
    else if (bytes % sizeof(uint2) == 0)
        move_words<uint2>(to, from, bytes, i, j);
    else
        move_words<uint32_t>(to, from, bytes, i, j);
}

// Gathers every column into its copy, and writes the search positions.
__global__ void gather_columns(const __grid_constant__ Moves moves, Grid grid, const Vec3 *position,
                               const uint32_t *group, Binned binned, uint32_t count,
                               uint4 *search_positions) {
    await_earlier_kernels();
    const uint32_t i = global_thread();
    if (i >= count)
        return;
    const uint32_t to = place_by_id(binned, grid.cell_count, i), j = binned.order[i];
    if (i == 0) // The search reads a little beyond the end.
        for (int k = 0; k < VECTOR_SPARE; k++)
            search_positions[count + k] = uint4{};
    search_positions[to] = search_position(&grid, position[j], group[j]);
    for (int c = 0; c < moves.count; c++)
        move_element(moves.copy[c], moves.column[c].data, moves.column[c].bytes, to, j);
}

// A row of blocks for each column.
__global__ void restore_columns(const __grid_constant__ Moves moves, uint32_t count) {
    await_earlier_kernels();
    const ParticleColumn column = moves.column[blockIdx.y];
    const size_t bytes = size_t(column.bytes) * count, whole = bytes / sizeof(uint4);
    const char *copy = moves.copy[blockIdx.y];
    for (size_t k = global_thread(); k < whole; k += size_t(gridDim.x) * THREADS)
        static_cast<uint4 *>(column.data)[k] = reinterpret_cast<const uint4 *>(copy)[k];
    const size_t word = whole * 4 + global_thread();
    if (word < bytes / 4)
        static_cast<uint32_t *>(column.data)[word] = reinterpret_cast<const uint32_t *>(copy)[word];
}

} // namespace

Status sort_on_gpu(Device *device, CellIndex *index, const Sortable *particles,
                   NeighborLists *lists, Report *report) {
    const cudaStream_t stream = stream_of(device);
    const uint32_t count = particles->count, table = index->grid.cell_count + 1;
    uint32_t *starts = static_cast<uint32_t *>(index->starts.data);
    size_t scan_bytes = 0;
    TRY_CUDA(cub::DeviceScan::ExclusiveSum(nullptr, scan_bytes, starts, starts, table, stream),
             report);

    // The keys and the arrivals are done with before the columns' copies take their place.
    const size_t stride = (size_t(count) + 63) / 64 * 64;
    const size_t copy_bytes = column_offset(particles, particles->column_count);
    const size_t binned_bytes = 3 * stride * sizeof(uint32_t);
    Buffer *room = particles->has_tiles ? &lists->pool : &lists->indices;
    TRY(buffer_reserve(device, room, copy_bytes + binned_bytes + scan_bytes, 0, report));
    char *copies = static_cast<char *>(room->data);
    uint32_t *keys = reinterpret_cast<uint32_t *>(copies), *arrivals = keys + stride;
    uint32_t *words = reinterpret_cast<uint32_t *>(copies + copy_bytes);
    const Binned binned = {words, words + stride, words + 2 * stride, starts};

    const unsigned blocks = blocks_for(count, THREADS);
    TRY_CUDA(cudaMemsetAsync(starts, 0, table * sizeof *starts, stream), report);
    TRY(launch(device, report, make_keys, blocks, THREADS, index->grid, particles->position,
               particles->group, count, keys, arrivals, starts));
    TRY_CUDA(cub::DeviceScan::ExclusiveSum(copies + copy_bytes + binned_bytes, scan_bytes, starts,
                                           starts, table, stream),
             report);
    TRY(launch_early(device, report, bin_particles, blocks, THREADS, keys, arrivals, particles->id,
                     count, binned));

    Moves moves = {};
    moves.count = particles->column_count;
    for (int c = 0; c < moves.count; c++) {
        moves.column[c] = particles->columns[c];
        moves.copy[c] = copies + column_offset(particles, c);
    }
    TRY(launch_early(device, report, gather_columns, blocks, THREADS, moves, index->grid,
                     particles->position, particles->group, binned, count,
                     static_cast<uint4 *>(index->search_positions.data)));
    return launch_early(device, report, restore_columns,
                        dim3(blocks_for(count, 4 * THREADS), unsigned(moves.count)), THREADS, moves,
                        count);
}
