// Stages on the CPU: OpenMP over the particles, vector lanes over each one's neighbours.
#ifndef SPUME_KERNELS_BACKEND_STAGES_CPU_H
#define SPUME_KERNELS_BACKEND_STAGES_CPU_H

#include "kernels/backend/driver.h"
#include "kernels/physics/stages.h"

#include <omp.h>
#include <stdatomic.h>

enum { ROWS_PER_TASK = 128, PREFETCHED_ENTRIES = 512, MOST_RANGES = 256 };

typedef uint32_t Indices __attribute__((vector_size(LANES * sizeof(uint32_t))));

// The lists are read once in a pass, and the gathers leave a core too busy to run ahead to them.
HOST_DEVICE_INLINE LaneIndices full_lanes(const uint32_t *index) {
    __builtin_prefetch(index + PREFETCHED_ENTRIES);
    return (LaneIndices){index, ~(wide_signed){0}};
}

// The last `left` entries of a segment of `length`. The vector overlaps the one before it, if there
// is one. Otherwise `padded` backs it, which is slower.
HOST_DEVICE_INLINE LaneIndices last_lanes(const uint32_t *index, uint32_t left, uint32_t length,
                                          uint32_t *padded) {
    Indices lane, loaded;
    UNROLL
    for (uint32_t k = 0; k < LANES; k++)
        lane[k] = k;
    __builtin_prefetch(index + PREFETCHED_ENTRIES);
    if (length >= LANES)
        return (LaneIndices){index + left - LANES,
                             __builtin_convertvector(lane >= LANES - left, wide_signed)};
    memcpy(&loaded, index, sizeof loaded);
    const Indices listed = (Indices)(lane < left);
    loaded = (loaded & listed) | (index[0] & ~listed);
    memcpy(padded, &loaded, sizeof loaded);
    return (LaneIndices){padded, __builtin_convertvector(lane < left, wide_signed)};
}

typedef void RowSummer(const View *view, uint32_t i, real *sums);
typedef void Finisher(const View *view, uint32_t i, const real *sums, Reductions *reductions);

// A task's rows are all summed and then all finished, which keeps both loops' pipelines full.
HOST_DEVICE_INLINE void pair_pass(const View *shared, StageRun launch, Span task, size_t count,
                                  RowSummer *sum, Finisher *finish, Reductions *reductions) {
    // No store can alias a copy, so what follows from its members is computed once.
    View view = *shared;
    const Clock clock = *view.clock;
    view.clock = &clock;
    const uint32_t length = task.end - task.begin;
    real own[ROWS_PER_TASK * MOST_SUMS];
    real *sums = launch.mode == RUN_FUSED ? own : (real *)launch.sums + task.begin * count;
    uint32_t rows[ROWS_PER_TASK];
    for (uint32_t k = 0; k < length; k++)
        rows[k] = rows_at(launch.rows, task.begin + k);
    for (uint32_t k = 0; k < length && launch.mode != RUN_FINISH; k++)
        sum(&view, rows[k], sums + k * count);
    Reductions found = *reductions;
    for (uint32_t k = 0; k < length && launch.mode != RUN_SUMS; k++)
        finish(&view, rows[k], sums + k * count, &found);
    *reductions = found;
}

#define TASK(name)                                                                                 \
    static void name##_task(const View *view, StageRun launch, Span task, Reductions *reductions)

#define DEFINE_PAIRS(name, set, meets)                                                             \
    HOST_DEVICE_INLINE void name##_sum_row(const View *view, uint32_t i, real *sums) {             \
        const Row row = row_of(view, set, i);                                                      \
        if (row.edge[SEGMENTS] == 0) {                                                             \
            memset(sums, 0, name##_SUM_COUNT * sizeof *sums);                                      \
            return;                                                                                \
        }                                                                                          \
        const name##_Self self = name##_load(view, i);                                             \
        name##_Lanes lanes = ZEROED;                                                               \
        uint32_t padded[LANES];                                                                    \
        UNROLL for (int segment = 0; segment < SEGMENTS; segment++) {                              \
            const Interaction with = interaction_at(set, segment);                                 \
            const uint32_t length = row.edge[segment + 1] - row.edge[segment];                     \
            if (!((meets)&MEETS(with)) || length == 0)                                             \
                continue;                                                                          \
            const uint32_t *index = row.index + row.edge[segment];                                 \
            uint32_t left = length;                                                                \
            for (; left > LANES; left -= LANES, index += LANES)                                    \
                name##_pair(view, &self, (Neighbors){full_lanes(index), with}, &lanes);            \
            name##_pair(view, &self, (Neighbors){last_lanes(index, left, length, padded), with},   \
                        &lanes);                                                                   \
        }                                                                                          \
        wide packed[name##_SUM_COUNT];                                                             \
        name##_pack(&lanes, packed);                                                               \
        wide_sums(packed, name##_SUM_COUNT, sums);                                                 \
    }                                                                                              \
    HOST_DEVICE_INLINE void name##_finish_row(const View *view, uint32_t i, const real *packed,    \
                                              Reductions *reductions) {                            \
        name##_Sums sums;                                                                          \
        name##_unpack(packed, &sums);                                                              \
        name##_finish(view, i, &sums, reductions);                                                 \
    }                                                                                              \
    TASK(name) {                                                                                   \
        pair_pass(view, launch, task, name##_SUM_COUNT, name##_sum_row, name##_finish_row,         \
                  reductions);                                                                     \
    }

