#include "kernels/backend/reference.h"

#define SPUME_DOUBLE 1
#define SPUME_ALL_PAIRS 1
#include "kernels/physics/stages.h"

#include <fenv.h>

_Static_assert((int)STAGE_COUNT + 2 * SET_COUNT <= (int)MOST_STAGES, "raise MOST_STAGES");

_Static_assert(sizeof(LineScratch) <= BLOCK_SCRATCH_BYTES, "lower MOST_SEGMENTS");

// A pair's terms are found alone, so that their sizes can be summed beside them.
#define DEFINE_PAIRS(name, set, meets)                                                             \
    _Static_assert((int)name##_SUM_COUNT < (int)MOST_SUMS, "raise MOST_SUMS for " #name);          \
    static void name##_sum(const View *view, uint32_t i, double *sums, double *sizes) {            \
        const name##_Self self = name##_load(view, i);                                             \
        for (int k = 0; k < name##_SUM_COUNT; k++)                                                 \
            sums[k] = sizes[k] = 0;                                                                \
        for (Interaction with = 0; with < INTERACTION_COUNT; with++)                               \
            for (uint32_t j = (meets)&MEETS(with) ? next_candidate(view, with, i, 0) : UINT32_MAX; \
                 j != UINT32_MAX; j = next_candidate(view, with, i, j + 1)) {                      \
                name##_Lanes lanes = ZEROED;                                                       \
                double terms[name##_SUM_COUNT];                                                    \
                name##_pair(view, &self, (Neighbors){j, with}, &lanes);                            \
                name##_pack(&lanes, terms);                                                        \
                for (int k = 0; k < name##_SUM_COUNT; k++)                                         \
                    sums[k] += terms[k], sizes[k] += fabs(terms[k]);                               \
            }                                                                                      \
    }                                                                                              \
    static void name##_run(const View *view, const StageRun *launch, uint32_t k,                   \
                           ReferenceResult *result) {                                              \
        const size_t first = (size_t)k * name##_SUM_COUNT;                                         \
        double *packed = (double *)launch->sums + first;                                           \
        if (launch->mode == RUN_SUMS) {                                                            \
            name##_sum(view, rows_at(launch->rows, k), packed, result->sizes + first);             \
            return;                                                                                \
        }                                                                                          \
        name##_Sums sums;                                                                          \
        name##_unpack(packed, &sums);                                                              \
        name##_finish(view, rows_at(launch->rows, k), &sums, &result->reductions);                 \
    }                                                                                              \
    static void name##_list_sums(Stage *stage) {                                                   \
        stage->sum_count = name##_SUM_COUNT;                                                       \
        stage->sums_name = #name;                                                                  \
        name##_describe(stage->sums);                                                              \
    }

#define DEFINE_WITHOUT_SUMS(name, call)                                                            \
    static void name##_run(const View *view, const StageRun *launch, uint32_t k,                   \
                           ReferenceResult *result) {                                              \
        const StageItem item = {launch->stage->over, rows_at(launch->rows, k), k};                 \
        (void)result;                                                                              \
        call;                                                                                      \
    }                                                                                              \
    static void name##_list_sums(Stage *stage) {                                                   \
        stage->sum_count = 0;                                                                      \
    }
#define DEFINE_PARTICLES(name, set, meets)                                                         \
    DEFINE_WITHOUT_SUMS(name, name##_apply(view, item, &result->reductions))
#define DEFINE_BODIES DEFINE_PARTICLES
#define DEFINE_SIGNALS DEFINE_PARTICLES
#define DEFINE_RECORDS DEFINE_PARTICLES
#define DEFINE_NEWCOMERS DEFINE_PARTICLES
#define DEFINE_CELLS DEFINE_PARTICLES
#define DEFINE_LINES(name, set, meets)                                                             \
    DEFINE_WITHOUT_SUMS(name, BlockScratch scratch;                                                \
                        name##_work(view, item.i, (Block){0, 1, &scratch}, &result->reductions))
#define DEFINE_MECHANISMS DEFINE_LINES
#define DEFINE_CHUNKS(name, set, meets)                                                            \
    DEFINE_WITHOUT_SUMS(name, view->rigid.chunk_loads[item.i] = name##_share(view, item.i, 0, 1))

#define X(name, kind, rate, set, meets) DEFINE_##kind(name, set, meets)
STAGES(X)
#undef X

static const struct {
    const char *name;
    StageKind kind;
    Rate rate;
    SetId over;
    unsigned meets;
    void (*list_sums)(Stage *stage);
    void (*declare)(Stage *stage, const SolverModel *model);
    void (*run)(const View *view, const StageRun *launch, uint32_t k, ReferenceResult *result);
} ROWS[STAGE_COUNT] = {
#define X(name, kind, rate, set, meets)                                                            \
    {#name, OVER_##kind, rate, set, meets, name##_list_sums, name##_declare, name##_run},
    STAGES(X)
#undef X
};

bool stage_declare(Stage *stage, int id, const SolverModel *model) {
    if (id >= STAGE_COUNT)
        return false;
    *stage = (Stage){.id = id,
                     .kind = ROWS[id].kind,
                     .rate = ROWS[id].rate,
                     .over = ROWS[id].over,
                     .meets = ROWS[id].meets,
                     .runs = true,
                     .name = ROWS[id].name,
                     .update_name = ROWS[id].name};
    ROWS[id].list_sums(stage);
    ROWS[id].declare(stage, model);
    return true;
}

void reference_run(const State *state, StageRun launch, int rounding, ReferenceResult *result) {
#pragma omp parallel
    {
        ReferenceResult own = {.sizes = result->sizes};
        const AllPairsView all = {view_of(state), state, launch.stage, own.undeclared};
        reductions_clear(&own.reductions);
        const int usual = fegetround();
        (void)fesetround(rounding);
#pragma omp for schedule(dynamic, 16)
        for (uint32_t k = 0; k < launch.rows.count; k++)
            ROWS[launch.stage->id].run(&all.view, &launch, k, &own);
        (void)fesetround(usual);
#pragma omp critical
        {
            reductions_merge(&result->reductions, &own.reductions);
            for (SetId set = 0; set < SET_COUNT; set++)
                result->undeclared[set] |= own.undeclared[set];
        }
    }
}
