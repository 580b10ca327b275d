#include "kernels/state.h"

#include "base/memory.h"
#include "kernels/share/share.h"

#include <stdio.h>

// The state that is not per particle, and is on the host between steps: X(name, type, member)
#define HOST_STATE(X)                                                                              \
    X("clock.time", "f64", clock.time)                                                             \
    X("clock.dt", "f64", clock.dt)                                                                 \
    X("clock.dt_next", "f64", clock.dt_next)                                                       \
    X("clock.step", "u64", clock.step)                                                             \
    X("clock.extremes", "f32", clock.extremes)                                                     \
    X("clock.halt", "u32", clock.halt)                                                             \
    X("lists.skin", "f64", clock.skin)                                                             \
    X("lists.stale_step", "u64", clock.stale_step)                                                 \
    X("lists.built_at", "u64", listed_at)                                                          \
    X("lists.planned_steps", "u32", planned_steps)                                                 \
    X("lists.builds", "u64", list_builds)                                                          \
    X("lists.grids", "f64", sorted_in)

static const char *type_of(Field field, bool double_precision) {
    switch (field_info(field)->element) {
    case ELEMENT_uint32_t:
        return "u32";
    case ELEMENT_Vec3:
        return "f64";
    case ELEMENT_Point:
        return double_precision ? "point64" : "point32";
    default:
        return double_precision ? "f64" : "f32";
    }
}

size_t engine_state_items(Engine *engine, StateItem items[MOST_STATE_ITEMS]) {
    const SolverModel *model = &engine->model;
    StateItem *item = items;
#define X(name, type, member)                                                                      \
    *item++ = (StateItem){name, type, &engine->member, sizeof engine->member, false};
    HOST_STATE(X)
#undef X
    if (model->motion_count > 0)
        *item++ = (StateItem){"walls.poses", "f64", engine->state.poses,
                              model->motion_count * sizeof(WallPoses), true};
    if (model->rigid_count > 0) {
        *item++ = (StateItem){"rigid.states", "f64", engine->state.rigid_states,
                              model->rigid_count * sizeof(RigidState), true};
        *item++ = (StateItem){"rigid.compliances", "f64", engine->state.compliances,
                              model->part_count * sizeof(double), true};
    }
    return (size_t)(item - items);
}

StateItem engine_field_item(const Engine *engine, Class kind, Field field) {
    static const char *const classes[CLASS_COUNT] = {"fluid", "solid", "wall"};
    const bool precise = engine->model.double_precision;
    StateItem item = {"", type_of(field, precise), NULL, field_bytes(field, precise), false};
    if (engine->state.of[kind].field[field])
        (void)snprintf(item.name, sizeof item.name, "%s.%s", classes[kind],
                       field_info(field)->name);
    return item;
}

size_t engine_cut_numbers(const Engine *engine) {
    return engine->share ? 2 * (size_t)zones_for(engine->ranks->count) : 0;
}

void engine_get_cuts(const Engine *engine, double *cuts) {
    for (size_t z = 0; 2 * z < engine_cut_numbers(engine); z++) {
        cuts[2 * z] = engine->share->division.zones[z].axis;
        cuts[2 * z + 1] = engine->share->division.zones[z].cut;
    }
}

void engine_set_cuts(Engine *engine, const double *cuts) {
    Division *division = &engine->share->division;
    for (size_t z = 0; 2 * z < engine_cut_numbers(engine); z++) {
        const bool is_axis = cuts[2 * z] >= 0 && cuts[2 * z] < engine->model.space.dimensions;
        division->zones[z].axis = is_axis ? (int)cuts[2 * z] : 0;
        division->zones[z].cut = isfinite(cuts[2 * z + 1]) ? cuts[2 * z + 1] : 0;
    }
    division_fit_boxes(division, engine->ranks);
    engine->share->is_divided = true;
}

Status engine_expect(Engine *engine, Class kind, uint32_t count, uint32_t listed, Report *report) {
    if (engine->share) {
        TRY(share_resize(engine, kind, count, report));
        engine->share->of[kind].owned = listed;
    }
    engine->state.of[kind].count = count;
    engine->state.present[kind] = listed;
    return STATUS_OK;
}

Status engine_upload_field(Engine *engine, Class kind, Field field, const void *from,
                           Report *report) {
    Device *device = engine->state.device;
    const Particles *particles = &engine->state.of[kind];
    const size_t bytes = particles->count * field_bytes(field, engine->model.double_precision);
    return device->ops->upload(device, particles->field[field], from, bytes, report);
}

// The groups as they were when the lists were built: what the last step lost is still listed.
static Status recall_groups(Engine *engine, Class kind, Buffer *groups, Report *report) {
    const Particles *particles = &engine->state.of[kind];
    Device *device = engine->state.device;
    const size_t bytes = particles->count * sizeof(uint32_t);
    uint32_t *words = NULL;
    TRY(NEW(words, particles->count, report));
    Status status =
        device->ops->download(device, words, particles->field[FIELD_PART], bytes, report);
    for (uint32_t i = 0; i < particles->count && status == STATUS_OK; i++) {
        if (words[i] >= engine->model.part_count)
            status = fail(report, STATUS_INPUT, "the saved particles are not this scene's");
        else
            words[i] = i < engine->state.present[kind] ? engine->model.parts[words[i]].group
                                                       : GROUP_ABSENT;
    }
    if (status == STATUS_OK)
        status = buffer_set(device, groups, words, bytes, report);
    free(words);
    return status;
}

// The sort moves nothing, unless another back end rounds a particle into the next cell.
static Status relist(Engine *engine, Buffer groups[CLASS_COUNT], Report *report) {
    const uint32_t *listed[CLASS_COUNT] = {0};
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        if (engine->state.in_all[kind] == 0)
            continue;
        TRY(recall_groups(engine, kind, &groups[kind], report));
        listed[kind] = groups[kind].data;
        TRY(engine_sort(engine, kind, (SortExtras){groups[kind].data, NULL, true}, report));
    }
    return engine_list(engine, listed, report);
}

static Status relist_shared(Engine *engine, Report *report) {
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        if (engine->state.in_all[kind] > 0)
            TRY(recall_groups(engine, kind, &engine->share->of[kind].listed, report));
    return share_relist(engine, report);
}

Status engine_restore(Engine *engine, Report *report) {
    Device *device = engine->state.device;
    Buffer groups[CLASS_COUNT] = {0};
    Status status = engine->share ? relist_shared(engine, report) : relist(engine, groups, report);
    if (status == STATUS_OK)
        status =
            device->ops->upload(device, engine->state.clock, &engine->clock, sizeof(Clock), report);
    if (status == STATUS_OK)
        status = device->ops->wait(device, report);
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        buffer_release(device, &groups[kind]);
    return status;
}
