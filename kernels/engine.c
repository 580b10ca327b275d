// The engine's memory: what goes to the device, and what comes back.
#include "kernels/engine.h"

#include "base/memory.h"
#include "kernels/share/share.h"

static Status upload_particles(Engine *engine, const HostParticles *host, Report *report) {
    State *state = &engine->state;
    Device *device = state->device;
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        const uint32_t count = host->of[kind].count;
        if (engine->share) {
            TRY(share_resize(engine, kind, count, report));
            engine->share->of[kind].owned = count;
        }
        state->of[kind].count = state->present[kind] = count;
        for (Field f = 0; f < FIELD_COUNT && count > 0; f++) {
            if (!field_is_used(f, kind, state->model.features))
                continue;
            Buffer *buffer = &engine->fields[kind][f];
            const size_t bytes = count * field_bytes(f, state->model.double_precision);
            if (host->of[kind].field[f]) {
                TRY(buffer_set(device, buffer, host->of[kind].field[f], bytes, report));
            } else {
                TRY(buffer_reserve(device, buffer, bytes, 0, report));
                TRY(device->ops->fill(device, buffer->data, 0, bytes, report));
            }
            state->of[kind].field[f] = buffer->data;
        }
    }
    return STATUS_OK;
}

// Each motion's record goes first, so that the device's copy of the motion can point at it.
static Status upload_motions(Engine *engine, Report *report) {
    const SolverModel *model = &engine->model;
    Device *device = engine->state.device;
    size_t rows = 0;
    for (uint32_t m = 0; m < model->motion_count; m++)
        rows += model->motions[m].record_rows;
    TRY(buffer_reserve(device, &engine->records, rows * sizeof(MotionRow), 0, report));
    TRY(buffer_reserve(device, &engine->motions, model->motion_count * sizeof(Motion), 0, report));
    TRY(buffer_reserve(device, &engine->poses, model->motion_count * sizeof(WallPoses), 0, report));
    Motion *motions = engine->motions.data;
    MotionRow *record = engine->records.data;
    engine->state.model.motions = motions;
    engine->state.poses = engine->poses.data;
    for (uint32_t m = 0; m < model->motion_count; m++) {
        Motion motion = model->motions[m];
        const WallPoses poses = {motion_pose(&motion, 0),
                                 motion_pose(&motion, engine->clock.dt_next)};
        if (motion.record_rows > 0) {
            TRY(device->ops->upload(device, record, motion.record,
                                    motion.record_rows * sizeof *record, report));
            motion.record = record;
            record += motion.record_rows;
        }
        TRY(device->ops->upload(device, motions + m, &motion, sizeof motion, report));
        TRY(device->ops->upload(device, engine->state.poses + m, &poses, sizeof poses, report));
    }
    return STATUS_OK;
}

static Status upload_rigid_bodies(Engine *engine, Report *report) {
    const SolverModel *model = &engine->model;
    State *state = &engine->state;
    Device *device = state->device;
    const RigidBody *last = &model->rigid_bodies[model->rigid_count - 1];
    state->chunk_count = last->first_chunk + rigid_chunks(last);
    TRY(buffer_set(device, &engine->rigid_bodies, model->rigid_bodies,
                   model->rigid_count * sizeof(RigidBody), report));
    TRY(buffer_set(device, &engine->rigid_states, model->rigid_starts,
                   model->rigid_count * sizeof(RigidState), report));
    TRY(buffer_reserve(device, &engine->roster,
                       ((size_t)last->first_slot + last->particles) * sizeof(uint32_t), 0, report));
    TRY(buffer_reserve(device, &engine->chunk_burdens, state->chunk_count * sizeof(Burden), 0,
                       report));
    double *compliances = NULL;
    TRY(NEW(compliances, model->part_count, report));
    for (uint32_t p = 0; p < model->part_count; p++)
        compliances[p] = model->parts[p].compliance;
    const Status status = buffer_set(device, &engine->compliances, compliances,
                                     model->part_count * sizeof(double), report);
    free(compliances);
    state->model.rigid_bodies = engine->rigid_bodies.data;
    state->rigid_states = engine->rigid_states.data;
    state->compliances = engine->compliances.data;
    state->roster = engine->roster.data;
    state->chunk_burdens = engine->chunk_burdens.data;
    return status;
}

// The extremes that a step would have reported.
static Extremes first_extremes(const SolverModel *model, const HostParticles *host) {
    Extremes extremes;
    extremes_clear(&extremes);
    float *most = extremes.of;
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
#pragma omp parallel for schedule(static) reduction(max : most[:EXTREME_COUNT])
        for (uint32_t i = 0; i < host->of[kind].count; i++) {
            const Vec3 at = vec3_sub(host_get_vector(host, kind, FIELD_POSITION, i), model->origin);
            const Vec3 velocity = host_get_vector(host, kind, FIELD_VELOCITY, i);
            Extremes *own = (Extremes *)most;
            extremes_enclose(own, kind == CLASS_WALL ? BOX_OF_WALLS : BOX_OF_BODIES, (float)at.x,
                             (float)at.y, (float)at.z);
            extremes_raise(own, MOST_SPEED_SQUARED, (float)vec3_dot(velocity, velocity));
        }
    }
    return extremes;
}

