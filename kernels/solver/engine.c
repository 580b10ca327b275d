// Opening an engine: what goes to the device.
#include "kernels/solver/engine.h"

#include "base/memory.h"
#include "kernels/data/stability.h"

#include <string.h>

#define LEEWAY 0.06 // by which a set that changes may grow before its buffers are made anew

// Gives device memory that lasts as long as the engine: a copy of `from`, or with NULL zeroes.
static Status hold(Engine *engine, const void *from, size_t bytes, void *pointer, Report *report) {
    Device *device = engine->state.device;
    TRY(MAKE_ROOM(engine->held, engine->held_count, &engine->held_capacity, report));
    Buffer *buffer = &engine->held[engine->held_count++];
    *buffer = (Buffer){0};
    TRY(from ? buffer_set(device, buffer, from, bytes, report)
             : buffer_grow(device, buffer, bytes, report));
    memcpy(pointer, &buffer->data, sizeof buffer->data);
    return STATUS_OK;
}

#define HOLD(engine, pointer, from, count, report)                                                 \
    hold(engine, from, (size_t)(count) * sizeof *(pointer), (void *)&(pointer), report)

static Status upload_set(Engine *engine, SetId set, const Particles *from, Report *report) {
    Device *device = engine->state.device;
    TRY(engine_reserve(engine, set, from->count, report));
    engine_own_all(engine, set, from->count);
    for (Field f = 0; f < FIELD_COUNT && from->count > 0; f++)
        if (from->field[f] && engine->state.of[set].field[f])
            TRY(device->ops->upload(device, engine->state.of[set].field[f], from->field[f],
                                    from->count * field_bytes(f, engine->model.double_precision),
                                    report));
    return engine_run_over_set(engine, AT_PLACEMENT, set, report);
}

// Each motion's record goes first, so that the device's copy of the motion can point at it.
static Status upload_motions(Engine *engine, Report *report) {
    const SolverModel *model = &engine->model;
    State *state = &engine->state;
    Device *device = state->device;
    Motion *motions = NULL;
    TRY(HOLD(engine, motions, NULL, model->motion_count, report));
    TRY(HOLD(engine, state->poses, NULL, model->motion_count, report));
    TRY(NEW(engine->steered_walls, model->motion_count, report));
    state->model.motions = motions;
    for (uint32_t m = 0; m < model->motion_count; m++) {
        Motion motion = model->motions[m];
        const WallPoses poses = {motion_pose(&motion, 0),
                                 motion_pose(&motion, engine->clock.dt_next)};
        if (motion.record_rows > 0)
            TRY(HOLD(engine, motion.record, motion.record, motion.record_rows, report));
        if (motion.stroke.count > 0)
            TRY(HOLD(engine, motion.stroke.points, motion.stroke.points, motion.stroke.count,
                     report));
        TRY(device->ops->upload(device, motions + m, &motion, sizeof motion, report));
        TRY(device->ops->upload(device, state->poses + m, &poses, sizeof poses, report));
    }
    return STATUS_OK;
}

// Likewise for the paddles that absorb.
static Status upload_paddles(Engine *engine, Report *report) {
    const SolverModel *model = &engine->model;
    State *state = &engine->state;
    AbsorbingPaddle *paddles = NULL;
    TRY(HOLD(engine, paddles, NULL, model->paddle_count, report));
    TRY(NEW(engine->paddle_states, model->paddle_count, report));
    state->model.paddles = paddles;
    for (uint32_t p = 0; p < model->paddle_count; p++) {
        AbsorbingPaddle paddle = model->paddles[p];
        engine->paddle_states[p].control.next_place =
            spline_at(&model->motions[paddle.motion].stroke, engine->clock.dt_next);
        TRY(HOLD(engine, paddle.level.points, paddle.level.points, paddle.level.count, report));
        TRY(state->device->ops->upload(state->device, paddles + p, &paddle, sizeof paddle, report));
    }
    return HOLD(engine, state->paddle_states, engine->paddle_states, model->paddle_count, report);
}

