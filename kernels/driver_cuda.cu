// The CUDA driver. Every call only queues work on the device's stream.
#include "kernels/observe/observe.h"
#include "kernels/pair_pass.cuh"
#include "kernels/share/tags.h"

#include <cstring>

namespace {

constexpr int THREADS = 256;

Status run_pass(const State *state, PassRun run, Report *report) {
    switch (run.pass) {
#define X(NAME, prefix, ...)                                                                       \
    case PASS_##NAME:                                                                              \
        return launch_pass<prefix>(state, run, report);
        PASSES(X)
#undef X
    default:
        return fail(report, STATUS_INPUT, "there is no pass %d", int(run.pass));
    }
}

struct AddBurdens {
    __device__ Burden operator()(Burden a, const Burden &b) const {
#pragma unroll
        for (int k = 0; k < BURDEN_SUMS; k++)
            a.of[k] += b.of[k];
        return a;
    }
};

// A block for each chunk.
__global__ void __launch_bounds__(THREADS) burden_kernel(const __grid_constant__ View view) {
    using Reduce = cub::BlockReduce<Burden, THREADS>;
    __shared__ Reduce::TempStorage storage;
    await_earlier_kernels();
    if (view.clock->halt)
        return;
    const Burden sum =
        Reduce(storage).Reduce(chunk_burden(&view, blockIdx.x, threadIdx.x, THREADS), AddBurdens());
    if (threadIdx.x == 0)
        view.chunk_burdens[blockIdx.x] = sum;
}

__global__ void __launch_bounds__(WARP) rigid_kernel(const __grid_constant__ View view) {
    await_earlier_kernels();
    if (!view.clock->halt && global_thread() < view.rigid_count)
        rigid_move(&view, global_thread());
}

__global__ void __launch_bounds__(THREADS)
    follow_kernel(const __grid_constant__ View view, Rows rows, int *extreme_rows) {
    await_earlier_kernels();
    if (view.clock->halt)
        return;
    Extremes extremes;
    extremes_clear(&extremes);
    if (global_thread() < rows.count)
        rigid_follow(&view, rows_at(rows, global_thread()), &extremes);
    publish(extremes, extreme_rows);
}

Status sum_burdens(const State *state, Report *report) {
    return launch_early(state->device, report, burden_kernel, state->chunk_count, THREADS,
                        view_of(state));
}

Status move_rigid(const State *state, Rows rows, Report *report) {
    const Device *device = state->device;
    const View view = view_of(state);
    TRY(launch_early(device, report, rigid_kernel, blocks_for(view.rigid_count, WARP), WARP, view));
    return launch_early(device, report, follow_kernel, blocks_for(rows.count, THREADS), THREADS,
                        view, rows, static_cast<int *>(state->extremes));
}

static_assert(EXTREME_COUNT <= WARP && EXTREME_ROW_WORDS == WARP, "a lane for each extreme");

// One warp: each lane takes one extreme out of all the rows.
__device__ float take_extreme(int *rows) {
    const int none = flip_negative(__float_as_int(NO_EXTREME));
    int most = none;
#pragma unroll
    for (int row = 0; row < EXTREME_ROWS; row++)
        most = max(most, rows[row * EXTREME_ROW_WORDS + threadIdx.x]);
#pragma unroll
    for (int row = 0; row < EXTREME_ROWS; row++)
        rows[row * EXTREME_ROW_WORDS + threadIdx.x] = none;
    return __int_as_float(flip_negative(most));
}

__global__ void clear_kernel(int *rows) {
    rows[global_thread()] = flip_negative(__float_as_int(NO_EXTREME));
}

__global__ void tick_kernel(Clock *clock, const __grid_constant__ SolverModel model,
                            WallPoses *poses, int *rows, bool has_still_walls) {
    await_earlier_kernels();
    Clock next = *clock;
    if (next.halt)
        return;
    const float mine = take_extreme(rows);
    Extremes extremes;
#pragma unroll
    for (int k = 0; k < EXTREME_COUNT; k++)
        extremes.of[k] = __shfl_sync(WHOLE_WARP, mine, k);
    clock_tick(&next, &model, extremes, has_still_walls);
    __syncwarp();
    if (threadIdx.x == 0)
        *clock = next;
    for (uint32_t m = threadIdx.x; m < model.motion_count; m += WARP)
        poses_tick(&poses[m], &model.motions[m], &next);
}

Status clear_extremes(const State *state, Report *report) {
    return launch(state->device, report, clear_kernel, EXTREME_ROWS, EXTREME_ROW_WORDS,
                  static_cast<int *>(state->extremes));
}

Status read_extremes(const State *state, Extremes *extremes, Report *report) {
    int rows[EXTREME_ROWS][EXTREME_ROW_WORDS];
    TRY(state->device->ops->download(state->device, rows, state->extremes, sizeof rows, report));
    for (int k = 0; k < EXTREME_COUNT; k++) {
        int most = rows[0][k];
        for (const int *row : rows)
            most = std::max(most, row[k]);
        most = flip_negative(most);
        std::memcpy(&extremes->of[k], &most, sizeof most);
    }
    return STATUS_OK;
}

// Into the first row.
Status write_extremes(const State *state, const Extremes *extremes, Report *report) {
    int row[EXTREME_COUNT];
    std::memcpy(row, extremes->of, sizeof row);
    for (int &word : row)
        word = flip_negative(word);
    return state->device->ops->upload(state->device, state->extremes, row, sizeof row, report);
}

__global__ void retag_kernel(const __grid_constant__ View view,
                             const __grid_constant__ Retagging retagging) {
    if (global_thread() < retagging.rows.count)
        retag_particle(&view, &retagging, global_thread());
}

Status retag(const State *state, const Retagging *retagging, Report *report) {
    return launch(state->device, report, retag_kernel, blocks_for(retagging->rows.count, THREADS),
                  THREADS, view_of(state), *retagging);
}

Status tick(const State *state, Report *report) {
    return launch_early(state->device, report, tick_kernel, 1, WARP, state->clock, state->model,
                        state->poses, static_cast<int *>(state->extremes),
                        state_has_still_walls(state));
}

__global__ void anchor_kernel(const __grid_constant__ View view, Class kind, double lead) {
    if (global_thread() < view.of[kind].present)
        anchor_particle(&view, kind, global_thread(), lead);
}

Status anchor(const State *state, Class kind, double lead, Report *report) {
    return launch(state->device, report, anchor_kernel, blocks_for(state->present[kind], THREADS),
                  THREADS, view_of(state), kind, lead);
}

__global__ void pack_kernel(const __grid_constant__ View view, Class kind) {
    if (global_thread() < view.of[kind].present)
        pack_particle(&view, kind, global_thread());
}

Status pack(const State *state, Class kind, Report *report) {
    return launch(state->device, report, pack_kernel, blocks_for(state->present[kind], THREADS),
                  THREADS, view_of(state), kind);
}

// A warp for each point.
__global__ void __launch_bounds__(WARP)
    sample_kernel(const __grid_constant__ View view, const __grid_constant__ Sampler sampler,
                  const Vec3 *points, Sample *samples) {
    using Reduce = cub::WarpReduce<double>;
    __shared__ Reduce::TempStorage storage;
    const Sample share = sample_at(&view, &sampler, points[blockIdx.x], threadIdx.x, WARP);
#pragma unroll
    for (int k = 0; k < SAMPLE_SUMS; k++) {
        const double sum = Reduce(storage).Sum(share.of[k]);
        if (threadIdx.x == 0)
            samples[blockIdx.x].of[k] = sum;
        __syncwarp();
    }
}

Status sample(const State *state, const Vec3 *points, uint32_t count, double reach, Sample *samples,
              Report *report) {
    return launch(state->device, report, sample_kernel, count, WARP, view_of(state),
                  sampler_of(state, reach), points, samples);
}

struct MergeTallies {
    __device__ Tally operator()(const Tally &a, const Tally &b) const {
        return tally_merge(a, &b);
    }
};

constexpr int TALLY_THREADS = 512;

__global__ void __launch_bounds__(TALLY_THREADS)
    tally_kernel(const __grid_constant__ View view, const __grid_constant__ Sampler sampler,
                 int part, Tally *shares) {
    using Reduce = cub::BlockReduce<Tally, TALLY_THREADS>;
    __shared__ Reduce::TempStorage storage;
    const Tally sum = Reduce(storage).Reduce(
        tally_share(&view, &sampler, part, blockIdx.x, threadIdx.x, TALLY_THREADS), MergeTallies());
    if (threadIdx.x == 0)
        shares[blockIdx.x] = sum;
}

Status tally(const State *state, int part, Tally *shares, Report *report) {
    return launch(state->device, report, tally_kernel, TALLY_SHARES, TALLY_THREADS, view_of(state),
                  sampler_of(state, 0), part, shares);
}

__global__ void locate_kernel(const __grid_constant__ View view, Class kind, const uint32_t *ids,
                              uint32_t count, Vec3 *places) {
    if (global_thread() < view.of[kind].present)
        locate_particle(&view, kind, global_thread(), ids, count, places);
}

Status locate(const State *state, const uint32_t *ids, uint32_t count, Vec3 *places,
              Report *report) {
    for (const Class kind : {CLASS_FLUID, CLASS_SOLID})
        TRY(launch(state->device, report, locate_kernel, blocks_for(state->present[kind], THREADS),
                   THREADS, view_of(state), kind, ids, count, places));
    return STATUS_OK;
}

// A thread for each item, in small blocks: a fit holds many sums.
constexpr int OBSERVE_THREADS = 64;

__global__ void __launch_bounds__(OBSERVE_THREADS)
    observe_points_kernel(const __grid_constant__ View view,
                          const __grid_constant__ Observer observer, real *answer) {
    if (global_thread() < observer.asked.count)
        observe_point(&view, &observer, global_thread(), answer);
}

__global__ void __launch_bounds__(OBSERVE_THREADS)
    observe_bodies_kernel(const __grid_constant__ View view,
                          const __grid_constant__ Observer observer, real *answer) {
    if (global_thread() < observer.asked.count)
        observe_body(&view, &observer, global_thread(), answer);
}

Status observe(const State *state, const Observation *asked, void *answer, Report *report) {
    return launch(state->device, report,
                  asked->subject == OBSERVE_BODIES ? observe_bodies_kernel : observe_points_kernel,
                  blocks_for(asked->count, OBSERVE_THREADS), OBSERVE_THREADS, view_of(state),
                  observer_of(state, asked), static_cast<real *>(answer));
}

Status copy_load(Device *device, void *to, const void *from, size_t bytes, Report *report) {
    TRY_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream_of(device)), report);
    return STATUS_OK;
}