Status extremes_join(Extremes *extremes, Ranks *ranks, Report *report) {
    double most[EXTREME_COUNT];
    for (int k = 0; k < EXTREME_COUNT; k++)
        most[k] = extremes->of[k];
    TRY(ranks_most(ranks, most, EXTREME_COUNT, report));
    for (int k = 0; k < EXTREME_COUNT; k++)
        extremes->of[k] = (float)most[k];
    return STATUS_OK;
}

Status engine_open(Engine *engine, Device *device, Ranks *ranks, const SolverModel *model,
                   const HostParticles *particles, Layout layout, Report *report) {
    *engine = (Engine){.state = {.device = device, .model = *model, .moves_fluid = true},
                       .ranks = ranks,
                       .driver = driver_for(device, model->double_precision),
                       .model = *model,
                       .layout = layout};
    State *state = &engine->state;
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        double count = particles->of[kind].count;
        TRY(ranks_sum(ranks, &count, 1, report));
        state->in_all[kind] = (uint32_t)count;
    }
    Extremes extremes = first_extremes(model, particles);
    TRY(extremes_join(&extremes, ranks, report));
    engine->clock = (Clock){
        .dt_next = stable_step(model, &extremes, vec3_length(model->gravity)),
        .extremes = extremes,
        .halt = HALT_STALE,
    };
    engine->model.least_step = state->model.least_step = LEAST_STEP * engine->clock.dt_next;
    TRY(upload_motions(engine, report));
    if (model->rigid_count > 0)
        TRY(upload_rigid_bodies(engine, report));
    if (ranks)
        TRY(share_open(engine, ranks, report));
    TRY(upload_particles(engine, particles, report));
    if (model->absorber_count > 0)
        TRY(buffer_set(device, &engine->absorbers, model->absorbers,
                       model->absorber_count * sizeof(Absorber), report));
    state->model.absorbers = engine->absorbers.data;
    TRY(buffer_set(device, &engine->parts, model->parts, model->part_count * sizeof(Part), report));
    TRY(buffer_set(device, &engine->clock_memory, &engine->clock, sizeof(Clock), report));
    TRY(buffer_reserve(device, &engine->extremes, sizeof(uint32_t[EXTREME_ROWS][EXTREME_ROW_WORDS]),
                       0, report));
    state->model.parts = engine->parts.data;
    state->clock = engine->clock_memory.data;
    state->extremes = engine->extremes.data;
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        TRY(engine->driver->pack(state, kind, report));
    return engine->driver->clear_extremes(state, report);
}

void engine_close(Engine *engine) {
    Device *device = engine->state.device;
    if (!device)
        return;
    share_close(engine);
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        for (Field f = 0; f < FIELD_COUNT; f++)
            buffer_release(device, &engine->fields[kind][f]);
        cell_index_free(device, &engine->state.cells[kind]);
    }
    neighbor_lists_free(device, &engine->state.lists);
    Buffer *others[] = {&engine->parts,        &engine->motions,       &engine->records,
                        &engine->poses,        &engine->clock_memory,  &engine->extremes,
                        &engine->question,     &engine->answer,        &engine->sums,
                        &engine->rigid_bodies, &engine->rigid_states,  &engine->compliances,
                        &engine->roster,       &engine->chunk_burdens, &engine->absorbers};
    for (size_t k = 0; k < COUNT_OF(others); k++)
        buffer_release(device, others[k]);
    *engine = (Engine){0};
}

uint32_t engine_held(const Engine *engine, Class kind) {
    return engine->share ? engine->share->of[kind].owned : engine->state.of[kind].count;
}

uint32_t engine_listed(const Engine *engine, Class kind) {
    return engine->share ? engine->share->listed_in_all[kind] : engine->state.present[kind];
}

ShareFacts engine_share_facts(const Engine *engine) {
    return engine->share ? engine->share->facts : (ShareFacts){0};
}

Status engine_entries(Engine *engine, Class kind, double *entries, Report *report) {
    const NeighborLists *lists = &engine->state.lists;
    Device *device = engine->state.device;
    uint64_t ends[2] = {0, 0};
    for (unsigned k = 0; k < 2 && engine->state.cells[kind].count > 0; k++)
        TRY(device->ops->download(
            device, &ends[k], (const uint64_t *)lists->offsets.data + lists->first_row[kind + k],
            sizeof ends[k], report));
    *entries = (double)(ends[1] - ends[0]);
    return STATUS_OK;
}

Status engine_download_field(Engine *engine, Class kind, Field field, void *to, Report *report) {
    Device *device = engine->state.device;
    const Particles *particles = &engine->state.of[kind];
    const Column column = {particles->field[field],
                           (uint32_t)field_bytes(field, engine->model.double_precision)};
    if (engine->share)
        return share_fetch(engine, kind, column, to, report);
    return device->ops->download(device, to, column.data, (size_t)particles->count * column.bytes,
                                 report);
}