#define DEFINE_PARTICLES(name, set, meets)                                                         \
    TASK(name) {                                                                                   \
        const SetId over = set == NO_SET ? launch.stage->over : set;                               \
        for (uint32_t k = task.begin; k < task.end; k++)                                           \
            name##_apply(view, (StageItem){over, rows_at(launch.rows, k), k}, reductions);         \
    }
#define DEFINE_BODIES DEFINE_PARTICLES
#define DEFINE_SIGNALS DEFINE_PARTICLES
#define DEFINE_RECORDS DEFINE_PARTICLES
#define DEFINE_NEWCOMERS DEFINE_PARTICLES
#define DEFINE_CELLS DEFINE_PARTICLES

#define DEFINE_LINES(name, set, meets)                                                             \
    TASK(name) {                                                                                   \
        (void)launch;                                                                              \
        BlockScratch scratch;                                                                      \
        for (uint32_t item = task.begin; item < task.end; item++)                                  \
            name##_work(view, item, (Block){0, 1, &scratch}, reductions);                          \
    }
#define DEFINE_MECHANISMS DEFINE_LINES

#define DEFINE_CHUNKS(name, set, meets)                                                            \
    TASK(name) {                                                                                   \
        (void)launch, (void)reductions;                                                            \
        for (uint32_t chunk = task.begin; chunk < task.end; chunk++)                               \
            view->rigid.chunk_loads[chunk] = name##_share(view, chunk, 0, 1);                      \
    }

#define X(name, kind, rate, set, meets) DEFINE_##kind(name, set, meets)
STAGES(X)
#undef X

// A thread works through a range of tasks of its own, whose rows have their neighbours in common,
// and then helps with the others. OpenMP's schedules give either that locality or that balance:
// rows at a wall cost more, and the first of its guided chunks would outlast all the rest.
typedef struct {
    _Alignas(64) _Atomic uint32_t next;
    uint32_t end;
} TaskRange;

static Status run_stage(const State *state, StageRun launch, Report *report) {
    static void (*const tasks[STAGE_COUNT])(const View *, StageRun, Span, Reductions *) = {
#define X(name, ...) name##_task,
        STAGES(X)
#undef X
    };
    (void)report;
    const Stage *stage = launch.stage;
    if (stops_at_halt(stage) && state->clock->halt)
        return STATUS_OK;
    const View view = view_of(state);
    const uint32_t rows = launch.rows.count, each = stage->kind == OVER_CHUNKS ? 1 : ROWS_PER_TASK;
    const uint64_t task_count = ((uint64_t)rows + each - 1) / each;
    const int threads = task_count > 1 ? state->device->threads : 1;
    const uint32_t range_count = threads < MOST_RANGES ? (uint32_t)threads : MOST_RANGES;
    TaskRange ranges[MOST_RANGES];
    for (uint32_t r = 0; r < range_count; r++) {
        atomic_init(&ranges[r].next, (uint32_t)(task_count * r / range_count));
        ranges[r].end = (uint32_t)(task_count * (r + 1) / range_count);
    }
#pragma omp parallel num_threads(threads)
    {
        Reductions reductions;
        reductions_clear(&reductions);
        const uint32_t own =
            (uint32_t)omp_get_thread_num() * range_count / (uint32_t)omp_get_num_threads();
        for (uint32_t r = 0; r < range_count; r++) {
            TaskRange *range = &ranges[(own + r) % range_count];
            // Reading first spares a finished range's cache line a write from every thread.
            for (uint32_t task; range->next < range->end && (task = range->next++) < range->end;) {
                const uint32_t begin = task * each;
                const Span span = {begin, rows - begin < each ? rows : begin + each};
                tasks[stage->id](&view, launch, span, &reductions);
            }
        }
        if (stage->reduces) {
#pragma omp critical
            reductions_merge(state->reductions, &reductions);
        }
    }
    return STATUS_OK;
}

#endif
