#include "sim/verify/snapshot.h"

#include "base/memory.h"

#include <float.h>
#include <string.h>

// The arrays of doubles that are not per particle: X(member of a State, its length)
#define BODY_ARRAYS(X)                                                                             \
    X(poses, model->motion_count)                                                                  \
    X(signal_values, model->signal_count)                                                          \
    X(opening.cells, model->opening_cell_count)                                                    \
    X(opening.columns, model->opening_column_count)                                                \
    X(opening.flows, model->flow_count)                                                            \
    X(rigid.states, model->rigid_count)                                                            \
    X(rigid.pushes, model->rigid_count)                                                            \
    X(rigid.angular_velocities, model->rigid_count > 0 ? model->part_count : 0)                    \
    X(lines.states, model->line_count)                                                             \
    X(lines.nodes, model->line_node_count)                                                         \
    X(joints.states, model->joint_count)                                                           \
    X(joints.impulses, model->joint_count)                                                         \
    X(rigid.loads, model->rigid_count)                                                             \
    X(rigid.chunk_loads, state->rigid.chunk_count)                                                 \
    X(rigid.compliances, model->rigid_count > 0 ? model->part_count : 0)
#define ALL_ARRAYS(X)                                                                              \
    BODY_ARRAYS(X)                                                                                 \
    X(paddle_states, model->paddle_count)                                                          \
    X(joints.workspace, model->joint_workspace)                                                    \
    X(rigid.places, state->rigid.particle_count)                                                   \
    X(opening.sums, opening_sum_count(model))                                                      \
    X(opening.flow_sums, (size_t)FLOW_SUMS * model->flow_count)                                    \
    X(opening.lane_ends, model->opening_cell_count + (model->opening_count > 0))                   \
    X(opening.lane_additions, model->opening_cell_count)

// Takes over all of `from` but its arrays, which it makes room for.
static Status shape_like(Snapshot *snapshot, const State *from, const SolverModel *model,
                         const Clock *clock, Report *report) {
    State *state = &snapshot->state;
    const State former = *state;
    snapshot->model = model;
    snapshot->clock = *clock;
    snapshot->host.double_precision = true;
    *state = (State){.model = *model,
                     .clock = &snapshot->clock,
                     .rigid = from->rigid,
                     .lines = {.of = model->lines, .count = model->line_count},
                     .joints = {model->joints, model->mechanisms, model->mechanism_members,
                                .contacts = model->joint_contacts},
                     .substeps_left = from->substeps_left,
                     .lead = from->lead,
                     .first_new = from->first_new,
                     .has_still_set = from->has_still_set};
#define X(member, length) state->member = former.member;
    ALL_ARRAYS(X)
#undef X
#define X(member, length) TRY(state->member ? STATUS_OK : NEW(state->member, length, report));
    ALL_ARRAYS(X)
#undef X
    state->skin = (LocalSkin){.grid = from->skin.grid, .sets = from->skin.sets};
    free(former.skin.drifts.data);
    state->skin.drifts.bytes = local_skin_drift_count(&from->skin) * sizeof(CubeDrift);
    state->skin.drifts.data = allocate(state->skin.drifts.bytes, 1, report);
    TRY(state->skin.drifts.data ? STATUS_OK : STATUS_RESOURCE);
    for (SetId set = 0; set < SET_COUNT; set++) {
        TRY(host_particles_allocate(&snapshot->host, set, from->present[set], model->features,
                                    ALL_FIELDS, report));
        state->of[set] = snapshot->host.of[set];
        state->present[set] = from->present[set];
    }
    return STATUS_OK;
}

static bool is_in_working_precision(Field field) {
    return field_element(field) != ELEMENT_uint32_t && field_element(field) != ELEMENT_Vec3;
}

static bool is_coordinate(Field field, size_t number) {
    return field_element(field) == ELEMENT_Point && number % 4 != 3;
}

// In place, from the last number to the first.
static void widen(char *data, Field field, size_t particles) {
    for (size_t k = particles * field_reals(field); k-- > 0;) {
        union {
            float real;
            uint32_t fixed;
        } narrow;
        memcpy(&narrow, data + k * sizeof narrow, sizeof narrow);
        const uint64_t fixed = (uint64_t)narrow.fixed << 32;
        const double real = narrow.real;
        memcpy(data + k * sizeof real, is_coordinate(field, k) ? (const void *)&fixed : &real,
               sizeof real);
    }
}

