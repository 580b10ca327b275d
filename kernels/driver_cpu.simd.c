// The CPU driver: OpenMP over the particles, vector lanes over each one's neighbours.
#include "kernels/observe/observe.h"
#include "kernels/physics/refined.h"
#include "kernels/physics/solid.h"
#include "kernels/physics/wetting.h"
#include "kernels/share/tags.h"

enum { ROWS_PER_TASK = 128 };

typedef uint32_t Indices __attribute__((vector_size(LANES * sizeof(uint32_t))));

// The next vector of a segment that has `left` entries to go. `padded` backs a short one.
HOT Neighbors neighbors_at(const uint32_t *index, uint32_t left, uint32_t *padded) {
    Neighbors j = {index, ~(wide_signed){0}};
    if (left >= LANES)
        return j;
    Indices lane, loaded;
    UNROLL
    for (uint32_t k = 0; k < LANES; k++)
        lane[k] = k;
    memcpy(&loaded, index, sizeof loaded);
    const Indices listed = (Indices)(lane < left);
    loaded = (loaded & listed) | (index[0] & ~listed);
    memcpy(padded, &loaded, sizeof loaded);
    j.index = padded;
    j.listed = __builtin_convertvector(lane < left, wide_signed);
    return j;
}

typedef void RowSummer(const View *view, uint32_t i, real *sums);
typedef void Finisher(const View *view, uint32_t i, const real *sums, Extremes *extremes);

#define X(NAME, prefix, kind, count, reports)                                                      \
    HOT void prefix##_sum(const View *view, uint32_t i, real *sums) {                              \
        const Row row = row_of(view, kind, i);                                                     \
        if (row.edge[SEGMENTS] == 0) {                                                             \
            memset(sums, 0, (count) * sizeof *sums);                                               \
            return;                                                                                \
        }                                                                                          \
        const prefix##_Self self = prefix##_load(view, i);                                         \
        wide lanes[count] = {0};                                                                   \
        uint32_t padded[LANES];                                                                    \
        UNROLL for (int segment = 0; segment < SEGMENTS; segment++) {                              \
            const uint32_t end = row.edge[segment + 1];                                            \
            for (uint32_t k = row.edge[segment]; k < end; k += LANES)                              \
                prefix##_pair(view, &self, segment, neighbors_at(row.index + k, end - k, padded),  \
                              lanes);                                                              \
        }                                                                                          \
        UNROLL for (int k = 0; k < (count); k++) sums[k] = wide_sum(lanes[k]);                     \
    }
PASSES(X)
#undef X

// A task's rows are all summed and then all finished, which keeps both loops' pipelines full.
HOT void run_rows(const View *shared, PassRun run, uint32_t begin, uint32_t end, size_t count,
                  RowSummer *sum, Finisher *finish, Extremes *extremes) {
    const View view = *shared; // No store can alias a copy, so its members stay in registers.
    real own[ROWS_PER_TASK * MOST_SUMS];
    real *sums = run.mode == RUN_FUSED ? own : (real *)run.sums + begin * count;
    uint32_t rows[ROWS_PER_TASK];
    for (uint32_t k = 0; k < end - begin; k++)
        rows[k] = rows_at(run.rows, begin + k);
    for (uint32_t k = 0; k < end - begin && run.mode != RUN_FINISH; k++)
        sum(&view, rows[k], sums + k * count);
    Extremes found = *extremes;
    for (uint32_t k = 0; k < end - begin && run.mode != RUN_SUMS; k++)
        finish(&view, rows[k], sums + k * count, &found);
    *extremes = found;
}

typedef void Task(const View *view, PassRun run, uint32_t begin, uint32_t end, Extremes *extremes);

