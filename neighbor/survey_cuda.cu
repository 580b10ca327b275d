// The local skin's survey on the GPU. Its atomics are maxima and sums of integers.
#include "base/cuda.cuh"
#include "neighbor/survey.h"

#include <algorithm>

namespace {

constexpr int THREADS = 256, CUBE_THREADS = 64;

// A row of blocks for each set. A warp's particles lie in few cubes, and it takes those in turn.
__global__ void __launch_bounds__(THREADS)
    enclose_velocities(const __grid_constant__ Survey survey) {
    await_earlier_kernels();
    const int set = int(blockIdx.y), lane = threadIdx.x % WARP;
    if (!survey.drifts[set] || blockIdx.x * THREADS >= survey.request.of[set].count)
        return;
    uint32_t box[BOX_WORDS] = {}, cube = UINT32_MAX;
    if (global_thread() < survey.request.of[set].count)
        cube = survey_particle(&survey, set, global_thread(), box);
    for (uint32_t left = __ballot_sync(WHOLE_WARP, cube != UINT32_MAX); left;) {
        const uint32_t now = __shfl_sync(WHOLE_WARP, cube, __ffs(int(left)) - 1);
        const uint32_t inside = __ballot_sync(WHOLE_WARP, cube == now);
        uint32_t mine = 0;
#pragma unroll
        for (int k = 0; k < BOX_WORDS; k++) {
            const uint32_t most = warp_max(cube == now ? box[k] : 0);
            mine = lane == k ? most : mine;
        }
        if (lane < BOX_WORDS)
            atomicMax(survey.boxes[set] + size_t(BOX_WORDS) * now + lane, mine);
        if (lane == BOX_WORDS && survey.request.meet[set][set])
            atomicAdd(survey.counts[set] + now, uint32_t(__popc(inside)));
        left &= ~inside;
    }
}

__global__ void __launch_bounds__(CUBE_THREADS) give_drifts(const __grid_constant__ Survey survey) {
    await_earlier_kernels();
    const int set = int(blockIdx.y);
    if (survey.drifts[set] && global_thread() < cube_count(&survey.grid))
        survey.drifts[set][global_thread()] = drift_of_cube(&survey, set, global_thread());
}

// A row of blocks for each set, and a layer for each set of neighbours.
__global__ void __launch_bounds__(CUBE_THREADS) give_skins(const __grid_constant__ Survey survey) {
    await_earlier_kernels();
    const int set = int(blockIdx.y), other = int(blockIdx.z);
    const uint32_t cube = global_thread();
    if (!survey.skins[set][other])
        return;
    float skin = 0;
    unsigned long long count = 0;
    if (cube < cube_count(&survey.grid)) {
        skin = survey.skins[set][other][cube] = skin_of_cube(&survey, set, other, cube);
        count = set == other ? survey.counts[set][cube] : 0;
    }
    const uint32_t widest = warp_max(bits_of_float(skin));
    if (widest == 0)
        return;
    const unsigned long long steps = warp_sum(count * skin_steps(&survey, skin));
    const unsigned long long particles = warp_sum(count);
    if (threadIdx.x % WARP > 0)
        return;
    atomicMax(&survey.summary->widest[set][other], widest);
    atomicAdd(&survey.summary->skin_steps, steps);
    atomicAdd(&survey.summary->particles, particles);
}

} // namespace

Status survey_on_gpu(Device *device, const Survey *survey, SurveyPart part, Report *report) {
    uint32_t sets = 0, particles = 0;
    for (uint32_t set = 0; set < MAX_SETS; set++)
        if (survey->drifts[set]) {
            sets = set + 1;
            particles = std::max(particles, survey->request.of[set].count);
        }
    const unsigned blocks = blocks_for(cube_count(&survey->grid), CUBE_THREADS);
    if (part == SURVEY_VELOCITIES)
        return launch_early(device, report, enclose_velocities,
                            dim3(blocks_for(particles, THREADS), sets), THREADS, *survey);
    return part == SURVEY_DRIFTS ? launch_early(device, report, give_drifts, dim3(blocks, sets),
                                                CUBE_THREADS, *survey)
                                 : launch_early(device, report, give_skins,
                                                dim3(blocks, sets, sets), CUBE_THREADS, *survey);
}
