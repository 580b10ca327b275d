// The sets' memory, the particles that come and go, and downloads.
#include "base/memory.h"
#include "base/order.h"
#include "kernels/backend/indexing.h"
#include "kernels/solver/engine.h"

Status engine_reserve(Engine *engine, SetId set, uint32_t count, Report *report) {
    State *state = &engine->state;
    ParticleSet *own = &engine->sets[set];
    const size_t room = (size_t)count + VECTOR_SPARE;
    if (!engine_has(engine, set))
        return STATUS_OK;
    for (Field f = 0; f < FIELD_COUNT; f++) {
        if (!field_is_used(f, set, engine->model.features))
            continue;
        TRY(buffer_grow(state->device, &own->fields[f],
                        room * field_bytes(f, engine->model.double_precision), report));
        state->of[set].field[f] = own->fields[f].data;
    }
    state->of[set].count = count;
    return engine->ranks
               ? buffer_grow(state->device, &own->listed_groups, room * sizeof(uint32_t), report)
               : STATUS_OK;
}

void engine_own_all(Engine *engine, SetId set, uint32_t count) {
    engine->state.present[set] = count;
    engine->sets[set].owned = (Rows){NULL, count};
}

// Leaves their places in `question`. Copies in a halo and lost particles have no say.
static Status find_requests(Engine *engine, SetId set, SetChange change, Rows *found,
                            Report *report) {
    Device *device = engine->state.device;
    void *const *fields = engine->state.of[set].field;
    const Selection marked = {.rule = SELECT_MARKED,
                              .count = engine->state.present[set],
                              .buckets = 1,
                              .words = fields[FIELD_GROUP],
                              .marks = fields[FIELD_CHANGE],
                              .mark = change};
    uint64_t count = 0;
    TRY(indexer_for(device)->select(device, &marked, &engine->scratch, &engine->question, &count,
                                    report));
    *found = (Rows){engine->question.data, (uint32_t)count};
    return STATUS_OK;
}

// The next sort drops them.
static Status remove_requested(Engine *engine, SetId set, Report *report) {
    Device *device = engine->state.device;
    Rows leaving;
    TRY(find_requests(engine, set, CHANGE_REMOVE, &leaving, report));
    const Assignment absence = {.count = leaving.count,
                                .to = engine->state.of[set].field[FIELD_GROUP],
                                .to_index = leaving.index,
                                .base = GROUP_ABSENT};
    TRY(indexer_for(device)->assign(device, &absence, report));
    double count = leaving.count;
    TRY(ranks_sum(engine->ranks, &count, 1, report));
    engine->sets[set].in_all -= (uint32_t)count;
    return STATUS_OK;
}

static Status fetch_rows(Engine *engine, Rows rows, ParticleColumn column, void *to,
                         Report *report) {
    Device *device = engine->state.device;
    const size_t bytes = (size_t)rows.count * column.bytes;
    if (bytes == 0)
        return STATUS_OK;
    if (!rows.index)
        return device->ops->download(device, to, column.data, bytes, report);
    TRY(buffer_reserve(device, &engine->scratch, bytes, 0, report));
    Packing packing = {.count = rows.count, .index = rows.index, .records = engine->scratch.data};
    packing_add(&packing, column.data, column.bytes);
    TRY(indexer_for(device)->move(device, &packing, report));
    return device->ops->download(device, to, packing.records, bytes, report);
}

// New particles take the next ids in the order of their emitters' ids, on whichever rank those are.
// `ids` arrives with those of this rank's emitters, and leaves with those of their particles.
static Status issue_ids(Engine *engine, SetId set, uint32_t *ids, size_t count, Report *report) {
    size_t before = 0, total = 0;
    TRY(ranks_place(engine->ranks, count, &before, &total, report));
    if (total > (size_t)INT32_MAX - engine->next_id) // Frames hold them as 32-bit integers.
        return fail(report, STATUS_RESOURCE,
                    "the run has used up the %d ids of particles; use a larger spacing", INT32_MAX);
    uint32_t *all = NULL;
    TRY(NEW(all, total, report));
    for (size_t k = 0; k < count; k++)
        all[before + k] = ids[k];
    const Status status = ranks_join_bits(engine->ranks, all, total * sizeof *all, report);
    qsort(all, total, sizeof *all, compare_words);
    FOR_EACH (id, ids, status == STATUS_OK ? count : 0)
        *id = engine->next_id +
              (uint32_t)((uint32_t *)bsearch(id, all, total, sizeof *all, compare_words) - all);
    free(all);
    engine->next_id += (uint32_t)total;
    engine->sets[set].in_all += (uint32_t)total;
    return status;
}

