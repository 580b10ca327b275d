// What a rank's work is, and the cuts that share it equally. It is counted, and never timed.
#include "base/memory.h"
#include "kernels/ranks/subdomain.h"

// As a Packing lays it out.
typedef struct {
    Vec3 anchor;
    uint64_t id;        // and again in the upper half
    uint32_t length[2]; // of its row in a tile, twice
    uint64_t row[2];
} WorkSample;

static int compare_ids(const void *first, const void *second) {
    const WorkSample *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

typedef struct {
    WorkSample *samples;
    Weight *weights;
    size_t count;
} Survey;

static Status take_samples(Engine *engine, SetId set, double fraction, bool by_lists,
                           Survey *survey, uint64_t *count, Report *report) {
    State *state = &engine->state;
    Device *device = state->device;
    void *const *fields = state->of[set].field;
    const Selection selection = {.rule = SELECT_SAMPLE,
                                 .count = state->present[set],
                                 .buckets = 1,
                                 .words = engine->sets[set].listed_groups.data,
                                 .id = fields[FIELD_ID],
                                 .share = fraction,
                                 .salt = (uint32_t)engine->list_builds};
    TRY(indexer_for(engine->state.device)
            ->select(device, &selection, &engine->cursors, &engine->former, count, report));
    free(survey->samples);
    TRY(NEW(survey->samples, *count, report));
    if (*count == 0)
        return STATUS_OK;
    const size_t bytes = *count * sizeof(WorkSample);
    TRY(buffer_reserve(device, &engine->places, bytes, 0, report));
    Packing packing = {
        .count = (uint32_t)*count, .index = engine->former.data, .records = engine->places.data};
    packing_add(&packing, fields[FIELD_ANCHOR], sizeof(Vec3));
    for (size_t k = 0; k < 2; k++)
        packing_add(&packing, fields[FIELD_ID], sizeof(uint32_t));
    const TileSet *tiles = &state->lists.of[set];
    for (size_t k = 0; k < 2; k++) // Without lists, any words will do.
        packing_add(&packing, by_lists && tiles->is_tiled ? tiles->lengths.data : fields[FIELD_ID],
                    sizeof(uint32_t));
    for (size_t k = 0; k < 2; k++)
        packing_add(&packing,
                    by_lists && !tiles->is_tiled
                        ? (uint64_t *)state->lists.offsets.data + state->lists.first_row[set] + k
                        : fields[FIELD_ANCHOR],
                    sizeof(uint64_t));
    TRY(indexer_for(engine->state.device)->move(device, &packing, report));
    TRY(device->ops->download(device, survey->samples, packing.records, bytes, report));
    qsort(survey->samples, *count, sizeof(WorkSample), compare_ids); // for sums that repeat
    return STATUS_OK;
}

static Status survey_set(Engine *engine, SetId set, bool by_lists, Survey *survey, Report *report) {
    const SolverModel *model = &engine->model;
    const double fraction =
        division_sample_fraction(engine->sets[set].in_all, engine->ranks->count);
    const double guess = set == SET_WALL ? 0 : particles_within(model, SUPPORT * model->h);
    uint64_t count = 0;
    TRY(take_samples(engine, set, fraction, by_lists, survey, &count, report));
    Weight *weights = reallocate(survey->weights, survey->count + count, sizeof *weights, report);
    if (!weights)
        return STATUS_RESOURCE;
    survey->weights = weights;
    FOR_EACH (sample, survey->samples, count) {
        const double entries = !by_lists ? guess
                               : engine->state.lists.of[set].is_tiled
                                   ? sample->length[0]
                                   : (double)(sample->row[1] - sample->row[0]);
        weights[survey->count++] =
            (Weight){sample->anchor, set_work(model, set, 1, entries) / fraction, 0};
    }
    return STATUS_OK;
}

Status subdomain_balance(Engine *engine, bool by_lists, Report *report) {
    Survey survey = {0};
    Status status = STATUS_OK;
    for (SetId set = 0; set < SET_COUNT && status == STATUS_OK; set++)
        if (engine_has(engine, set))
            status = survey_set(engine, set, by_lists, &survey, report);
    if (status == STATUS_OK)
        status = division_balance(&engine->subdomain->division, engine->ranks, survey.weights,
                                  survey.count, engine->model.space.dimensions, report);
    free(survey.samples);
    free(survey.weights);
    engine->subdomain->is_divided = true;
    engine->subdomain->facts.divisions++;
    return status;
}

Status subdomain_weigh(Engine *engine, Report *report) {
    enum { WORK = SET_COUNT, SUMS };
    RankState *rank = rank_state(engine);
    double sums[SUMS] = {0};
    for (SetId set = 0; set < SET_COUNT; set++) {
        double entries = 0;
        TRY(engine_entries(engine, set, &entries, report));
        sums[set] = engine_held(engine, set);
        sums[WORK] += set_work(&engine->model, set, sums[set], entries);
    }
    double most = sums[WORK];
    TRY(ranks_sum(engine->ranks, sums, SUMS, report));
    TRY(ranks_max(engine->ranks, &most, 1, report));
    for (SetId set = 0; set < SET_COUNT; set++)
        engine->sets[set].listed = (uint32_t)sums[set];
    rank->imbalance = most > 0 ? most * engine->ranks->count / sums[WORK] : 1;
    return STATUS_OK;
}
