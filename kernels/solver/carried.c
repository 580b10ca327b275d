#include "kernels/solver/carried.h"

#include "base/memory.h"
#include "kernels/solver/list_plan.h"
#include "kernels/solver/steering.h"

#include <stdio.h>
#include <string.h>

static StateItem item_of(const char *owner, const char *name, const char *type, void *data,
                         size_t bytes) {
    StateItem item = {"", type, data, bytes, 1, bytes, false};
    (void)snprintf(item.name, sizeof item.name, "%s.%s", owner, name);
    return item;
}

static StateItem on_device(StateItem item, size_t count, size_t stride) {
    item.count = count, item.stride = stride, item.on_device = true;
    return item;
}

#define VALUE(owner, name, type, value) item_of(owner, name, type, &(value), sizeof(value))
#define WHOLE(owner, name, array, count)                                                           \
    on_device(item_of(owner, name, "f64", array, (count) * sizeof *(array)), 1, 0)
#define MEMBERS(owner, name, array, member, count)                                                 \
    on_device(VALUE(owner, name, "f64", (array)->member), count, sizeof *(array))

static StateItem *list_clock(StateItem *item, Engine *engine) {
    Clock *clock = &engine->clock;
    *item++ = VALUE("clock", "time", "f64", clock->time);
    *item++ = VALUE("clock", "dt", "f64", clock->dt);
    *item++ = VALUE("clock", "dt_next", "f64", clock->dt_next);
    *item++ = VALUE("clock", "step", "u64", clock->step);
    *item++ = VALUE("clock", "halt", "u32", clock->halt);
    *item++ = VALUE("clock", "is_demand_met", "u32", engine->is_demand_met);
#define X(NAME, name, numbers)                                                                     \
    *item++ = item_of("reductions", #name, "f32", clock->reductions.of + NAME,                     \
                      (numbers) * sizeof(float));
    REDUCTIONS(X)
#undef X
    *item++ = VALUE("lists", "reach", "f64", clock->reach);
    *item++ = VALUE("lists", "skin", "f64", clock->skin);
    *item++ = VALUE("lists", "stale_step", "u64", clock->stale_step);
    *item++ = VALUE("lists", "built_at", "u64", engine->listed_at);
    *item++ = VALUE("lists", "planned_steps", "u32", engine->planned_steps);
    *item++ = VALUE("lists", "builds", "u64", engine->list_builds);
    *item++ = VALUE("clock", "sound_rises", "u32", engine->sound_rises);
    *item++ = VALUE("lists", "flat_builds", "u32", engine->flat_builds);
    *item++ = VALUE("lists", "anchor_time", "f64", clock->anchor_time);
    *item++ = VALUE("lists", "half_life", "f64", clock->half_life);
    *item++ = VALUE("lists", "mean_skin_share", "f64", engine->mean_skin_share);
    *item++ = VALUE("lists", "widest_skin_share", "f64", engine->widest_skin_share);
    CubeGrid *cubes = &engine->state.skin.grid;
    *item++ = VALUE("cubes", "origin", "f64", cubes->origin);
    *item++ = VALUE("cubes", "per_size", "f64", cubes->per_size);
    *item++ = VALUE("cubes", "count", "u32", cubes->count);
    return item;
}

Status engine_drifts_item(Engine *engine, StateItem *item, Report *report) {
    LocalSkin *skin = &engine->state.skin;
    const uint32_t *count = skin->grid.count;
    if ((double)count[0] * count[1] * count[2] > MOST_CUBES)
        return fail(report, STATUS_INPUT, "the saved lists have too many cubes");
    memcpy(skin->grid.periodic, engine->model.space.periodic, sizeof skin->grid.periodic);
    const size_t bytes = local_skin_drift_count(skin) * sizeof(CubeDrift);
    if (bytes > 0)
        TRY(local_skin_reserve(engine->state.device, skin, report));
    *item = on_device(item_of("cubes", "drifts", "f32", skin->drifts.data, bytes), 1, bytes);
    return STATUS_OK;
}

