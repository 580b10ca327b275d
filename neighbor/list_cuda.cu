// Neighbour lists on the GPU.
//
// Distances are tested once. A thread searches for one row, and keeps its hits as bit masks. CUB
// scans the row lengths into offsets. The thread then expands its masks, 16 bytes to a store. The
// masks pass through a buffer of fixed size, a batch of rows at a time.
#include "base/cuda.cuh"
#include "neighbor/search.h"
#include "neighbor/weave.cuh"

#include <algorithm>
#include <cub/device/device_scan.cuh>

namespace {

constexpr int THREADS = 128;
constexpr int CHUNKS = 32;                // kept for a row; a longer one is searched again
constexpr uint32_t BATCH_ROWS = 1u << 18; // fills a large card, with 64 MiB of masks

// Up to 32 consecutive candidates, from x on; y has a bit for each hit.
using Chunk = uint2;

// Calls found(first, hits) for the chunks of a row, and segment_starts(k) before each segment.
template <typename Found, typename SegmentStarts>
__device__ __forceinline__ void search_row(const Search &search, uint32_t row, Found found,
                                           SegmentStarts segment_starts) {
    int own = 0;
    while (row - search.set[own].first_row >= search.set[own].count)
        own++;
    const SearchSet &rows = search.set[own];
    const uint32_t i = row - rows.first_row, group = rows.group[i];
    const Vec3 at = rows.position[i];
#pragma unroll 1
    for (int k = 0; k < SEGMENTS; k++) {
        segment_starts(k);
        const Sweep sweep = rows.segment[k];
        if (sweep.match == MATCH_NONE || group == GROUP_ABSENT)
            continue;
        const SearchSet &set = search.set[sweep.set];
        const uint4 *spots = static_cast<const uint4 *>(set.spots);
        const float unit_x = set.grid.axis[0].unit, unit_y = set.grid.axis[1].unit,
                    unit_z = set.grid.axis[2].unit;
        GridWalk walk = grid_walk(&set.grid, at, search.radius);
        for (Span span; grid_next(&set.grid, set.starts, &walk, &span);)
            for (uint32_t first = span.begin; first < span.end; first += WARP) {
                const int length = int(min(span.end - first, uint32_t(WARP)));
                const uint4 *candidates = spots + first;
                // The sign of each margin is shifted in, the last candidate's first. Rounding
                // the length up to four reads at most three spare spots.
                uint32_t misses = 0;
#pragma unroll 1
                for (int c = (length + 3) / 4 * 4 - 4; c >= 0; c -= 4)
#pragma unroll
                    for (int n = 3; n >= 0; n--) {
                        const uint4 spot = __ldg(candidates + c + n);
                        const float x = float(int(spot.x - uint32_t(walk.at[0]))) * unit_x;
                        const float y = float(int(spot.y - uint32_t(walk.at[1]))) * unit_y;
                        const float z = float(int(spot.z - uint32_t(walk.at[2]))) * unit_z;
                        const float margin = walk.reach_squared - x * x - y * y - z * z;
                        misses = __funnelshift_l(__float_as_uint(margin), misses, 1);
                    }
                uint32_t hits = ~misses & (WHOLE_WARP >> (WARP - length));
                if (sweep.set == own && i - first < WARP)
                    hits &= ~(1u << (i - first));
                if (sweep.match != MATCH_ANY)
                    for (uint32_t rest = hits; rest; rest &= rest - 1) {
                        const int c = __ffs(int(rest)) - 1;
                        if ((__ldg(&candidates[c].w) == group) != (sweep.match == MATCH_SAME_GROUP))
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
__global__ void __launch_bounds__(THREADS)
    count_rows(const __grid_constant__ Search search, Batch batch) {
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
    search.offsets[row + 1] = length + (local == 0 && row > 0 ? search.offsets[row] : 0);
}

// Gives a row's entries one by one.
struct Expander {
    const Chunk *chunks; // THREADS apart
    Chunk chunk;

    __device__ uint32_t next() {
        if (chunk.y == 0) {
            chunk = *chunks;
            chunks += THREADS;
        }
        const uint32_t entry = chunk.x + __ffs(int(chunk.y)) - 1;
        chunk.y &= chunk.y - 1;
        return entry;
    }
};

// The first `woven` entries belong to one segment.
__device__ void expand_row(Expander from, uint32_t *to, uint32_t length, uint32_t woven) {
    uint32_t k = 0;
    for (const uint32_t head = weave_head(to, length); k < head; k++)
        to[k] = from.next();
    for (; k + WEAVE_SQUARE <= woven; k += WEAVE_SQUARE) {
        uint32_t square[WEAVE][WEAVE];
#pragma unroll
        for (uint32_t n = 0; n < WEAVE_SQUARE; n++)
            square[n % WEAVE][n / WEAVE] = from.next();
#pragma unroll
        for (uint32_t n = 0; n < WEAVE; n++)
            reinterpret_cast<uint4 *>(to + k)[n] =
                make_uint4(square[n][0], square[n][1], square[n][2], square[n][3]);
    }
#pragma unroll 1
    for (; k + WEAVE <= length; k += WEAVE)
        *reinterpret_cast<uint4 *>(to + k) =
            uint4{from.next(), from.next(), from.next(), from.next()};
    for (; k < length; k++)
        to[k] = from.next();
}

__global__ void __launch_bounds__(THREADS)
    fill_rows(const __grid_constant__ Search search, Batch batch) {
    __shared__ Chunk staged[CHUNKS][THREADS]; // A thread reads only the column that it wrote.
    const uint32_t local = global_thread(), row = batch.first_row + local;
    if (local >= batch.rows)
        return;
    const uint64_t begin = search.offsets[row], end = search.offsets[row + 1];
    const uint32_t chunk_count = batch.chunk_counts[local];
    // Rows beyond the capacity are left out; the host sees the total, grows the array and repeats.
    if (begin == end || end > search.capacity)
        return;
    uint32_t *to = search.indices + begin;
    if (chunk_count > CHUNKS) {
        search_row(
            search, row,
            [&](uint32_t first, uint32_t hits) {
                for (; hits; hits &= hits - 1)
                    *to++ = first + __ffs(int(hits)) - 1;
            },
            [](int) {});
        return;
    }
    const Chunk *chunks = chunks_of(batch, local);
#pragma unroll 8
    for (uint32_t c = 0; c < chunk_count; c++)
        staged[c][threadIdx.x] = chunks[c * WARP];

    uint32_t woven = uint32_t(end - begin);
#pragma unroll
    for (int k = SEGMENTS - 2; k >= 0; k--) {
        const uint32_t split = search.splits[size_t(row) * (SEGMENTS - 1) + k];
        woven = split > 0 ? split : woven;
    }
    expand_row(Expander{&staged[0][threadIdx.x], {}}, to, uint32_t(end - begin), woven);
}

Status list_batches(Device *device, NeighborLists *lists, const Search &search, Report *report) {
    const cudaStream_t stream = stream_of(device);
    const uint32_t batches = blocks_for(search.rows, BATCH_ROWS);
    const uint32_t most = blocks_for(blocks_for(search.rows, batches), THREADS) * THREADS;
    size_t scan_bytes = 0;
    TRY_CUDA(cub::DeviceScan::InclusiveSum(nullptr, scan_bytes, search.offsets, search.offsets,
                                           most, stream),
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
        TRY(launch(device, report, count_rows, blocks, THREADS, search, batch));
        TRY_CUDA(cub::DeviceScan::InclusiveSum(scratch + chunk_bytes + count_bytes, scan_bytes,
                                               ends, ends, batch.rows, stream),
                 report);
        TRY(launch(device, report, fill_rows, blocks, THREADS, search, batch));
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
