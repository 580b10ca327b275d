// What a rank's work is, and the cuts that share it equally. It is counted, and never timed.
#include "base/memory.h"
#include "kernels/share/share.h"

// In a fluid's list entries. docs/ranks.md has the measurements.
static double work_of(const SolverModel *model, Class kind, double rows, double entries) {
    static const struct {
        double row, entry;
    } costs[CLASS_COUNT] = {
        [CLASS_FLUID] = {60, 1}, [CLASS_SOLID] = {150, 3}, [CLASS_WALL] = {5, 1.5}};
    return (costs[kind].row * rows + costs[kind].entry * entries) *
           (kind == CLASS_SOLID ? substeps_of(model) : 1);
}

// As a parcel packs it.
typedef struct {
    Vec3 anchor;
    uint64_t id; // and again in the upper half
    uint64_t row[2];
} Specimen;

static int compare_ids(const void *first, const void *second) {
    const Specimen *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

typedef struct {
    Specimen *specimens;
    Weight *weights;
    size_t count;
} Survey;

static Status take_specimens(Engine *engine, Class kind, double fraction, bool by_lists,
                             Survey *survey, uint64_t *count, Report *report) {
    Share *share = engine->share;
    State *state = &engine->state;
    Device *device = state->device;
    void *const *fields = state->of[kind].field;
    const Deal deal = {.rule = DEAL_SAMPLE,
                       .count = state->present[kind],
                       .buckets = 1,
                       .words = share->of[kind].listed.data,
                       .id = fields[FIELD_ID],
                       .share = fraction,
                       .salt = (uint32_t)engine->list_builds};
    TRY(share->chores->deal(device, &deal, &share->cursors, &share->former, count, report));
    free(survey->specimens);
    TRY(NEW(survey->specimens, *count, report));
    if (*count == 0)
        return STATUS_OK;
    const size_t bytes = *count * sizeof(Specimen);
    TRY(buffer_reserve(device, &share->places, bytes, 0, report));
    Parcel parcel = {
        .count = (uint32_t)*count, .index = share->former.data, .records = share->places.data};
    parcel_add(&parcel, fields[FIELD_ANCHOR], sizeof(Vec3));
    for (size_t k = 0; k < 2; k++)
        parcel_add(&parcel, fields[FIELD_ID], sizeof(uint32_t));
    for (size_t k = 0; k < 2; k++) // Without lists, any words will do.
        parcel_add(&parcel,
                   by_lists
                       ? (uint64_t *)state->lists.offsets.data + state->lists.first_row[kind] + k
                       : fields[FIELD_ANCHOR],
                   sizeof(uint64_t));
    TRY(share->chores->move(device, &parcel, report));
    TRY(device->ops->download(device, survey->specimens, parcel.records, bytes, report));
    qsort(survey->specimens, *count, sizeof(Specimen), compare_ids); // for sums that repeat
    return STATUS_OK;
}

static Status survey_class(Engine *engine, Class kind, bool by_lists, Survey *survey,
                           Report *report) {
    const SolverModel *model = &engine->model;
    const double fraction =
        division_sample_share(engine->state.in_all[kind], engine->share->ranks->count);
    const double guess = kind == CLASS_WALL ? 0 : particles_within(model, SUPPORT * model->h);
    uint64_t count = 0;
    TRY(take_specimens(engine, kind, fraction, by_lists, survey, &count, report));
    Weight *weights = reallocate(survey->weights, survey->count + count, sizeof *weights, report);
    if (!weights)
        return STATUS_RESOURCE;
    survey->weights = weights;
    FOR_EACH (specimen, survey->specimens, count) {
        const double entries = by_lists ? (double)(specimen->row[1] - specimen->row[0]) : guess;
        weights[survey->count++] =
            (Weight){specimen->anchor, work_of(model, kind, 1, entries) / fraction, 0};
    }
    return STATUS_OK;
}

Status share_balance(Engine *engine, bool by_lists, Report *report) {
    Share *share = engine->share;
    Survey survey = {0};
    Status status = STATUS_OK;
    for (Class kind = 0; kind < CLASS_COUNT && status == STATUS_OK; kind++)
        if (engine->state.in_all[kind] > 0)
            status = survey_class(engine, kind, by_lists, &survey, report);
    if (status == STATUS_OK)
        status = division_balance(&share->division, share->ranks, survey.weights, survey.count,
                                  engine->model.space.dimensions, report);
    free(survey.specimens);
    free(survey.weights);
    share->is_divided = true;
    share->facts.divisions++;
    return status;
}

Status share_weigh(Engine *engine, Report *report) {
    enum { WORK = CLASS_COUNT, SUMS };
    Share *share = engine->share;
    double sums[SUMS] = {0};
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        double entries = 0;
        TRY(engine_entries(engine, kind, &entries, report));
        sums[kind] = share->of[kind].owned;
        sums[WORK] += work_of(&engine->model, kind, sums[kind], entries);
    }
    double most = sums[WORK];
    TRY(ranks_sum(share->ranks, sums, SUMS, report));
    TRY(ranks_most(share->ranks, &most, 1, report));
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        share->listed_in_all[kind] = (uint32_t)sums[kind];
    share->imbalance = most > 0 ? most * share->ranks->count / sums[WORK] : 1;
    return STATUS_OK;
}