constexpr int CHAINS = 8, ROUNDS = 1 << 14;

__global__ void compute_kernel(real *result, real factor) {
    real chains[CHAINS], sum = 0;
#pragma unroll
    for (int c = 0; c < CHAINS; c++)
        chains[c] = real(threadIdx.x + c);
#pragma unroll 32
    for (int round = 0; round < ROUNDS; round++)
#pragma unroll
        for (int c = 0; c < CHAINS; c++)
            chains[c] = chains[c] * factor + R(0.001);
#pragma unroll
    for (int c = 0; c < CHAINS; c++)
        sum += chains[c];
    result[global_thread()] = sum;
}

Status compute_load(Device *device, void *result, double *operations, Report *report) {
    const unsigned blocks = 8 * unsigned(device->multiprocessors);
    *operations = 2.0 * CHAINS * ROUNDS * THREADS * blocks;
    return launch(device, report, compute_kernel, blocks, THREADS, static_cast<real *>(result),
                  R(0.999));
}

const Driver driver = {
    run_pass,      sum_burdens,    move_rigid, tick,    clear_extremes,
    read_extremes, write_extremes, retag,      anchor,  pack,
    sample,        tally,          locate,     observe, {copy_load, compute_load}};

} // namespace

const Driver *JOIN(driver_cuda_, PRECISION)(void) {
    return &driver;
}