#define X(NAME, prefix, kind, count, reports)                                                      \
    static void prefix##_task(const View *view, PassRun run, uint32_t begin, uint32_t end,         \
                              Extremes *extremes) {                                                \
        run_rows(view, run, begin, end, count, prefix##_sum, prefix##_finish, extremes);           \
    }
PASSES(X)
#undef X

static void publish(const State *state, const Extremes *extremes) {
#pragma omp critical
    for (int k = 0; k < EXTREME_COUNT; k++)
        extremes_raise(state->extremes, k, extremes->of[k]);
}

static Status run_pass(const State *state, PassRun run, Report *report) {
    static Task *const tasks[PASS_COUNT] = {
#define X(NAME, prefix, ...) prefix##_task,
        PASSES(X)
#undef X
    };
    (void)report;
    if (state->clock->halt && run.pass < STEP_PASSES)
        return STATUS_OK;
    const View view = view_of(state);
    const uint32_t rows = run.rows.count;
#pragma omp parallel num_threads(state->device->threads)
    {
        Extremes extremes;
        extremes_clear(&extremes);
#pragma omp for schedule(guided, 2) nowait
        for (uint32_t begin = 0; begin < rows; begin += ROWS_PER_TASK)
            tasks[run.pass](&view, run, begin,
                            rows - begin < ROWS_PER_TASK ? rows : begin + ROWS_PER_TASK, &extremes);
        publish(state, &extremes);
    }
    return STATUS_OK;
}

static Status sum_burdens(const State *state, Report *report) {
    (void)report;
    if (state->clock->halt)
        return STATUS_OK;
    const View view = view_of(state);
#pragma omp parallel for schedule(static) num_threads(state->device->threads)
    for (uint32_t chunk = 0; chunk < state->chunk_count; chunk++)
        state->chunk_burdens[chunk] = chunk_burden(&view, chunk, 0, 1);
    return STATUS_OK;
}

static Status move_rigid(const State *state, Rows rows, Report *report) {
    (void)report;
    if (state->clock->halt)
        return STATUS_OK;
    const View view = view_of(state);
#pragma omp parallel num_threads(state->device->threads)
    {
#pragma omp for schedule(static)
        for (uint32_t b = 0; b < view.rigid_count; b++)
            rigid_move(&view, b);
        Extremes extremes;
        extremes_clear(&extremes);
#pragma omp for schedule(static) nowait
        for (uint32_t i = 0; i < rows.count; i++)
            rigid_follow(&view, rows_at(rows, i), &extremes);
        publish(state, &extremes);
    }
    return STATUS_OK;
}

static Status clear_extremes(const State *state, Report *report) {
    (void)report;
    extremes_clear(state->extremes);
    return STATUS_OK;
}

static Status read_extremes(const State *state, Extremes *extremes, Report *report) {
    (void)report;
    *extremes = *(const Extremes *)state->extremes;
    return STATUS_OK;
}

static Status write_extremes(const State *state, const Extremes *extremes, Report *report) {
    (void)report;
    *(Extremes *)state->extremes = *extremes;
    return STATUS_OK;
}

static Status retag(const State *state, const Retagging *retagging, Report *report) {
    (void)report;
    const View view = view_of(state);
#pragma omp parallel for schedule(static) num_threads(state->device->threads)
    for (uint32_t k = 0; k < retagging->rows.count; k++)
        retag_particle(&view, retagging, k);
    return STATUS_OK;
}

static Status tick(const State *state, Report *report) {
    if (state->clock->halt)
        return STATUS_OK;
    clock_tick(state->clock, &state->model, *(const Extremes *)state->extremes,
               state_has_still_walls(state));
    for (uint32_t m = 0; m < state->model.motion_count; m++)
        poses_tick(&state->poses[m], &state->model.motions[m], state->clock);
    return clear_extremes(state, report);
}

static Status anchor(const State *state, Class kind, double lead, Report *report) {
    (void)report;
    const View view = view_of(state);
#pragma omp parallel for schedule(static) num_threads(state->device->threads)
    for (uint32_t i = 0; i < state->present[kind]; i++)
        anchor_particle(&view, kind, i, lead);
    return STATUS_OK;
}

static Status pack(const State *state, Class kind, Report *report) {
    (void)report;
    const View view = view_of(state);
#pragma omp parallel for schedule(static) num_threads(state->device->threads)
    for (uint32_t i = 0; i < state->present[kind]; i++)
        pack_particle(&view, kind, i);
    return STATUS_OK;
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

static Status tally(const State *state, int part, Tally *shares, Report *report) {
    (void)report;
    const View view = view_of(state);
    const Sampler sampler = sampler_of(state, 0);
#pragma omp parallel for schedule(static) num_threads(state->device->threads)
    for (uint32_t share = 0; share < TALLY_SHARES; share++)
        shares[share] = tally_share(&view, &sampler, part, share, 0, 1);
    return STATUS_OK;
}

static Status locate(const State *state, const uint32_t *ids, uint32_t count, Vec3 *places,
                     Report *report) {
    (void)report;
    const View view = view_of(state);
    for (Class kind = 0; kind < CLASS_WALL; kind++) {
#pragma omp parallel for schedule(static) num_threads(state->device->threads)
        for (uint32_t i = 0; i < state->present[kind]; i++)
            locate_particle(&view, kind, i, ids, count, places);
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
        run_pass,      sum_burdens,    move_rigid, tick,    clear_extremes,
        read_extremes, write_extremes, retag,      anchor,  pack,
        sample,        tally,          locate,     observe, {copy_load, compute_load}};
    return &driver;
}
