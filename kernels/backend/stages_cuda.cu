// Stages on the GPU: a kernel template for each kind, and the physics as its parameter.
#include "kernels/backend/pair_pass.cuh"
#include "kernels/backend/shards.cuh"

namespace {

// Most warps of a stage such as the buffers' have none.
__device__ __forceinline__ bool has_maximum(const Reductions &reductions) {
    bool any = false;
#pragma unroll
    for (int k = 0; k < REDUCTION_COUNT; k++)
        any |= reductions.of[k] != NO_MAXIMUM;
    return any;
}

template <typename Physics>
__global__ void __launch_bounds__(Physics::threads)
    for_each(const __grid_constant__ View view, SetId over, Rows rows, Control control) {
    await_earlier_kernels();
    if (view.clock->halt & control.halts)
        return;
    Reductions reductions;
    reductions_clear(&reductions);
    const uint32_t k = global_thread();
    if (k < rows.count)
        Physics::apply(&view, {Physics::set == NO_SET ? over : Physics::set, rows_at(rows, k), k},
                       &reductions);
    if (control.reduction_rows && __any_sync(~0U, has_maximum(reductions)))
        publish(reductions, control.reduction_rows);
}

template <typename Physics>
Status launch_each(const State *state, StageRun launch, Report *report) {
    return launch_early(state->device, report, for_each<Physics>,
                        blocks_for(launch.rows.count, Physics::threads), Physics::threads,
                        view_of(state), launch.stage->over, launch.rows,
                        control_of(state, launch.stage));
}

struct AddLoads {
    template <typename Load> __device__ Load operator()(Load a, const Load &b) const {
#pragma unroll
        for (int k = 0; k < LOAD_SUMS; k++)
            a.of[k] += b.of[k];
        return a;
    }
};

// A block for each chunk.
template <typename Physics>
__global__ void __launch_bounds__(THREADS)
    reduce_chunks(const __grid_constant__ View view, Control control) {
    using Reduce = cub::BlockReduce<RigidLoad, THREADS>;
    __shared__ typename Reduce::TempStorage storage;
    await_earlier_kernels();
    if (view.clock->halt & control.halts)
        return;
    const RigidLoad sum =
        Reduce(storage).Reduce(Physics::share(&view, blockIdx.x, threadIdx.x, THREADS), AddLoads());
    if (threadIdx.x == 0)
        view.rigid.chunk_loads[blockIdx.x] = sum;
}

template <typename Physics>
Status launch_chunks(const State *state, StageRun launch, Report *report) {
    return launch_early(state->device, report, reduce_chunks<Physics>, launch.rows.count, THREADS,
                        view_of(state), control_of(state, launch.stage));
}

template <typename Physics>
__global__ void __launch_bounds__(BLOCK_LANES)
    block_for_each(const __grid_constant__ View view, Control control, bool overlaps) {
    __shared__ BlockScratch scratch;
    if (overlaps)
        run_beside_last_kernel();
    else
        await_earlier_kernels();
    if (!(view.clock->halt & control.halts)) {
        Reductions reductions;
        reductions_clear(&reductions);
        Physics::work(&view, blockIdx.x, {threadIdx.x, BLOCK_LANES, &scratch}, &reductions);
        if (control.reduction_rows && __any_sync(~0U, has_maximum(reductions)))
            publish(reductions, control.reduction_rows);
    }
    if (overlaps) // The next kernel waits only for this one.
        await_earlier_kernels();
}

template <typename Physics, StageKind KIND>
Status launch_stage(const State *state, StageRun launch, Report *report) {
    if constexpr (KIND == OVER_PAIRS)
        return launch_pass<Physics>(state, launch, report);
    else if constexpr (KIND == OVER_CHUNKS)
        return launch_chunks<Physics>(state, launch, report);
    else if constexpr (KIND == OVER_LINES || KIND == OVER_MECHANISMS)
        return launch_early(state->device, report, block_for_each<Physics>, launch.rows.count,
                            BLOCK_LANES, view_of(state), control_of(state, launch.stage),
                            launch.overlaps);
    else
        return launch_each<Physics>(state, launch, report);
}

template <int ID, typename Physics, StageKind KIND> constexpr Launcher launcher_of() {
    if constexpr (ID % SPUME_SHARDS == SPUME_SHARD)
        return launch_stage<Physics, KIND>;
    else
        return nullptr;
}

} // namespace

template <>
Status run_in_shard<real, SPUME_SHARD>(const State *state, StageRun launch, Report *report) {
    static constexpr Launcher launchers[STAGE_COUNT] = {
#define X(name, kind, ...) launcher_of<STAGE_##name, name##_stage, OVER_##kind>(),
        STAGES(X)
#undef X
    };
    return launchers[launch.stage->id](state, launch, report);
}