// Likewise for the signals.
static Status upload_loading(Engine *engine, Report *report) {
    const SolverModel *model = &engine->model;
    State *state = &engine->state;
    Signal *signals = NULL;
    TRY(HOLD(engine, signals, NULL, model->signal_count, report));
    TRY(HOLD(engine, state->signal_values, NULL, model->signal_count, report));
    TRY(NEW(engine->held_signals, model->signal_count, report));
    state->model.signals = signals;
    for (uint32_t s = 0; s < model->signal_count; s++) {
        Signal signal = model->signals[s];
        if (signal.record.count > 0)
            TRY(HOLD(engine, signal.record.knots, signal.record.knots, signal.record.count,
                     report));
        TRY(state->device->ops->upload(state->device, signals + s, &signal, sizeof signal, report));
    }
    TRY(HOLD(engine, state->model.grips, model->grips, model->grip_count, report));
    return HOLD(engine, state->model.load_shares, model->load_shares, model->load_share_count,
                report);
}

static Status upload_rigid_bodies(Engine *engine, Report *report) {
    const SolverModel *model = &engine->model;
    RigidArrays *rigid = &engine->state.rigid;
    const uint32_t bodies = model->rigid_count;
    const RigidBody *last = &model->rigid_bodies[bodies - 1];
    rigid->chunk_count = last->first_chunk + rigid_chunks(last);
    rigid->particle_count = last->first_slot + last->particles + last->bonded;
    TRY(HOLD(engine, engine->state.model.rigid_bodies, model->rigid_bodies, bodies, report));
    TRY(HOLD(engine, rigid->states, model->rigid_starts, bodies, report));
    TRY(HOLD(engine, rigid->loads, NULL, bodies, report));
    TRY(HOLD(engine, rigid->pushes, NULL, bodies, report));
    TRY(HOLD(engine, rigid->angular_velocities, NULL, model->part_count, report));
    FOR_EACH (body, model->rigid_bodies, bodies)
        TRY(engine->state.device->ops->upload(
            engine->state.device, rigid->angular_velocities + body->part,
            &model->rigid_starts[body - model->rigid_bodies].angular_velocity, sizeof(Vec3),
            report));
    TRY(HOLD(engine, rigid->chunk_loads, NULL, rigid->chunk_count, report));
    TRY(HOLD(engine, rigid->places, NULL, rigid->particle_count, report));
    double *compliances = NULL;
    TRY(NEW(compliances, model->part_count, report));
    for (uint32_t p = 0; p < model->part_count; p++)
        compliances[p] = model->parts[p].compliance;
    const Status status = HOLD(engine, rigid->compliances, compliances, model->part_count, report);
    free(compliances);
    return status;
}

static Status upload_lines(Engine *engine, Report *report) {
    const SolverModel *model = &engine->model;
    LineArrays *lines = &engine->state.lines;
    lines->count = model->line_count;
    TRY(HOLD(engine, lines->of, model->lines, model->line_count, report));
    TRY(HOLD(engine, lines->states, model->line_starts, model->line_count, report));
    return HOLD(engine, lines->nodes, model->line_nodes, model->line_node_count, report);
}

static Status upload_joints(Engine *engine, Report *report) {
    const SolverModel *model = &engine->model;
    JointArrays *joints = &engine->state.joints;
    TRY(HOLD(engine, joints->of, model->joints, model->joint_count, report));
    TRY(HOLD(engine, joints->mechanisms, model->mechanisms, model->mechanism_count, report));
    TRY(HOLD(engine, joints->members, model->mechanism_members, model->member_count, report));
    TRY(HOLD(engine, joints->contacts, model->joint_contacts,
             (size_t)model->contact_rows * model->part_count, report));
    TRY(HOLD(engine, joints->states, model->joint_starts, model->joint_count, report));
    TRY(HOLD(engine, joints->impulses, NULL, model->joint_count, report));
    return HOLD(engine, joints->workspace, NULL, model->joint_workspace, report);
}

