// The CPU driver, which is compiled for each instruction set.
#include "kernels/backend/stages_cpu.h"
#include "kernels/observe/observe.h"
#include "kernels/observe/totals.h"

static Status clear_reductions(const State *state, Report *report) {
    (void)report;
    reductions_clear(state->reductions);
    return STATUS_OK;
}

static Status read_reductions(const State *state, Reductions *reductions, Report *report) {
    (void)report;
    *reductions = *(const Reductions *)state->reductions;
    return STATUS_OK;
}

static Status write_reductions(const State *state, const Reductions *reductions, Report *report) {
    (void)report;
    *(Reductions *)state->reductions = *reductions;
    return STATUS_OK;
}

static Status tick(const State *state, Report *report) {
    if (state->clock->halt)
        return STATUS_OK;
    clock_tick(state->clock, &state->model, *(const Reductions *)state->reductions,
               state->has_still_set);
    for (uint32_t m = 0; m < state->model.motion_count; m++)
        poses_tick(state->poses, state->paddle_states, &state->model, m, state->clock);
    return clear_reductions(state, report);
}

static Status sample(const State *state, const Vec3 *points, uint32_t count, double reach,
                     Sample *samples, Report *report) {
    (void)report;
    const View view = view_of(state);
    const Sampler sampler = sampler_of(state, reach);
#pragma omp parallel for schedule(dynamic, 16) num_threads(state->device->threads)
    for (uint32_t k = 0; k < count; k++)
        samples[k] = sample_at(&view, &sampler, points[k], 0, 1);
    return STATUS_OK;
}

static Status totals(const State *state, const TotalsRequest *request, Report *report) {
    enum { RUN_LENGTH = 256 };
    (void)report;
    const View view = view_of(state);
    const Sampler sampler = sampler_of(state, 0);
    const Runs runs = runs_of(state, request->sets, RUN_LENGTH);
#pragma omp parallel for schedule(dynamic, 4) num_threads(state->device->threads)
    for (uint32_t r = 0; r < runs.first[SET_COUNT]; r++) {
        const Run run = run_at(&view, &runs, r);
        for (uint32_t slot = least_slot(&view, request, run, 0, 0, 1); slot != NO_SLOT;
             slot = least_slot(&view, request, run, slot + 1, 0, 1)) {
            uint32_t place = 0;
#pragma omp atomic capture
            place = (*request->count)++;
            if (place < request->capacity)
                request->partials[place] = (PartialTotals){
                    slot, r, totals_of_run(&view, &sampler, request, run, slot, 0, 1)};
        }
    }
    return STATUS_OK;
}

static Status locate(const State *state, const uint32_t *ids, uint32_t count, Located *places,
                     Report *report) {
    (void)report;
    const View view = view_of(state);
    for (SetId set = 0; set < SET_WALL; set++) {
#pragma omp parallel for schedule(static) num_threads(state->device->threads)
        for (uint32_t i = 0; i < state->present[set]; i++)
            locate_particle(&view, set, i, ids, count, places);
    }
    return STATUS_OK;
}

static Status observe(const State *state, const Observation *asked, void *answer, Report *report) {
    (void)report;
    const View view = view_of(state);
    const Observer observer = observer_of(state, asked);
#pragma omp parallel for schedule(dynamic, 64) num_threads(state->device->threads)
    for (uint32_t k = 0; k < asked->count; k++) {
        if (asked->subject == OBSERVE_BODIES)
            observe_body(&view, &observer, k, answer);
        else
            observe_point(&view, &observer, k, answer);
    }
    return STATUS_OK;
}

static Status copy_load(Device *device, void *to, const void *from, size_t bytes, Report *report) {
    (void)report;
    const size_t share = bytes / (size_t)device->threads;
#pragma omp parallel for schedule(static) num_threads(device->threads)
    for (size_t t = 0; t < (size_t)device->threads; t++)
        memcpy((char *)to + t * share, (const char *)from + t * share, share);
    return STATUS_OK;
}

static Status compute_load(Device *device, void *result, double *operations, Report *report) {
    enum { CHAINS = 12, ROUNDS = 1 << 21 };
    (void)report;
#pragma omp parallel for schedule(static) num_threads(device->threads)
    for (int t = 0; t < device->threads; t++) {
        wide chains[CHAINS];
        memcpy(chains, (wide *)result + (size_t)t * CHAINS, sizeof chains);
        for (int round = 0; round < ROUNDS; round++) {
            UNROLL
            for (int c = 0; c < CHAINS; c++)
                chains[c] = chains[c] * R(0.999) + R(0.001);
        }
        memcpy((wide *)result + (size_t)t * CHAINS, chains, sizeof chains);
    }
    *operations = 2.0 * LANES * CHAINS * ROUNDS * device->threads;
    return STATUS_OK;
}

const Driver *JOIN(JOIN(driver_, SPUME_ISA), JOIN(_, PRECISION))(void) {
    static const Driver driver = {
        {run_stage, tick, clear_reductions, read_reductions, write_reductions, NULL},
        {sample, totals, locate, observe},
        {copy_load, compute_load}};
    return &driver;
}