Status engine_download(Engine *engine, HostParticles *host, unsigned classes, FieldSet fields,
                       Report *report) {
    const State *state = &engine->state;
    host->double_precision = state->model.double_precision;
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        if (!(classes >> kind & 1))
            continue;
        TRY(host_particles_allocate(host, kind, engine_held(engine, kind), state->model.features,
                                    fields, report));
        for (Field f = 0; f < FIELD_COUNT; f++)
            if ((fields & FIELD_BIT(f)) && state->of[kind].field[f])
                TRY(engine_download_field(engine, kind, f, host->of[kind].field[f], report));
    }
    return STATUS_OK;
}

Box engine_box(const Engine *engine, int which) {
    const float *sides = engine->clock.extremes.of + which;
    if (sides[0] == NO_EXTREME)
        return (Box){engine->model.origin, engine->model.origin};
    double high[3], low[3];
    for (int a = 0; a < 3; a++) { // The margin covers the rounding to floats.
        high[a] = sides[a] + 1e-6 * fabsf(sides[a]);
        low[a] = -sides[3 + a] - 1e-6 * fabsf(sides[3 + a]);
    }
    return (Box){vec3_add(engine->model.origin, vec3_at(low)),
                 vec3_add(engine->model.origin, vec3_at(high))};
}

Status engine_sample(Engine *engine, const Vec3 *points, uint32_t count, Sample *samples,
                     Report *report) {
    if (count == 0)
        return STATUS_OK;
    Device *device = engine->state.device;
    const Extremes *extremes = &engine->clock.extremes;
    double strayed = 0;
    for (int k = 0; k < 6; k++)
        strayed = fmax(strayed, extremes->of[BOX_OF_DRIFT + k]);
    const double reach = SUPPORT * engine->model.h + sqrt(3) * strayed +
                         extremes_root(extremes, MOST_SPEED_SQUARED) * engine->clock.dt;
    const size_t asked = count * sizeof *points, answered = count * sizeof *samples;
    TRY(buffer_reserve(device, &engine->question, asked, asked, report));
    TRY(buffer_reserve(device, &engine->answer, answered, answered, report));
    TRY(buffer_set(device, &engine->question, points, asked, report));
    TRY(engine->driver->sample(&engine->state, engine->question.data, count, reach,
                               engine->answer.data, report));
    TRY(device->ops->download(device, samples, engine->answer.data, answered, report));
    return ranks_sum(engine->ranks, samples->of, (size_t)count * SAMPLE_SUMS, report);
}

Status engine_tally(Engine *engine, int part, Tally *tally, Report *report) {
    Device *device = engine->state.device;
    Tally shares[TALLY_SHARES];
    if (part != ALL_BODIES && engine->model.parts[part].kind == CLASS_WALL &&
        (engine->model.features & WITH_LOADS))
        TRY(engine_pass(engine, PASS_WALL_LOAD, RUN_FUSED, NULL, report));
    TRY(buffer_reserve(device, &engine->answer, sizeof shares, 0, report));
    State owned = engine->state;
    if (engine->share)
        owned.of[CLASS_WALL].field[FIELD_PART] = engine->share->wall_parts.data;
    TRY(engine->driver->tally(&owned, part, engine->answer.data, report));
    TRY(device->ops->download(device, shares, engine->answer.data, sizeof shares, report));
    *tally = tally_empty();
    for (int k = 0; k < TALLY_SHARES; k++)
        *tally = tally_merge(*tally, &shares[k]);
    TRY(ranks_sum(engine->ranks, tally->of, TALLY_SUMS, report));
    return ranks_most(engine->ranks, tally->of + TALLY_SUMS, TALLY_COUNT - TALLY_SUMS, report);
}

Status engine_rigid_state(Engine *engine, uint32_t rigid, RigidState *state, Report *report) {
    Device *device = engine->state.device;
    return device->ops->download(device, state, engine->state.rigid_states + rigid, sizeof *state,
                                 report);
}

Status engine_locate(Engine *engine, const uint32_t *ids, uint32_t count, Vec3 *places,
                     Report *report) {
    if (count == 0)
        return STATUS_OK;
    Device *device = engine->state.device;
    for (uint32_t k = 0; k < count; k++)
        places[k] = vec3(-INFINITY, -INFINITY, -INFINITY);
    TRY(buffer_set(device, &engine->question, ids, count * sizeof *ids, report));
    TRY(buffer_set(device, &engine->answer, places, count * sizeof *places, report));
    TRY(engine->driver->locate(&engine->state, engine->question.data, count, engine->answer.data,
                               report));
    TRY(device->ops->download(device, places, engine->answer.data, count * sizeof *places, report));
    TRY(ranks_most(engine->ranks, (double *)places, 3 * (size_t)count, report));
    for (uint32_t k = 0; k < count; k++)
        places[k] = places[k].x > -INFINITY ? places[k] : vec3(NAN, NAN, NAN);
    return STATUS_OK;
}