static Status upload_openings(Engine *engine, Report *report) {
    const SolverModel *model = &engine->model;
    SolverModel *on_device = &engine->state.model;
    OpeningArrays *arrays = &engine->state.opening;
    const uint32_t cells = model->opening_cell_count, columns = model->opening_column_count;
    TRY(HOLD(engine, on_device->flow_planes, model->flow_planes, model->flow_count, report));
    TRY(HOLD(engine, arrays->flows, NULL, model->flow_count, report));
    TRY(HOLD(engine, arrays->flow_sums, NULL, FLOW_SUMS * model->flow_count, report));
    if (!(model->features & WITH_OPENINGS))
        return STATUS_OK;
    TRY(HOLD(engine, on_device->openings, model->openings, model->opening_count, report));
    TRY(HOLD(engine, on_device->opening_columns, model->opening_columns, columns, report));
    TRY(HOLD(engine, on_device->opening_cells, model->opening_cells, cells, report));
    TRY(HOLD(engine, arrays->columns, NULL, columns, report));
    TRY(HOLD(engine, arrays->cells, NULL, cells, report));
    TRY(HOLD(engine, arrays->sums, NULL, opening_sum_count(model), report));
    TRY(HOLD(engine, arrays->lane_ends, NULL, cells + 1, report));
    return HOLD(engine, arrays->lane_additions, NULL, cells, report);
}

static Status upload_model(Engine *engine, Report *report) {
    const SolverModel *model = &engine->model;
    State *state = &engine->state;
    state->model = *model;
    TRY(HOLD(engine, state->model.parts, model->parts, model->part_count, report));
    TRY(HOLD(engine, state->model.absorbers, model->absorbers, model->absorber_count, report));
    TRY(HOLD(engine, state->model.porous_regions, model->porous_regions, model->porous_count,
             report));
    TRY(HOLD(engine, state->model.porous_shares, model->porous_shares, model->porous_share_count,
             report));
    TRY(HOLD(engine, state->clock, &engine->clock, 1, report));
    TRY(hold(engine, NULL, sizeof(uint32_t[REDUCTION_ROWS][REDUCTION_ROW_WORDS]),
             (void *)&state->reductions, report));
    TRY(HOLD(engine, state->model.knots, model->knots, model->knot_count, report));
    if (model->features & WITH_HEAT)
        TRY(HOLD(engine, state->model.temperatures, model->temperatures, model->part_count,
                 report));
    if (model->map_count > 0) {
        state->maps = (MapArrays){.count = model->map_count, .cells = model->map_cells};
        TRY(HOLD(engine, state->maps.grids, model->maps, model->map_count, report));
        TRY(HOLD(engine, state->maps.sums, NULL, 2 * (size_t)model->map_cells, report));
        TRY(HOLD(engine, state->maps.peaks, NULL, model->map_cells, report));
    }
    TRY(upload_motions(engine, report));
    if (model->paddle_count > 0)
        TRY(upload_paddles(engine, report));
    TRY(upload_loading(engine, report));
    TRY(upload_openings(engine, report));
    if (model->line_count > 0)
        TRY(upload_lines(engine, report));
    if (model->joint_count > 0)
        TRY(upload_joints(engine, report));
    return model->rigid_count > 0 ? upload_rigid_bodies(engine, report) : STATUS_OK;
}

// The reductions that a step would have reported.
static Reductions first_reductions(const SolverModel *model, const HostParticles *host) {
    Reductions reductions;
    reductions_clear(&reductions);
    reductions.of[MAX_SOUND_SPEED] = (float)model->first_sound_speed;
    float *most = reductions.of;
    for (SetId set = 0; set < SET_COUNT; set++) {
#pragma omp parallel for schedule(static) reduction(max : most[:REDUCTION_COUNT])
        for (uint32_t i = 0; i < host->of[set].count; i++) {
            const Vec3 at = vec3_sub(host_get_vector(host, set, FIELD_POSITION, i), model->origin);
            const Vec3 velocity = host_get_vector(host, set, FIELD_VELOCITY, i);
            Reductions *own = (Reductions *)most;
            reductions_enclose(own, set == SET_WALL ? BOX_OF_WALLS : BOX_OF_BODIES, (float)at.x,
                               (float)at.y, (float)at.z);
            reductions_raise(own, MAX_SPEED_SQUARED, (float)vec3_dot(velocity, velocity));
        }
    }
    return reductions;
}

Status reductions_join(Reductions *reductions, Ranks *ranks, Report *report) {
    double most[REDUCTION_COUNT];
    for (int k = 0; k < REDUCTION_COUNT; k++)
        most[k] = reductions->of[k];
    TRY(ranks_max(ranks, most, REDUCTION_COUNT, report));
    for (int k = 0; k < REDUCTION_COUNT; k++)
        reductions->of[k] = (float)most[k];
    return STATUS_OK;
}

