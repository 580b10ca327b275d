// The sets' memory, and downloads.
#include "base/memory.h"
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
    return engine->ranks || own->listed_groups.data
               ? buffer_grow(state->device, &own->listed_groups, room * sizeof(uint32_t), report)
               : STATUS_OK;
}

void engine_own_all(Engine *engine, SetId set, uint32_t count) {
    engine->state.present[set] = count;
    engine->sets[set].owned = (Rows){NULL, count};
}

Status engine_select(Engine *engine, Selection rule, Buffer *list, uint64_t *sizes,
                     Report *report) {
    Device *device = engine->state.device;
    return indexer_for(device)->select(device, &rule, &engine->cursors, list, sizes, report);
}

Status engine_assign(Engine *engine, Assignment assignment, Report *report) {
    Device *device = engine->state.device;
    return assignment.count > 0 ? indexer_for(device)->assign(device, &assignment, report)
                                : STATUS_OK;
}

// Frames hold ids as 32-bit integers.
Status engine_check_ids(const Engine *engine, size_t more, Report *report) {
    const uint32_t most = engine->model.features & WITH_MIRRORS ? 1U << FIRST_IMAGE_BIT : INT32_MAX;
    return engine->next_id + more > most
               ? fail(report, STATUS_RESOURCE,
                      "the run has used up the %u ids of particles; use a larger spacing", most)
               : STATUS_OK;
}

Status engine_adopt_reductions(Engine *engine, Report *report) {
    Reductions reductions;
    TRY(engine->driver->step.read_reductions(&engine->state, &reductions, report));
    TRY(reductions_join(&reductions, engine->ranks, report));
    reductions_merge(&engine->clock.reductions, &reductions);
    return engine->driver->step.clear_reductions(&engine->state, report);
}

Status engine_fetch_rows(Engine *engine, Rows rows, ParticleColumn column, void *to,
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

uint32_t engine_body_particles(const Engine *engine) {
    uint32_t count = 0;
    for (SetId set = 0; set < SET_WALL; set++)
        count += engine->sets[set].in_all;
    return count;
}

Status engine_fetch(Engine *engine, SetId set, ParticleColumn column, void *to, Report *report) {
    return engine_fetch_rows(engine, engine->sets[set].owned, column, to, report);
}

Status engine_download_field(Engine *engine, SetId set, Field field, void *to, Report *report) {
    const ParticleColumn column = {engine->state.of[set].field[field],
                                   (uint32_t)field_bytes(field, engine->model.double_precision)};
    return engine_fetch(engine, set, column, to, report);
}

static Status hide_buffers(Engine *engine, uint32_t *groups, Report *report) {
    const uint32_t count = engine_held(engine, SET_FLUID);
    uint32_t *tags = NULL;
    TRY(NEW(tags, count, report));
    const Status status = engine_download_field(engine, SET_FLUID, FIELD_OPENING, tags, report);
    for (uint32_t i = 0; i < count; i++)
        groups[i] = tags[i] & IN_BUFFER ? GROUP_ABSENT : groups[i];
    free(tags);
    return status;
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
        if (set == SET_FLUID && (fields & BIT_OF(GROUP)) && (state->model.features & WITH_OPENINGS))
            TRY(hide_buffers(engine, host_words(host, set, FIELD_GROUP), report));
    }
    return STATUS_OK;
}
