// The pair pass on the GPU: one kernel template, whose parameter is how many threads share a row.
#ifndef SPUME_KERNELS_PAIR_PASS_CUH
#define SPUME_KERNELS_PAIR_PASS_CUH

#include "base/cuda.cuh"
#include "kernels/physics/refined.h"
#include "kernels/physics/solid.h"
#include "kernels/physics/wall.h"
#include "neighbor/weave.cuh"

#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>

namespace { // Each precision has its own copy of all this.

#ifndef TEAM_LANES
#define TEAM_LANES 4
#endif
#ifndef RESIDENT_THREADS
#define RESIDENT_THREADS 1024
#endif
#ifndef BLOCK_LANES
#define BLOCK_LANES 32
#endif

#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900
constexpr int MOST_BLOCKS = 32; // on a multiprocessor
#else
constexpr int MOST_BLOCKS = 16;
#endif

#define X(NAME, prefix, CLASS, COUNT, REPORTS)                                                     \
    struct prefix {                                                                                \
        using Self = prefix##_Self;                                                                \
        static constexpr Class kind = CLASS;                                                       \
        static constexpr int sums = COUNT;                                                         \
        static constexpr bool reports = REPORTS, in_step = PASS_##NAME < STEP_PASSES;              \
        PAIR Self load(const View *view, uint32_t i) {                                             \
            return prefix##_load(view, i);                                                         \
        }                                                                                          \
        PAIR void pair(const View *view, const Self *self, int segment, uint32_t j, real *sums) {  \
            prefix##_pair(view, self, segment, j, sums);                                           \
        }                                                                                          \
        PAIR void finish(const View *view, uint32_t i, const real *sums, Extremes *extremes) {     \
            prefix##_finish(view, i, sums, extremes);                                              \
        }                                                                                          \
    };
PASSES(X)
#undef X

template <int N> struct Sums { real of[N]; };

struct AddSums {
    template <int N> __device__ Sums<N> operator()(Sums<N> a, const Sums<N> &b) const {
#pragma unroll
        for (int k = 0; k < N; k++)
            a.of[k] += b.of[k];
        return a;
    }
};

// Floats as integers in the same order, for the integer maximum. It is its own inverse.
__device__ int flip_negative(int bits) {
    return bits ^ ((bits >> 31) & 0x7fffffff);
}

__device__ int warp_max(int value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(WHOLE_WARP, value);
#else
    for (int apart = WARP / 2; apart > 0; apart /= 2)
        value = max(value, __shfl_xor_sync(WHOLE_WARP, value, apart));
    return value;
#endif
}

// Called by a whole warp, of which the first LANES hold extremes. A maximum is the same in any
// order, so the atomics cost no determinism.
template <int LANES> __device__ void publish(const Extremes &extremes, int *rows) {
    const int lane = threadIdx.x % WARP;
    int mine = 0;
#pragma unroll
    for (int k = 0; k < EXTREME_COUNT; k++) {
        const int key = flip_negative(__float_as_int(extremes.of[k]));
        const int most = LANES == 1 ? __shfl_sync(WHOLE_WARP, key, 0) : warp_max(key);
        mine = lane == k ? most : mine;
    }
    if (lane < EXTREME_COUNT)
        atomicMax(rows + blockIdx.x % EXTREME_ROWS * EXTREME_ROW_WORDS + lane, mine);
}

// Called by a whole warp, of which the first LANES finish a particle each.
template <typename Physics, int LANES>
__device__ __forceinline__ void finish_rows(const View &view, uint32_t i, const real *sums,
                                            int *extreme_rows) {
    Extremes extremes;
    extremes_clear(&extremes);
    if (threadIdx.x % WARP < LANES && i < view.of[Physics::kind].present)
        Physics::finish(&view, i, sums, &extremes);
    if (Physics::reports && (Physics::kind != CLASS_WALL || (view.features & WITH_MOVING_WALLS)))
        publish<LANES>(extremes, extreme_rows);
}

// A lane's share of a long segment, four entries to a load. Indices are read a round ahead, so that
// a gather never waits for one.
template <uint32_t LANES, typename Add>
__device__ __forceinline__ void walk_woven(const uint32_t *entries, uint32_t length, uint32_t lane,
                                           Add add) {
    const uint32_t head = weave_head(entries, length);
    const uint32_t middle = (length - head) / (WEAVE * LANES) * (WEAVE * LANES);
    const uint32_t rest = length - middle;
    const auto loose = [&](uint32_t k) {
        return k < rest ? __ldg(entries + k + (k < head ? 0 : middle)) : 0;
    };
    uint32_t j = loose(lane);
    if (middle > 0) {
        const uint4 *fours = reinterpret_cast<const uint4 *>(entries + head) + lane;
        uint4 next = __ldg(fours);
#pragma unroll 1
        for (uint32_t left = middle; left > 0;) {
            const uint4 now = next;
            left -= WEAVE * LANES;
            fours += LANES;
            if (left > 0)
                next = __ldg(fours);
            add(now.x), add(now.y), add(now.z), add(now.w);
        }
    }
#pragma unroll 1
    for (uint32_t k = lane; k < rest; k += LANES) {
        const uint32_t now = j;
        j = loose(k + LANES);
        add(now);
    }
}

// One thread's share of a row.
template <typename Physics, uint32_t LANES>
__device__ __forceinline__ Sums<Physics::sums> sum_row(const View &view, uint32_t i,
                                                       uint32_t lane) {
    Sums<Physics::sums> sums = {};
    if (i >= view.of[Physics::kind].present)
        return sums;
    const Row row = row_of(&view, Physics::kind, i);
    if (Physics::kind == CLASS_WALL && row.edge[SEGMENTS] == 0) // Most walls are dry.
        return sums;
    const typename Physics::Self self = Physics::load(&view, i);
#pragma unroll
    for (int segment = 0; segment < SEGMENTS; segment++) {
        const uint32_t *entries = row.index + row.edge[segment];
        const uint32_t length = row.edge[segment + 1] - row.edge[segment];
        const auto add = [&](uint32_t j) { Physics::pair(&view, &self, segment, j, sums.of); };
        if (LANES < WARP && segment == (Physics::kind == CLASS_WALL ? SEGMENT_OTHER : SEGMENT_OWN))
            walk_woven<LANES>(entries, length, lane, add);
        else
#pragma unroll 1
            for (uint32_t k = lane; k < length; k += LANES)
                add(__ldg(entries + k));
    }
    return sums;
}

// A block has one row, or as many as a warp has lanes.
template <int LANES> constexpr int ROWS_IN_BLOCK = LANES >= WARP ? 1 : WARP;

// How many blocks should fit a multiprocessor, which bounds their registers. Gathers need many
// warps in flight, but tensors in double need the registers more.
template <typename Physics> constexpr int resident_blocks(int threads) {
    const int words = Physics::sums * int(sizeof(real) / 4);
    return std::min((words <= 5    ? RESIDENT_THREADS
                     : words <= 13 ? 768
                                   : 512) /
                        threads,
                    MOST_BLOCKS);
}

// With `stored`, the sums go there and nothing is finished.
template <typename Physics, int LANES>
__global__ void __launch_bounds__(LANES *ROWS_IN_BLOCK<LANES>,
                                  resident_blocks<Physics>(LANES *ROWS_IN_BLOCK<LANES>))
    pair_pass(const __grid_constant__ View view, real *stored, int *extreme_rows) {
    using RowSums = Sums<Physics::sums>;
    constexpr int ROWS = ROWS_IN_BLOCK<LANES>;
    if (Physics::in_step && view.clock->halt)
        return;
    const uint32_t team = threadIdx.x / LANES, lane = threadIdx.x % LANES;
    RowSums sums = sum_row<Physics, LANES>(view, blockIdx.x * ROWS + team, lane);

    // Threads without a row add zeros, so every thread reaches the reduction and its barrier.
    if constexpr (ROWS == 1) {
        using Reduce = cub::BlockReduce<RowSums, LANES>;
        __shared__ typename Reduce::TempStorage storage;
        sums = Reduce(storage).Reduce(sums, AddSums());
    } else {
        using Reduce = cub::WarpReduce<RowSums, LANES>;
        __shared__ typename Reduce::TempStorage storage[ROWS];
        __shared__ real handed[Physics::sums][ROWS];
        sums = Reduce(storage[team]).Reduce(sums, AddSums());
        // The first warp takes all the sums over, to finish with every lane at work.
        if (lane == 0)
#pragma unroll
            for (int k = 0; k < Physics::sums; k++)
                handed[k][team] = sums.of[k];
        __syncthreads();
        if (threadIdx.x < ROWS)
#pragma unroll
            for (int k = 0; k < Physics::sums; k++)
                sums.of[k] = handed[k][threadIdx.x];
    }
    if (threadIdx.x >= WARP)
        return;
    const uint32_t i = blockIdx.x * ROWS + threadIdx.x;
    if (!stored)
        finish_rows<Physics, ROWS>(view, i, sums.of, extreme_rows);
    else if (threadIdx.x < ROWS && i < view.of[Physics::kind].present)
        reinterpret_cast<RowSums *>(stored)[i] = sums;
}

constexpr int FINISH_THREADS = 128;

template <typename Physics>
__global__ void __launch_bounds__(FINISH_THREADS)
    finish_pass(const __grid_constant__ View view, const real *stored, int *extreme_rows) {
    if (Physics::in_step && view.clock->halt)
        return;
    const uint32_t i = global_thread();
    finish_rows<Physics, WARP>(view, i, stored + size_t(i) * Physics::sums, extreme_rows);
}

template <typename Physics, int LANES>
Status launch_rows(const State *state, real *stored, Report *report) {
    constexpr int ROWS = ROWS_IN_BLOCK<LANES>;
    return launch(state->device, report, pair_pass<Physics, LANES>,
                  blocks_for(state->present[Physics::kind], ROWS), LANES * ROWS, view_of(state),
                  stored, static_cast<int *>(state->extremes));
}

template <typename Physics> Status launch_pass(const State *state, PassRun run, Report *report) {
    real *stored = run.mode == RUN_FUSED ? nullptr : static_cast<real *>(run.sums);
    if (run.mode == RUN_FINISH)
        return launch(state->device, report, finish_pass<Physics>,
                      blocks_for(state->present[Physics::kind], FINISH_THREADS), FINISH_THREADS,
                      view_of(state), stored, static_cast<int *>(state->extremes));
    return run.layout == LAYOUT_BLOCK ? launch_rows<Physics, BLOCK_LANES>(state, stored, report)
                                      : launch_rows<Physics, TEAM_LANES>(state, stored, report);
}

} // namespace

#endif
