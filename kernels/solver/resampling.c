// The host's part in splitting and merging the fluid's particles: it counts them, and gives the new
// ones their places and their ids. physics/fluid/resampling.h has the method.
#include "base/memory.h"
#include "base/order.h"
#include "kernels/solver/images.h"

#include <string.h>

static Status choose_fates(Engine *engine, uint64_t *counts, Report *report) {
    Device *device = engine->state.device;
    uint32_t *fates = engine->state.of[SET_FLUID].field[FIELD_FATE];
    const uint32_t present = engine->state.present[SET_FLUID];
    TRY(device->ops->fill(device, fates, 0xff, present * sizeof *fates, report));
    TRY(engine_take_stages(engine, EACH_RESAMPLING, report));
    const Selection chosen = {
        .rule = SELECT_BY_WORD, .count = present, .buckets = FATES, .words = fates};
    return engine_select(engine, chosen, &engine->halves.sources, counts, report);
}

// New ids follow the order of the parents', whichever ranks have those. `ids` has room for all
// ranks' and then for this one's again.
static Status name_halves(Engine *engine, uint32_t *ids, Portion portion, Report *report) {
    const Copies *halves = &engine->halves;
    uint32_t *own = ids + portion.in_all;
    uint32_t *on_device = engine->state.of[SET_FLUID].field[FIELD_ID];
    TRY(engine_fetch_rows(engine, (Rows){halves->sources.data, halves->count},
                          (ParticleColumn){on_device, sizeof *ids}, own, report));
    memcpy(ids + portion.before, own, halves->count * sizeof *ids);
    TRY(ranks_join_bits(engine->ranks, ids, portion.in_all * sizeof *ids, report));
    TRY(rank_words(ids, portion.in_all, report));
    for (uint32_t k = 0; k < halves->count; k++)
        own[k] = engine->next_id + ids[portion.before + k];
    Device *device = engine->state.device;
    return halves->count > 0 ? device->ops->upload(device, on_device + engine->state.first_new, own,
                                                   halves->count * sizeof *own, report)
                             : STATUS_OK;
}

static Status split(Engine *engine, Portion portion, Report *report) {
    State *state = &engine->state;
    Copies *halves = &engine->halves;
    TRY(engine_check_ids(engine, portion.in_all, report));
    state->first_new = state->of[SET_FLUID].count = state->present[SET_FLUID];
    TRY(engine_append_copies(engine, SET_FLUID, halves, report));
    state->present[SET_FLUID] += halves->count;
    engine->sets[SET_FLUID].owned.count += halves->count;
    if (engine->model.features & WITH_MIRRORS)
        TRY(engine_assign(engine,
                          (Assignment){.count = halves->count,
                                       .to = state->of[SET_FLUID].field[FIELD_IMAGE],
                                       .to_index = halves->places.data},
                          report));
    TRY(engine_copy_particles(engine, SET_FLUID, halves, ALL_FIELDS, NULL, report));
    uint32_t *ids = NULL;
    TRY(NEW(ids, portion.in_all + halves->count, report));
    const Status status = name_halves(engine, ids, portion, report);
    free(ids);
    TRY(status);
    engine->next_id += (uint32_t)portion.in_all;
    FOR_EACH (stage, engine->schedule.stages, engine->schedule.count)
        for (int half = 0; half < 2 && stage->rate == EACH_SPLIT; half++)
            TRY(engine_run(engine, stage,
                           (Rows){half ? halves->places.data : halves->sources.data, halves->count},
                           report));
    return STATUS_OK;
}

Status engine_resample(Engine *engine, Report *report) {
    engine->halves.count = 0;
    if (!(engine->model.features & WITH_RESAMPLING) || engine->list_builds == 0)
        return STATUS_OK;
    uint64_t counts[FATES];
    TRY(choose_fates(engine, counts, report));
    engine->halves.count = (uint32_t)counts[FATE_SPLIT];
    double gain = (double)counts[FATE_SPLIT] - (double)counts[FATE_MERGED];
    TRY(ranks_sum(engine->ranks, &gain, 1, report));
    engine->resampled += gain;
    engine->sets[SET_FLUID].in_all = (uint32_t)(engine->sets[SET_FLUID].in_all + gain);
    return STATUS_OK;
}

Status engine_split(Engine *engine, Report *report) {
    if (!(engine->model.features & WITH_RESAMPLING))
        return STATUS_OK;
    Portion splits;
    TRY(ranks_place(engine->ranks, engine->halves.count, &splits.before, &splits.in_all, report));
    if (splits.in_all > 0)
        TRY(split(engine, splits, report));
    return engine_adopt_reductions(engine, report);
}
