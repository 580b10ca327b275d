// The CUDA driver. Every call only queues work on the device's stream.
#include "kernels/backend/reductions.cuh"
#include "kernels/backend/shards.cuh"
#include "kernels/backend/stage_types.cuh"
#include "kernels/backend/tile_shape.h"
#include "kernels/observe/observe.h"
#include "kernels/observe/totals.h"

#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <utility>

namespace {

template <int... SHARDS> Launcher shard_of(int stage, std::integer_sequence<int, SHARDS...>) {
    static constexpr Launcher shards[] = {run_in_shard<real, SHARDS>...};
    return shards[stage % SPUME_SHARDS];
}

Status run_stage(const State *state, StageRun launch, Report *report) {
    if (launch.stage->kind == OVER_PAIRS && launch.layout == LAYOUT_TILE)
        return tile_pass_run(state, launch, report);
    const Launcher shard =
        shard_of(launch.stage->id, std::make_integer_sequence<int, SPUME_SHARDS>());
    return shard(state, launch, report);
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

struct MergeTotals {
    __device__ Totals operator()(const Totals &a, const Totals &b) const {
        return totals_merge(a, &b);
    }
};

// A block for each run.
__global__ void __launch_bounds__(THREADS)
    totals_kernel(const __grid_constant__ View view, const __grid_constant__ Sampler sampler,
                  const __grid_constant__ Runs runs,
                  const __grid_constant__ TotalsRequest request) {
    using Reduce = cub::BlockReduce<Totals, THREADS>;
    __shared__ Reduce::TempStorage storage;
    __shared__ uint32_t least;
    const Run run = run_at(&view, &runs, blockIdx.x);
    for (uint32_t from = 0;;) {
        if (threadIdx.x == 0)
            least = NO_SLOT;
        __syncthreads();
        atomicMin(&least, least_slot(&view, &request, run, from, threadIdx.x, THREADS));
        __syncthreads();
        const uint32_t slot = least;
        if (slot == NO_SLOT)
            return;
        const Totals sum = Reduce(storage).Reduce(
            totals_of_run(&view, &sampler, &request, run, slot, threadIdx.x, THREADS),
            MergeTotals());
        if (threadIdx.x == 0) {
            const uint32_t place = atomicAdd(request.count, 1);
            if (place < request.capacity)
                request.partials[place] = {slot, blockIdx.x, sum};
        }
        from = slot + 1;
        __syncthreads();
    }
}

Status totals(const State *state, const TotalsRequest *request, Report *report) {
    enum { RUN_LENGTH = 4096 };
    const Runs runs = runs_of(state, request->sets, RUN_LENGTH);
    return launch(state->device, report, totals_kernel, runs.first[SET_COUNT], THREADS,
                  view_of(state), sampler_of(state, 0), runs, *request);
}

__global__ void locate_kernel(const __grid_constant__ View view, SetId set, const uint32_t *ids,
                              uint32_t count, Located *places) {
    if (global_thread() < view.of[set].present)
        locate_particle(&view, set, global_thread(), ids, count, places);
}

Status locate(const State *state, const uint32_t *ids, uint32_t count, Located *places,
              Report *report) {
    for (const SetId set : {SET_FLUID, SET_SOLID})
        TRY(launch(state->device, report, locate_kernel, blocks_for(state->present[set], THREADS),
                   THREADS, view_of(state), set, ids, count, places));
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
    {run_stage, tick, clear_reductions, read_reductions, write_reductions, tile_pass_prepare},
    {sample, totals, locate, observe},
    {copy_load, compute_load}};

} // namespace

const Driver *JOIN(driver_cuda_, PRECISION)(void) {
    return &driver;
}