Status snapshot_take(Snapshot *snapshot, Engine *engine, Report *report) {
    const SolverModel *model = &engine->model;
    Device *device = engine->state.device;
    State *state = &snapshot->state;
    TRY(shape_like(snapshot, &engine->state, model, &engine->clock, report));
#define X(member, length)                                                                          \
    if ((length) > 0)                                                                              \
        TRY(device->ops->download(device, state->member, engine->state.member,                     \
                                  (length) * sizeof *state->member, report));
    ALL_ARRAYS(X)
#undef X
    if (state->skin.drifts.bytes > 0)
        TRY(device->ops->download(device, state->skin.drifts.data, engine->state.skin.drifts.data,
                                  state->skin.drifts.bytes, report));
    for (SetId set = 0; set < SET_COUNT; set++)
        for (Field f = 0; f < FIELD_COUNT; f++) {
            if (!engine->state.of[set].field[f])
                continue;
            // With the images, which engine_download_field leaves out.
            TRY(device->ops->download(
                device, state->of[set].field[f], engine->state.of[set].field[f],
                state->present[set] * field_bytes(f, model->double_precision), report));
            if (!model->double_precision && is_in_working_precision(f))
                widen(state->of[set].field[f], f, state->present[set]);
        }
    return STATUS_OK;
}

Status snapshot_copy(Snapshot *to, const Snapshot *from, Report *report) {
    const SolverModel *model = from->model;
    State *state = &to->state;
    TRY(shape_like(to, &from->state, model, &from->clock, report));
#define X(member, length)                                                                          \
    memcpy(state->member, from->state.member, (length) * sizeof *state->member);
    ALL_ARRAYS(X)
#undef X
    memcpy(state->skin.drifts.data, from->state.skin.drifts.data, state->skin.drifts.bytes);
    for (SetId set = 0; set < SET_COUNT; set++)
        for (Field f = 0; f < FIELD_COUNT; f++)
            if (state->of[set].field[f])
                memcpy(state->of[set].field[f], from->state.of[set].field[f],
                       state->present[set] * field_bytes(f, true));
    return STATUS_OK;
}

// From -1 to 1, by the finaliser of SplitMix64.
static double noise(Perturbation perturbation, uint64_t key) {
    uint64_t bits = (key * 64 + perturbation.seed / 2 + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return ((double)(bits >> 11) * 0x1p-52 - 1) * (perturbation.seed % 2 ? -1 : 1);
}

double perturbed(double value, Perturbation perturbation, uint64_t key) {
    return value * (1 + perturbation.size * noise(perturbation, key));
}

static void perturb_doubles(void *data, size_t bytes, Perturbation perturbation, uint64_t *key) {
    FOR_EACH (number, (double *)data, perturbation.with_doubles ? bytes / sizeof(double) : 0)
        *number *= 1 + 32 * DBL_EPSILON * noise(perturbation, ++*key);
}

static void perturb_reals(void *data, Field field, size_t particles, const SolverModel *model,
                          Perturbation perturbation, uint64_t *key) {
    for (size_t k = 0; k < particles * field_reals(field); k++) {
        if (!is_coordinate(field, k)) {
            ((double *)data)[k] = perturbed(((double *)data)[k], perturbation, ++*key);
            continue;
        }
        const double ranges = perturbation.size * model->h / fixed_range(model, (int)(k % 4));
        ((uint64_t *)data)[k] += (uint64_t)(int64_t)(0x1p64 * ranges * noise(perturbation, ++*key));
    }
}

void snapshot_perturb(Snapshot *snapshot, Perturbation perturbation) {
    const SolverModel *model = snapshot->model;
    State *state = &snapshot->state;
    uint64_t key = (uint64_t)1 << 48;
#define X(member, length)                                                                          \
    perturb_doubles(state->member, (length) * sizeof *state->member, perturbation, &key);
    BODY_ARRAYS(X)
#undef X
    for (SetId set = 0; set < SET_COUNT; set++)
        for (Field f = 0; f < FIELD_COUNT; f++) {
            void *data = state->of[set].field[f];
            if (data && is_in_working_precision(f))
                perturb_reals(data, f, state->present[set], model, perturbation, &key);
            else if (data && field_element(f) == ELEMENT_Vec3)
                perturb_doubles(data, state->present[set] * field_bytes(f, true), perturbation,
                                &key);
        }
}

void snapshot_free(Snapshot *snapshot) {
    host_particles_free(&snapshot->host);
    free(snapshot->state.skin.drifts.data);
#define X(member, length) free(snapshot->state.member);
    ALL_ARRAYS(X)
#undef X
    *snapshot = (Snapshot){0};
}

Vec3 point_offset(Particle p, Field field, Vec3 position) {
    const SolverModel *model = p.state->model;
    const uint64_t *point =
        (const uint64_t *)p.state->host.of[p.set].field[field] + 4 * (size_t)p.i;
    double offset[3];
    for (int a = 0; a < 3; a++) {
        const double range = fixed_range(model, a);
        const double ranges = (double)(int64_t)point[a] * 0x1p-64 -
                              vec3_get(vec3_sub(position, model->origin), a) / range;
        offset[a] = (ranges - rint(ranges)) * range;
    }
    return vec3_at(offset);
}