static StateItem *list_sets(StateItem *item, Engine *engine) {
    *item++ = VALUE("sets", "next_id", "u32", engine->next_id);
    if (engine->model.features & WITH_RESAMPLING)
        *item++ = VALUE("sets", "resampled", "f64", engine->resampled);
    for (SetId set = 0; set < SET_COUNT; set++) {
        ParticleSet *own = &engine->sets[set];
        if (!engine_has(engine, set))
            continue;
        *item++ = VALUE(set_name(set), "in_all", "u32", own->in_all);
        *item++ = VALUE(set_name(set), "grid_low", "f64", own->sorted_box.low);
        *item++ = VALUE(set_name(set), "grid_high", "f64", own->sorted_box.high);
        *item++ = VALUE(set_name(set), "grid_radius", "f64", own->sorted_radius);
    }
    return item;
}

size_t engine_state_items(Engine *engine, StateItem items[MOST_STATE_ITEMS]) {
    const SolverModel *model = &engine->model;
    const State *state = &engine->state;
    StateItem *item = list_sets(list_clock(items, engine), engine);
    if (model->motion_count > 0) {
        *item++ = MEMBERS("walls", "rotation", state->poses, now.rotation, model->motion_count);
        *item++ = MEMBERS("walls", "offset", state->poses, now.offset, model->motion_count);
        *item++ =
            MEMBERS("walls", "next_rotation", state->poses, next.rotation, model->motion_count);
        *item++ = MEMBERS("walls", "next_offset", state->poses, next.offset, model->motion_count);
        *item++ = item_of("steering", "walls", "f64", engine->steered_walls,
                          model->motion_count * sizeof(WallSteering));
    }
    if (model->signal_count > 1)
        *item++ = item_of("steering", "signals", "f64", engine->held_signals,
                          model->signal_count * sizeof(HeldSignal));
    if (model->map_count > 0)
        *item++ = on_device(
            item_of("maps", "peaks", "f32", state->maps.peaks, model->map_cells * sizeof(MapPeaks)),
            1, 0);
    if (model->paddle_count > 0)
        *item++ = MEMBERS("paddles", "control", state->paddle_states, control, model->paddle_count);
    if (model->rigid_count > 0) {
#define X(type, name)                                                                              \
    *item++ = MEMBERS("rigid", #name, state->rigid.states, name, model->rigid_count);
        RIGID_STATE(X)
#undef X
        *item++ = on_device(VALUE("rigid", "compliances", "f64", *state->rigid.compliances),
                            model->part_count, sizeof(double));
        *item++ = WHOLE("rigid", "turning", state->rigid.angular_velocities, model->part_count);
        *item++ = WHOLE("rigid", "pushes", state->rigid.pushes, model->rigid_count);
    }
    if (model->line_count > 0) {
        *item++ = WHOLE("lines", "ends", state->lines.states, model->line_count);
        *item++ = WHOLE("lines", "nodes", state->lines.nodes, model->line_node_count);
    }
    if (model->joint_count > 0) {
        *item++ = WHOLE("rigid", "loads", state->rigid.loads, model->rigid_count);
        *item++ = WHOLE("joints", "states", state->joints.states, model->joint_count);
        *item++ = WHOLE("joints", "impulses", state->joints.impulses, model->joint_count);
    }
    static const char *const names[] = {"cells", "columns", "flows"};
    for (RecordKind kind = 0; kind < COUNT_OF(names); kind++) {
        const Records records = engine_records(state, kind);
        const size_t bytes = records.count * records.width * sizeof(double);
        if (bytes > 0)
            *item++ = on_device(item_of("openings", names[kind], "f64", records.numbers, bytes), 1,
                                bytes);
    }
    return (size_t)(item - items);
}

static const char *type_of(Field field, bool double_precision) {
    switch (field_element(field)) {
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

StateItem engine_field_item(const Engine *engine, SetId set, Field field) {
    const bool precise = engine->model.double_precision;
    return engine->state.of[set].field[field]
               ? item_of(set_name(set), field_info(field)->name, type_of(field, precise), NULL,
                         field_bytes(field, precise))
               : (StateItem){0};
}

size_t engine_cut_numbers(const Engine *engine) {
    return engine->subdomain ? 2 * (size_t)zones_for(engine->ranks->count) : 0;
}

void engine_get_cuts(const Engine *engine, double *cuts) {
    for (size_t z = 0; 2 * z < engine_cut_numbers(engine); z++) {
        cuts[2 * z] = engine->subdomain->division.zones[z].axis;
        cuts[2 * z + 1] = engine->subdomain->division.zones[z].cut;
    }
}

void engine_set_cuts(Engine *engine, const double *cuts) {
    Division *division = &engine->subdomain->division;
    for (size_t z = 0; 2 * z < engine_cut_numbers(engine); z++) {
        const bool is_axis = cuts[2 * z] >= 0 && cuts[2 * z] < engine->model.space.dimensions;
        division->zones[z].axis = is_axis ? (int)cuts[2 * z] : 0;
        division->zones[z].cut = isfinite(cuts[2 * z + 1]) ? cuts[2 * z + 1] : 0;
    }
    division_fit_boxes(division, engine->ranks);
    engine->subdomain->is_divided = true;
}

Status engine_expect(Engine *engine, SetId set, uint32_t count, Report *report) {
    Device *device = engine->state.device;
    TRY(engine_reserve(engine, set, count, report));
    engine_own_all(engine, set, count);
    engine->sets[set].listed = count;
    engine->sets[set].images.count = 0;
    FOR_EACH (field, engine->sets[set].fields, FIELD_COUNT)
        if (field->data)
            TRY(device->ops->fill(device, field->data, 0, field->bytes, report));
    return STATUS_OK;
}

Status engine_upload_field(Engine *engine, SetId set, Field field, const void *from,
                           Report *report) {
    Device *device = engine->state.device;
    const Particles *particles = &engine->state.of[set];
    const size_t bytes = particles->count * field_bytes(field, engine->model.double_precision);
    return device->ops->upload(device, particles->field[field], from, bytes, report);
}

// The groups as they were when the lists were built: what the last step lost is still listed.
static Status recall_groups(Engine *engine, SetId set, Report *report) {
    const uint32_t count = engine->state.present[set];
    uint32_t *words = NULL;
    TRY(NEW(words, count, report));
    Status status = engine_download_field(engine, set, FIELD_PART, words, report);
    FOR_EACH (word, words, status == STATUS_OK ? count : 0) {
        if (*word < engine->model.part_count && engine->model.parts[*word].set == set)
            *word = engine->model.parts[*word].group;
        else
            status = fail(report, STATUS_INPUT, "the saved particles are not this scene's");
    }
    ATTEMPT(status, buffer_set(engine->state.device, &engine->sets[set].listed_groups, words,
                               count * sizeof *words, report));
    free(words);
    return status;
}

// The sort moves nothing, unless another back end rounds a particle into the next cell.
static Status relist(Engine *engine, Report *report) {
    for (SetId set = 0; set < SET_COUNT; set++) {
        const SortExtras extras = {engine->sets[set].listed_groups.data, NULL, true};
        if (engine_has(engine, set))
            TRY(engine->model.features & WITH_MIRRORS
                    ? engine_sort_with_images(engine, set, extras, report)
                    : engine_sort(engine, set, extras, report));
    }
    TRY(engine_list(engine, true, report));
    TRY(engine->state.device->ops->wait(engine->state.device, report));
    FOR_EACH (set, engine->sets, SET_COUNT)
        buffer_release(engine->state.device, &set->listed_groups);
    return STATUS_OK;
}

Status engine_restore(Engine *engine, Report *report) {
    Device *device = engine->state.device;
    for (SetId set = 0; set < SET_COUNT; set++)
        TRY(recall_groups(engine, set, report));
    TRY(engine_restore_sound_speed(engine, report));
    TRY(engine_restore_skin(engine, report));
    TRY(engine_read_paddles(engine, report));
    TRY(engine_restore_steering(engine, report));
    TRY(engine->subdomain ? engine->subdomain->relist(engine, report) : relist(engine, report));
    TRY(device->ops->upload(device, engine->state.clock, &engine->clock, sizeof(Clock), report));
    return device->ops->wait(device, report);
}
