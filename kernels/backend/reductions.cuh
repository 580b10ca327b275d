// The tick on the GPU, which takes up a step's reductions; and the host's access to those.
#ifndef SPUME_KERNELS_BACKEND_REDUCTIONS_CUH
#define SPUME_KERNELS_BACKEND_REDUCTIONS_CUH

#include "kernels/backend/publish.cuh"

#include <algorithm>
#include <cstring>

namespace {

// One warp: each lane takes one reduction out of all the rows.
__device__ float take_maximum(int *rows) {
    const int none = flip_negative(__float_as_int(NO_MAXIMUM));
    int most = none;
#pragma unroll
    for (int row = 0; row < REDUCTION_ROWS; row++)
        most = max(most, rows[row * REDUCTION_ROW_WORDS + threadIdx.x]);
#pragma unroll
    for (int row = 0; row < REDUCTION_ROWS; row++)
        rows[row * REDUCTION_ROW_WORDS + threadIdx.x] = none;
    return __int_as_float(flip_negative(most));
}

__global__ void clear_kernel(int *rows) {
    rows[global_thread()] = flip_negative(__float_as_int(NO_MAXIMUM));
}

__global__ void tick_kernel(Clock *clock, const __grid_constant__ SolverModel model,
                            WallPoses *poses, PaddleState *paddle_states, int *rows,
                            bool has_still_set) {
    await_earlier_kernels();
    Clock next = *clock;
    if (next.halt)
        return;
    const float mine = take_maximum(rows);
    Reductions reductions;
#pragma unroll
    for (int k = 0; k < REDUCTION_COUNT; k++)
        reductions.of[k] = __shfl_sync(WHOLE_WARP, mine, k);
    clock_tick(&next, &model, reductions, has_still_set);
    __syncwarp();
    if (threadIdx.x == 0)
        *clock = next;
    for (uint32_t m = threadIdx.x; m < model.motion_count; m += WARP)
        poses_tick(poses, paddle_states, &model, m, &next);
}

Status clear_reductions(const State *state, Report *report) {
    return launch(state->device, report, clear_kernel, REDUCTION_ROWS, REDUCTION_ROW_WORDS,
                  static_cast<int *>(state->reductions));
}

Status read_reductions(const State *state, Reductions *reductions, Report *report) {
    int rows[REDUCTION_ROWS][REDUCTION_ROW_WORDS];
    TRY(state->device->ops->download(state->device, rows, state->reductions, sizeof rows, report));
    for (int k = 0; k < REDUCTION_COUNT; k++) {
        int most = rows[0][k];
        for (const int *row : rows)
            most = std::max(most, row[k]);
        most = flip_negative(most);
        std::memcpy(&reductions->of[k], &most, sizeof most);
    }
    return STATUS_OK;
}

// Into the first row.
Status write_reductions(const State *state, const Reductions *reductions, Report *report) {
    int row[REDUCTION_COUNT];
    std::memcpy(row, reductions->of, sizeof row);
    for (int &word : row)
        word = flip_negative(word);
    return state->device->ops->upload(state->device, state->reductions, row, sizeof row, report);
}

Status tick(const State *state, Report *report) {
    return launch_early(state->device, report, tick_kernel, 1, WARP, state->clock, state->model,
                        state->poses, state->paddle_states, static_cast<int *>(state->reductions),
                        state->has_still_set);
}

} // namespace

#endif
