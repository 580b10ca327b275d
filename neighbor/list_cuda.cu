// Neighbour lists on the GPU.
//
// Distances are tested once. A thread searches for one row, and keeps its hits as bit masks. CUB
// scans the row lengths into offsets. The thread then expands its masks, and its warp stores them
// in whole sectors. The masks pass through a buffer of fixed size, a batch of rows at a time.
#include "base/cuda.cuh"
#include "neighbor/interleave.cuh"
#include "neighbor/search.h"
#include "neighbor/search_position.cuh"

#include <algorithm>
#include <cub/device/device_scan.cuh>

namespace {

constexpr int THREADS = 128;
constexpr int CHUNKS = 32;            // kept for a row; a longer one is searched again
constexpr uint32_t BATCH_ROWS = 1024; // for each multiprocessor, which they just fill

// Up to 32 consecutive candidates, from x on; y has a bit for each hit.
using Chunk = uint2;

// A bit for each of `length` candidates whose margin is not negative. The sign of each margin is
// shifted in, the last one's first. Rounding the length up to four reads at most three spare
// positions.
template <typename Margin>
__device__ __forceinline__ uint32_t hits_among(const uint4 *candidates, int length, Margin margin) {
    uint32_t misses = 0;
#pragma unroll 1
    for (const uint4 *four = candidates + (length - 1) / 4 * 4; four >= candidates; four -= 4)
#pragma unroll
        for (int n = 3; n >= 0; n--)
            misses = __funnelshift_l(__float_as_uint(margin(__ldg(four + n))), misses, 1);
    return ~misses & (WHOLE_WARP >> (WARP - length));
}

// Calls found(first, hits) for the chunks of a row, and segment_starts(k) before each segment.
template <typename Found, typename SegmentStarts>
__device__ __forceinline__ void search_row(const Search &search, uint32_t row, Found found,
                                           SegmentStarts segment_starts) {
    int own = 0;
    while (row - search.set[own].first_row >= search.set[own].rows)
        own++;
    const SearchSet &rows = search.set[own];
    const uint32_t i = row - rows.first_row, group = rows.group[i];
    const Vec3 at = rows.position[i];
#pragma unroll 1
    for (int k = 0; k < SEGMENTS; k++) {
        segment_starts(k);
        const Sweep sweep = rows.segment[k];
        if (!segment_is_swept(&rows, k, group))
            continue;
        const SearchSet &set = search.set[sweep.set];
        const uint4 *search_positions = static_cast<const uint4 *>(set.search_positions);
        const GridAxis *axis = set.grid.axis;
        GridWalk walk = grid_walk(&set.grid, at, search_radius(&search, &rows, i, k));
        const uint4 own_position = search_position(&set.grid, at, group);
        const auto in_metres = [&](uint4 candidate) {
            const float x = __uint_as_float(candidate.x) - __uint_as_float(own_position.x);
            const float y = __uint_as_float(candidate.y) - __uint_as_float(own_position.y);
            const float z = __uint_as_float(candidate.z) - __uint_as_float(own_position.z);
            return walk.reach_squared - x * x - y * y - z * z;
        };
        const auto in_coordinates = [&](uint4 candidate) {
            const float x = float(int(candidate.x - own_position.x)) * axis[0].unit;
            const float y = float(int(candidate.y - own_position.y)) * axis[1].unit;
            const float z = float(int(candidate.z - own_position.z)) * axis[2].unit;
            return walk.reach_squared - x * x - y * y - z * z;
        };
        for (Span span; grid_next(&set.grid, set.starts, &walk, &span);)
            for (uint32_t first = span.begin; first < span.end; first += WARP) {
                const int length = int(min(span.end - first, uint32_t(WARP)));
                const uint4 *candidates = search_positions + first;
                uint32_t hits = set.grid.fits_floats
                                    ? hits_among(candidates, length, in_metres)
                                    : hits_among(candidates, length, in_coordinates);
                if (sweep.set == own && i - first < WARP)
                    hits &= ~(1u << (i - first));
                if (sweep.pairing != PAIRS_ANY)
                    for (uint32_t rest = hits; rest; rest &= rest - 1) {
                        const int c = __ffs(int(rest)) - 1;
                        if ((__ldg(&candidates[c].w) == group) !=
                            (sweep.pairing == PAIRS_SAME_GROUP))
                            hits &= ~(1u << c);
                    }
                if (hits)
                    found(first, hits);
            }
    }
}

struct Batch {
    uint32_t first_row, rows;
    Chunk *chunks;          // [row / WARP][CHUNKS][row % WARP]
    uint32_t *chunk_counts; // [row]
};

__device__ Chunk *chunks_of(const Batch &batch, uint32_t row) {
    return batch.chunks + size_t(row / WARP) * CHUNKS * WARP + row % WARP;
}

// Leaves each row's length where its end will stand. The batch's start is added to its first.
__global__ void __launch_bounds__(THREADS, BATCH_ROWS / THREADS)
    count_rows(const __grid_constant__ Search search, Batch batch) {
    await_earlier_kernels();
    const uint32_t local = global_thread(), row = batch.first_row + local;
    if (local >= batch.rows)
        return;
    Chunk *chunks = chunks_of(batch, local);
    uint32_t length = 0, chunk_count = 0;
    search_row(
        search, row,
        [&](uint32_t first, uint32_t hits) {
            if (chunk_count < CHUNKS)
                chunks[chunk_count * WARP] = make_uint2(first, hits);
            chunk_count++;
            length += __popc(hits);
        },
        [&](int k) {
            if (k > 0)
                search.splits[size_t(row) * (SEGMENTS - 1) + k - 1] = length;
        });
    batch.chunk_counts[local] = chunk_count;
    if (row == 0)
        search.offsets[0] = 0;
    search.offsets[row + 1] = length + (local == 0 && row > 0 ? row_start(search.offsets[row]) : 0);
}

// Gives a row's entries one by one.
struct Expander {
    const Chunk *chunks; // WARP apart
    Chunk chunk;

