// The pair pass on the GPU: one kernel template, whose parameter is how many threads share a row.
#ifndef SPUME_KERNELS_BACKEND_PAIR_PASS_CUH
#define SPUME_KERNELS_BACKEND_PAIR_PASS_CUH

#include "kernels/backend/publish.cuh"
#include "kernels/backend/stage_types.cuh"
#include "neighbor/interleave.cuh"

#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>

namespace { // Each precision has its own copy of all this.

// The threads that share a row. docs/performance.md has the measurements behind these.
constexpr int TEAM_LANES = 4, WIDE_TEAM_LANES = 16, ROW_BLOCK_LANES = 64;

// The kernel for wide teams also runs with half of its threads, for half as many lanes.
constexpr int HALF_WIDE_LANES = WIDE_TEAM_LANES / 2;

template <int LANES> __device__ __forceinline__ uint32_t lanes_of() {
    return LANES != WIDE_TEAM_LANES || blockDim.x == LANES * WARP ? LANES : HALF_WIDE_LANES;
}

template <int N> struct Sums { real of[N]; };

struct AddSums {
    template <int N> __device__ Sums<N> operator()(Sums<N> a, const Sums<N> &b) const {
#pragma unroll
        for (int k = 0; k < N; k++)
            a.of[k] += b.of[k];
        return a;
    }
};

// Called by a whole warp, with a particle for each lane.
template <typename Physics>
__device__ __forceinline__ void finish_rows(const View &view, Rows rows, uint32_t k,
                                            const real *sums, Control control) {
    Reductions reductions;
    reductions_clear(&reductions);
    if (k < rows.count)
        Physics::finish(&view, rows_at(rows, k), sums, &reductions);
    if (control.reduction_rows)
        publish(reductions, control.reduction_rows);
}

// A lane's share of `length` entries, where at(k) is the kth. Each is read a round ahead, so that a
// gather need not wait for it.
template <uint32_t LANES, typename At, typename Add>
__device__ __forceinline__ void walk(uint32_t length, uint32_t lane, uint32_t first, At at,
                                     Add add) {
    const uint32_t lanes = lanes_of<LANES>();
#pragma unroll 1
    for (uint32_t k = lane, next = first; k < length; k += lanes) {
        const uint32_t now = next;
        next = k + lanes < length ? at(k + lanes) : 0;
        add(now);
    }
}

// Likewise for a long segment, whose whole squares are read four entries to a load.
template <uint32_t LANES, typename Add>
__device__ __forceinline__ void walk_interleaved(const uint32_t *entries, uint32_t length,
                                                 uint32_t lane, Add add) {
    const uint32_t middle = length / (INTERLEAVE * LANES) * (INTERLEAVE * LANES),
                   rest = length - middle;
    const auto loose = [&](uint32_t k) { return __ldg(entries + middle + k); };
    const uint32_t first = lane < rest ? loose(lane) : 0;
    if (middle > 0) {
        const uint4 *fours = reinterpret_cast<const uint4 *>(entries) + lane;
        uint4 next = __ldg(fours);
#pragma unroll 1
        for (uint32_t left = middle; left > 0;) {
            const uint4 now = next;
            left -= INTERLEAVE * LANES;
            fours += LANES;
            if (left > 0)
                next = __ldg(fours);
            add(now.x), add(now.y), add(now.z), add(now.w);
        }
    }
    walk<LANES>(rest, lane, first, loose, add);
}

constexpr uint32_t LINE_ENTRIES = 32; // in a cache line

// The lists are far larger than the cache, so a team sends for its whole row at once.
template <uint32_t LANES> __device__ __forceinline__ void send_for(const Row &row, uint32_t lane) {
    if (LANES == TEAM_LANES)
#pragma unroll
        for (uint32_t k = (lane + 1) * LINE_ENTRIES, n = 0; n < 2; n++, k += LANES * LINE_ENTRIES)
            if (k < row.edge[SEGMENTS] + LINE_ENTRIES / 2)
                prefetch(row.index + min(k, row.edge[SEGMENTS] - 1));
}

// One thread's share of a row. It works on a copy of the view: the compiler would leave what it
// computes from the kernel's parameter itself inside the loops.
template <typename Physics, uint32_t LANES>
__device__ __forceinline__ Sums<Physics::sums> sum_row(const View view, uint32_t i, const Row &row,
                                                       uint32_t lane) {
    Sums<Physics::sums> sums = {};
    if (Physics::set == SET_WALL && row.edge[SEGMENTS] == 0) // Most walls are dry.
        return sums;
    const typename Physics::Self self = Physics::load(&view, i);
    typename Physics::Lanes lanes = {};
    each_below<SEGMENTS>([&](auto turn) INLINE_LAMBDA {
        // The last goes first, so that its ends hold no registers through the long loop.
        constexpr int segment = (turn + SEGMENTS - 1) % SEGMENTS;
        const Interaction with = interaction_at(Physics::set, segment);
        if (!(Physics::meets & MEETS(with)))
            return;
        const uint32_t *entries = row.index + row.edge[segment];
        const uint32_t length = row.edge[segment + 1] - row.edge[segment];
        const auto at = [&](uint32_t k) { return __ldg(entries + k); };
        const auto add = [&](uint32_t j) INLINE_LAMBDA {
            Physics::pair(&view, &self, {j, with}, &lanes);
        };
        if constexpr (LANES != INTERLEAVE || segment != 0) {
            walk<LANES>(length, lane, lane < length ? at(lane) : 0, at, add);
        } else {
            // Each copy of the loop knows the answer, and has no branch between its gathers.
            if constexpr (MAY_BRANCH<typename Physics::Self>)
                if (self.branches)
                    return walk_interleaved<LANES>(entries, length, lane, add);
            walk_interleaved<LANES>(entries, length, lane, add);
        }
    });
    Physics::pack(&lanes, sums.of);
    return sums;
}

// A block has one row, or as many as a warp has lanes.
template <int LANES> constexpr int ROWS_IN_BLOCK = LANES >= WARP ? 1 : WARP;

// How many blocks should fit a multiprocessor, which bounds their registers. Gathers need many
// warps in flight, but tensors in double need the registers more, and so does finishing.
template <typename Physics, int LANES> constexpr int resident_blocks() {
    const int words = Physics::sums * int(sizeof(real) / 4);
    const bool only_sums_floats = ROWS_IN_BLOCK<LANES> == 1 && sizeof(real) == sizeof(float);
    const int threads = words <= 5 ? 1024 : words > 23 ? 512 : only_sums_floats ? 896 : 768;
    return blocks_that_fit(threads / (LANES * ROWS_IN_BLOCK<LANES>), LANES * ROWS_IN_BLOCK<LANES>);
}

// With `stored`, the sums go there and nothing is finished. A block for one row always stores: one
// thread finishing while the others hold their registers would take longer than the sums.
template <typename Physics, int LANES>
__global__ void __launch_bounds__(LANES *ROWS_IN_BLOCK<LANES>, resident_blocks<Physics, LANES>())
    pair_pass(const __grid_constant__ View view, Rows rows, real *stored, Control control) {
    using RowSums = Sums<Physics::sums>;
    constexpr int ROWS = ROWS_IN_BLOCK<LANES>;
    const uint32_t team = threadIdx.x / lanes_of<LANES>(), lane = threadIdx.x % lanes_of<LANES>();
    const uint32_t turn = blockIdx.x * ROWS + team;
    // No pass changes the lists, so a team finds its row while the pass ahead is still running.
    // A block for one row is too brief to wait for the row and for the clock in turn.
    if (ROWS == 1)
        await_earlier_kernels();
    const uint32_t own = rows_at(rows, min(turn, rows.count - 1));
    Row row = row_of(&view, Physics::set, own);
    // Threads without a row add zeros, so every thread reaches the reduction and its barrier.
    if (ROWS > 1 && turn >= rows.count)
        row = Row{};
    send_for<LANES>(row, lane);
    if (ROWS > 1)
        await_earlier_kernels();
    // Loads sink below any branch that can do without them, and then wait for one another. So
    // where latency counts most, a halt only empties the row at first.
    const bool is_halted = view.clock->halt & control.halts;
    if (LANES == TEAM_LANES && is_halted)
        return;
#pragma unroll
    for (uint32_t &edge : row.edge)
        edge = min(edge, is_halted ? 0 : UINT32_MAX);
    RowSums sums = sum_row<Physics, LANES>(view, own, row, lane);
    if (is_halted)
        return;

    if constexpr (ROWS == 1) {
        using Reduce = cub::BlockReduce<RowSums, LANES>;
        __shared__ typename Reduce::TempStorage storage;
        if (row.edge[SEGMENTS] > 0)
            sums = Reduce(storage).Reduce(sums, AddSums());
        if (threadIdx.x == 0)
            reinterpret_cast<RowSums *>(stored)[turn] = sums;
    } else {
        constexpr int REDUCED = LANES == WIDE_TEAM_LANES ? HALF_WIDE_LANES : LANES;
        using Reduce = cub::WarpReduce<RowSums, REDUCED>;
        __shared__ typename Reduce::TempStorage storage[ROWS * LANES / REDUCED];
        __shared__ real handed[Physics::sums][ROWS];
        sums = Reduce(storage[threadIdx.x / REDUCED]).Reduce(sums, AddSums());
        if (lanes_of<LANES>() > REDUCED)
#pragma unroll
            for (real &sum : sums.of)
                sum += __shfl_down_sync(WHOLE_WARP, sum, REDUCED);
        // The first warp takes all the sums over, to finish with every lane at work.
        if (lane == 0)
#pragma unroll
            for (int k = 0; k < Physics::sums; k++)
                handed[k][team] = sums.of[k];
        __syncthreads();
        if (threadIdx.x >= ROWS)
            return;
#pragma unroll
        for (int k = 0; k < Physics::sums; k++)
            sums.of[k] = handed[k][threadIdx.x];
        const uint32_t i = blockIdx.x * ROWS + threadIdx.x;
        if (!stored)
            finish_rows<Physics>(view, rows, i, sums.of, control);
        else if (i < rows.count)
            reinterpret_cast<RowSums *>(stored)[i] = sums;
    }
}

constexpr int FINISH_THREADS = 128;

template <typename Physics>
__global__ void __launch_bounds__(FINISH_THREADS)
    finish_pass(const __grid_constant__ View view, Rows rows, const real *stored, Control control) {
    await_earlier_kernels();
    if (view.clock->halt & control.halts)
        return;
    const uint32_t i = global_thread();
    finish_rows<Physics>(view, rows, i, stored + size_t(i) * Physics::sums, control);
}

template <typename Physics, int LANES>
Status launch_rows(const State *state, const StageRun &launch, real *stored, Report *report) {
    constexpr int ROWS = ROWS_IN_BLOCK<LANES>;
    return launch_early(state->device, report, pair_pass<Physics, LANES>,
                        blocks_for(launch.rows.count, ROWS),
                        (launch.layout == LAYOUT_HALF_WIDE_TEAM ? HALF_WIDE_LANES : LANES) * ROWS,
                        view_of(state), launch.rows, stored, control_of(state, launch.stage));
}

template <typename Physics>
Status launch_pass(const State *state, StageRun launch, Report *report) {
    const bool apart = launch.mode != RUN_FUSED || launch.layout == LAYOUT_BLOCK;
    real *stored = apart ? static_cast<real *>(launch.sums) : nullptr;
    if (launch.mode != RUN_FINISH)
        TRY((launch.layout == LAYOUT_BLOCK ? launch_rows<Physics, ROW_BLOCK_LANES>
             : launch.layout == LAYOUT_WIDE_TEAM || launch.layout == LAYOUT_HALF_WIDE_TEAM
                 ? launch_rows<Physics, WIDE_TEAM_LANES>
                 : launch_rows<Physics, TEAM_LANES>)(state, launch, stored, report));
    if (!apart || launch.mode == RUN_SUMS)
        return STATUS_OK;
    return launch_early(state->device, report, finish_pass<Physics>,
                        blocks_for(launch.rows.count, FINISH_THREADS), FINISH_THREADS,
                        view_of(state), launch.rows, stored, control_of(state, launch.stage));
}

} // namespace

#endif