// Appends particles that are zero in all but their ids.
static Status append(Engine *engine, SetId set, const uint32_t *ids, uint32_t count,
                     Report *report) {
    State *state = &engine->state;
    Device *device = state->device;
    const uint32_t first = state->first_new = state->present[set];
    if (count == 0)
        return STATUS_OK;
    TRY(engine_reserve(engine, set, first + count, report));
    state->present[set] += count;
    engine->sets[set].owned.count += count;
    for (Field f = 0; f < FIELD_COUNT; f++) {
        const size_t bytes = field_bytes(f, engine->model.double_precision);
        char *data = state->of[set].field[f];
        if (data)
            TRY(device->ops->fill(device, data + first * bytes, 0, count * bytes, report));
    }
    return device->ops->upload(device, (uint32_t *)state->of[set].field[FIELD_ID] + first, ids,
                               count * sizeof *ids, report);
}

static Status emit_requested(Engine *engine, const Stage *stage, Report *report) {
    Rows emitters;
    uint32_t *ids = NULL;
    TRY(find_requests(engine, stage->over, CHANGE_EMIT, &emitters, report));
    TRY(NEW(ids, emitters.count, report));
    const ParticleColumn own_ids = {engine->state.of[stage->over].field[FIELD_ID], sizeof *ids};
    Status status = fetch_rows(engine, emitters, own_ids, ids, report);
    ATTEMPT(status, issue_ids(engine, stage->adds_to, ids, emitters.count, report));
    ATTEMPT(status, append(engine, stage->adds_to, ids, emitters.count, report));
    ATTEMPT(status, engine_run(engine, stage, emitters, report));
    free(ids);
    return status;
}

// The plan of the lists and their grids must cover the new particles.
static Status adopt_reductions(Engine *engine, Report *report) {
    Reductions reductions;
    TRY(engine->driver->step.read_reductions(&engine->state, &reductions, report));
    TRY(reductions_join(&reductions, engine->ranks, report));
    reductions_merge(&engine->clock.reductions, &reductions);
    return engine->driver->step.clear_reductions(&engine->state, report);
}

Status engine_change_sets(Engine *engine, Report *report) {
    State *state = &engine->state;
    if (!(engine->model.features & WITH_SET_CHANGES) ||
        !(engine->clock.reductions.of[MAX_EVENT] >= EVENT_SET_CHANGE))
        return STATUS_OK;
    for (SetId set = 0; set < SET_COUNT; set++)
        if (engine_moves(engine, set))
            TRY(remove_requested(engine, set, report));
    FOR_EACH (stage, engine->schedule.stages, engine->schedule.count)
        if (stage->kind == OVER_EMITTERS)
            TRY(emit_requested(engine, stage, report));
    for (SetId set = 0; set < SET_COUNT; set++)
        if (state->present[set] > 0)
            TRY(state->device->ops->fill(state->device, state->of[set].field[FIELD_CHANGE],
                                         CHANGE_NONE, state->present[set] * sizeof(uint32_t),
                                         report));
    return adopt_reductions(engine, report);
}

uint32_t engine_body_particles(const Engine *engine) {
    uint32_t count = 0;
    for (SetId set = 0; set < SET_WALL; set++)
        count += engine->sets[set].in_all;
    return count;
}

Status engine_fetch(Engine *engine, SetId set, ParticleColumn column, void *to, Report *report) {
    return fetch_rows(engine, engine->sets[set].owned, column, to, report);
}

Status engine_download_field(Engine *engine, SetId set, Field field, void *to, Report *report) {
    const ParticleColumn column = {engine->state.of[set].field[field],
                                   (uint32_t)field_bytes(field, engine->model.double_precision)};
    return engine_fetch(engine, set, column, to, report);
}

Status engine_download(Engine *engine, HostParticles *host, unsigned sets, FieldSet fields,
                       Report *report) {
    const State *state = &engine->state;
    host->double_precision = state->model.double_precision;
    for (SetId set = 0; set < SET_COUNT; set++) {
        if (!(sets >> set & 1))
            continue;
        TRY(host_particles_allocate(host, set, engine_held(engine, set), state->model.features,
                                    fields, report));
        for (Field f = 0; f < FIELD_COUNT; f++)
            if ((fields & FIELD_BIT(f)) && state->of[set].field[f])
                TRY(engine_download_field(engine, set, f, host->of[set].field[f], report));
    }
    return STATUS_OK;
}