static Status count_particles(Engine *engine, const HostParticles *particles, Report *report) {
    engine->model.sets = 0;
    for (SetId set = 0; set < SET_COUNT; set++) {
        double count = particles->of[set].count;
        TRY(ranks_sum(engine->ranks, &count, 1, report));
        engine->sets[set].in_all = engine->sets[set].listed = (uint32_t)count;
        engine->next_id += (uint32_t)count;
        engine->model.sets |= count > 0 ? 1U << set : 0;
    }
    engine->first_particles = engine_body_particles(engine);
    return STATUS_OK;
}

Status engine_open(Engine *engine, Device *device, Ranks *ranks, const SolverModel *model,
                   const HostParticles *particles, Layout layout, Report *report) {
    *engine = (Engine){.state.device = device,
                       .driver = driver_for(device, model->double_precision),
                       .asked_layout = layout,
                       .model = *model,
                       .ranks = ranks};
    if (!engine->driver)
        return fail(report, STATUS_INPUT,
                    "this build has no precision = double for that device; make it without the "
                    "option DOUBLE");
    TRY(count_particles(engine, particles, report));
    TRY(engine_check_ids(engine, 0, report));
    TRY(schedule_make(&engine->schedule, &engine->model, report));
    TRY(engine_choose_layout(engine, report));
    engine->state.skin.sets = engine->model.sets;
    engine->state.has_still_set = engine->model.sets & ~engine->schedule.moving_sets;

    Reductions reductions = first_reductions(model, particles);
    TRY(reductions_join(&reductions, ranks, report));
    engine->clock = (Clock){
        .dt_next = stable_step(model, &reductions, vec3_length(model->gravity)),
        .reductions = reductions,
        .reach = SUPPORT * model->h,
        .halt = HALT_STALE,
    };
    engine->first_box =
        box_union(engine_box(engine, BOX_OF_BODIES), engine_box(engine, BOX_OF_WALLS));
    engine->model.least_step = LEAST_STEP * engine->clock.dt_next;
    TRY(upload_model(engine, report));
    device->leeway =
        ranks || (model->features & (CHANGING_FLUID_FEATURES | WITH_MIRRORS)) ? LEEWAY : 0;
    for (SetId set = 0; set < SET_COUNT; set++)
        TRY(upload_set(engine, set, &particles->of[set], report));
    return engine->driver->step.clear_reductions(&engine->state, report);
}

void engine_close(Engine *engine) {
    Device *device = engine->state.device;
    if (!device)
        return;
    if (engine->subdomain)
        engine->subdomain->close(engine);
    for (SetId set = 0; set < SET_COUNT; set++) {
        FOR_EACH (field, engine->sets[set].fields, FIELD_COUNT)
            buffer_release(device, field);
        ParticleSet *own = &engine->sets[set];
        Buffer *const lists[] = {&own->listed_groups, &own->rows, &own->images.sources,
                                 &own->images.places};
        FOR_EACH (buffer, lists, COUNT_OF(lists))
            buffer_release(device, *buffer);
        cell_index_free(device, &engine->state.cells[set]);
    }
    neighbor_lists_free(device, &engine->state.lists);
    local_skin_free(device, &engine->state.skin);
    FOR_EACH (buffer, engine->held, engine->held_count)
        buffer_release(device, buffer);
    free(engine->held);
    free(engine->own_parts);
    free(engine->paddle_states);
    free(engine->steered_walls);
    free(engine->held_signals);
    Buffer *const others[] = {&engine->sums,    &engine->question,       &engine->answer,
                              &engine->scratch, &engine->cursors,        &engine->former,
                              &engine->places,  &engine->halves.sources, &engine->halves.places};
    FOR_EACH (buffer, others, COUNT_OF(others))
        buffer_release(device, *buffer);
    *engine = (Engine){0};
}

Box engine_box(const Engine *engine, int which) {
    const float *sides = engine->clock.reductions.of + which;
    if (sides[0] == NO_MAXIMUM)
        return (Box){engine->model.origin, engine->model.origin};
    double high[3], low[3];
    for (int a = 0; a < 3; a++) { // The margin covers the rounding to floats.
        high[a] = sides[a] + 1e-6 * fabsf(sides[a]);
        low[a] = -sides[3 + a] - 1e-6 * fabsf(sides[3 + a]);
    }
    return (Box){vec3_add(engine->model.origin, vec3_at(low)),
                 vec3_add(engine->model.origin, vec3_at(high))};
}
