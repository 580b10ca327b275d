// How a GPU's stage learns of a halt, and raises the step's reductions.
#ifndef SPUME_KERNELS_BACKEND_PUBLISH_CUH
#define SPUME_KERNELS_BACKEND_PUBLISH_CUH

#include "base/cuda.cuh"
#include "kernels/backend/driver.h"

namespace {

// What a kernel needs of its stage's declaration.
struct Control {
    int *reduction_rows; // NULL unless it reduces
    uint32_t halts;      // those at which it does nothing
};

Control control_of(const State *state, const Stage *stage) {
    return {stage->reduces ? static_cast<int *>(state->reductions) : nullptr,
            stops_at_halt(stage) ? UINT32_MAX : 0};
}

// Floats as integers in the same order, for the integer maximum. It is its own inverse.
__host__ __device__ int flip_negative(int bits) {
    return bits ^ ((bits >> 31) & 0x7fffffff);
}

// Called by a whole warp. A maximum is the same in any order, so the atomics cost no determinism.
__device__ void publish(const Reductions &reductions, int *rows) {
    const int lane = threadIdx.x % WARP;
    int mine = 0;
#pragma unroll
    for (int k = 0; k < REDUCTION_COUNT; k++) {
        const int most = warp_max(flip_negative(__float_as_int(reductions.of[k])));
        mine = lane == k ? most : mine;
    }
    if (lane < REDUCTION_COUNT && mine != flip_negative(__float_as_int(NO_MAXIMUM)))
        atomicMax(rows + blockIdx.x % REDUCTION_ROWS * REDUCTION_ROW_WORDS + lane, mine);
}

static_assert(REDUCTION_COUNT <= WARP && REDUCTION_ROW_WORDS == WARP, "a lane for each reduction");

} // namespace

#endif