    __device__ uint32_t next() {
        if (chunk.y == 0) {
            chunk = __ldg(chunks);
            chunks += WARP;
        }
        const uint32_t entry = chunk.x + __ffs(int(chunk.y)) - 1;
        chunk.y &= chunk.y - 1;
        return entry;
    }
};

// Where a warp turns a square for each lane into stores that lie side by side.
struct Tile {
    uint32_t entries[WARP][INTERLEAVE_TILE + 1];
    uint2 runs[WARP]; // from the warp's first entry, and how many
};

// Called by a whole warp. A row starts `at` past `base`, and its first `interleaved` entries belong
// to one segment. A store that covers part of a sector costs several times a whole one.
__device__ void expand_rows(Tile &tile, Expander from, uint32_t *base, uint32_t at, uint32_t length,
                            uint32_t interleaved) {
    const uint32_t lane = threadIdx.x % WARP, column = lane % INTERLEAVE_TILE;
    uint32_t done = 0, count = min(length, INTERLEAVE_TILE);
    do {
        const bool interleaves = count == INTERLEAVE_TILE && done + count <= interleaved;
#pragma unroll
        for (uint32_t n = 0; n < INTERLEAVE_TILE; n++)
            tile.entries[lane][interleaves ? interleaved_index(n) : n] =
                n < count ? from.next() : 0;
        tile.runs[lane] = make_uint2(at + done, uint32_t(row_start(count)));
        __syncwarp();
#pragma unroll
        for (uint32_t n = 0; n < INTERLEAVE_TILE; n++) {
            const uint32_t owner = n + lane / INTERLEAVE_TILE * INTERLEAVE_TILE;
            const uint2 run = tile.runs[owner];
            if (column < run.y)
                base[run.x + column] = tile.entries[owner][column];
        }
        __syncwarp();
        done += count;
        count = min(length - done, INTERLEAVE_TILE);
    } while (__any_sync(WHOLE_WARP, count > 0));
}

__global__ void __launch_bounds__(THREADS)
    fill_rows(const __grid_constant__ Search search, Batch batch) {
    __shared__ Tile tiles[THREADS / WARP];
    await_earlier_kernels();
    const uint32_t local = min(global_thread(), batch.rows - 1), row = batch.first_row + local;
    const uint64_t begin = row_start(search.offsets[row]), end = search.offsets[row + 1];
    // Rows beyond the capacity are left out; the host sees the total, grows the array and repeats.
    uint32_t length =
        local == global_thread() && end <= search.capacity ? uint32_t(end - begin) : 0;
    if (!__any_sync(WHOLE_WARP, length > 0))
        return;
    uint32_t interleaved = length;
#pragma unroll
    for (int k = SEGMENTS - 2; k >= 0; k--) {
        const uint32_t split = search.splits[size_t(row) * (SEGMENTS - 1) + k];
        interleaved = split > 0 ? split : interleaved;
    }
    if (length > 0 && batch.chunk_counts[local] > CHUNKS) {
        uint32_t *to = search.indices + begin, n = 0;
        search_row(
            search, row,
            [&](uint32_t first, uint32_t hits) {
                for (; hits; hits &= hits - 1, n++)
                    to[(n | (INTERLEAVE_TILE - 1)) < interleaved ? interleaved_index(n) : n] =
                        first + __ffs(int(hits)) - 1;
            },
            [](int) {});
        for (; n % ROW_ALIGNMENT != 0; n++)
            to[n] = 0;
        length = 0;
    }
    const uint64_t first = __shfl_sync(WHOLE_WARP, begin, 0);
    expand_rows(tiles[threadIdx.x / WARP], Expander{chunks_of(batch, local), {}},
                search.indices + first, uint32_t(begin - first), length, interleaved);
}

// From a row's end and the next one's length, to that one's end. It is associative.
struct AppendRow {
    __device__ uint64_t operator()(uint64_t end, uint64_t length) const {
        return row_start(end) + length;
    }
};

Status list_batches(Device *device, NeighborLists *lists, const Search &search, Report *report) {
    const cudaStream_t stream = stream_of(device);
    const uint32_t most =
        std::min(BATCH_ROWS * device->multiprocessors, blocks_for(search.rows, WARP) * WARP);
    size_t scan_bytes = 0;
    TRY_CUDA(cub::DeviceScan::InclusiveScan(nullptr, scan_bytes, search.offsets, search.offsets,
                                            AppendRow(), most, stream),
             report);
    const size_t chunk_bytes = size_t(most) * CHUNKS * sizeof(Chunk);
    const size_t count_bytes = size_t(most) * sizeof(uint32_t);
    TRY(buffer_reserve(device, &lists->scratch, chunk_bytes + count_bytes + scan_bytes, 0, report));
    char *scratch = static_cast<char *>(lists->scratch.data);

    for (uint32_t first = 0; first < search.rows; first += most) {
        const Batch batch = {first, std::min(most, search.rows - first),
                             reinterpret_cast<Chunk *>(scratch),
                             reinterpret_cast<uint32_t *>(scratch + chunk_bytes)};
        const unsigned blocks = blocks_for(batch.rows, THREADS);
        uint64_t *ends = search.offsets + first + 1;
        TRY(launch_early(device, report, count_rows, blocks, THREADS, search, batch));
        TRY_CUDA(cub::DeviceScan::InclusiveScan(scratch + chunk_bytes + count_bytes, scan_bytes,
                                                ends, ends, AppendRow(), batch.rows, stream),
                 report);
        TRY(launch_early(device, report, fill_rows, blocks, THREADS, search, batch));
    }
    return device->ops->download(device, &lists->entries, search.offsets + search.rows,
                                 sizeof lists->entries, report);
}

} // namespace

Status list_on_gpu(Device *device, NeighborLists *lists, Search *search, Report *report) {
    TRY(list_batches(device, lists, *search, report));
    if (lists->entries <= search->capacity)
        return STATUS_OK;
    TRY(search_make_room(device, lists, search, lists->entries, report));
    return list_batches(device, lists, *search, report);
}
