#include "sim/run/capture.h"

#include "base/memory.h"
#include "kernels/observing.h"
#include "sim/run/regroup.h"

static const FieldSet FRAME_FIELDS =
    FIELD_BIT(FIELD_ID) | FIELD_BIT(FIELD_PART) | FIELD_BIT(FIELD_GROUP) |
    FIELD_BIT(FIELD_POSITION) | FIELD_BIT(FIELD_VELOCITY) | FIELD_BIT(FIELD_ACCELERATION) |
    FIELD_BIT(FIELD_PRESSURE) | FIELD_BIT(FIELD_POINT) | FIELD_BIT(FIELD_STRESS) |
    FIELD_BIT(FIELD_VOLUME) | FIELD_BIT(FIELD_HISTORY) | FIELD_BIT(FIELD_FACE_POINT);

static const unsigned FROM_AROUND =
    ARRAY_BIT(ARRAY_VORTICITY) | ARRAY_BIT(ARRAY_NEIGHBORS) | ARRAY_BIT(ARRAY_FREE_SURFACE);

// What a rank holds changes from frame to frame.
static Status reserve_reals(void **reals, size_t count, const Engine *engine, Report *report) {
    if (*reals && !engine->ranks)
        return STATUS_OK;
    free(*reals);
    *reals = allocate(count, engine_real_bytes(engine), report);
    return *reals ? STATUS_OK : STATUS_RESOURCE;
}

Status capture_reserve(Capture *capture, Report *report) {
    const Engine *engine = &capture->simulation->engine;
    capture->bodies.double_precision = engine->model.double_precision;
    for (Class kind = 0; kind < CLASS_WALL; kind++)
        TRY(host_particles_allocate(&capture->bodies, kind, engine_held(engine, kind),
                                    engine->model.features, FRAME_FIELDS, report));
    const size_t bodies = engine->ranks
                              ? engine_held(engine, CLASS_FLUID) + engine_held(engine, CLASS_SOLID)
                              : engine_body_particles(engine);
    if (capture->arrays & FROM_AROUND)
        TRY(reserve_reals(&capture->around, bodies * AROUND_REALS, engine, report));
    if (capture->arrays & ARRAY_BIT(ARRAY_WALL_PRESSURE))
        TRY(reserve_reals(&capture->wall_pressures, engine_held(engine, CLASS_WALL), engine,
                          report));
    return STATUS_OK;
}

bool capture_observes(const Capture *capture) {
    return capture->arrays & (FROM_AROUND | ARRAY_BIT(ARRAY_WALL_PRESSURE));
}

static Status regroup_wall_pressures(Capture *capture, Engine *engine, Report *report) {
    HostParticles walls = {0};
    Regrouping regrouping = {0};
    Status status = engine_download(engine, &walls, OF_WALL, FIELD_BIT(FIELD_ID), report);
    if (status == STATUS_OK)
        status = regrouping_plan(
            &regrouping, engine->ranks, host_words(&walls, CLASS_WALL, FIELD_ID),
            walls.of[CLASS_WALL].count,
            (IdRange){engine_body_particles(engine), engine->state.in_all[CLASS_WALL]}, report);
    if (status == STATUS_OK)
        status = regrouping_apply(&regrouping, &capture->wall_pressures, engine_real_bytes(engine),
                                  report);
    regrouping_free(&regrouping);
    host_particles_free(&walls);
    return status;
}

Status capture_take(Capture *capture, Engine *engine, double time, Report *report) {
    TRY(capture_reserve(capture, report));
    capture->time = time;
    capture->clock = engine->clock;
    if (capture->around)
        TRY(engine_observe_bodies(engine, time, capture->around, report));
    if (capture->wall_pressures)
        TRY(engine_observe_walls(engine, time, capture->wall_pressures, report));
    if (capture->wall_pressures && engine->ranks)
        TRY(regroup_wall_pressures(capture, engine, report));
    return engine_download(engine, &capture->bodies, OF_BODY, FRAME_FIELDS, report);
}

static bool is_showable(const HostParticles *host, Class kind, size_t i) {
    static const struct {
        Field field;
        unsigned reals;
    } shown[] = {{FIELD_VELOCITY, 3}, {FIELD_ACCELERATION, 3}, {FIELD_PRESSURE, 1},
                 {FIELD_STRESS, 6},   {FIELD_VOLUME, 1},       {FIELD_HISTORY, 3}};
    double size = vec3_length(host_get_vector(host, kind, FIELD_POSITION, i));
    FOR_EACH (own, shown, COUNT_OF(shown))
        for (unsigned c = 0; c < own->reals && host->of[kind].field[own->field]; c++)
            size += fabs(host_get(host, kind, own->field, i, c));
    return size + (kind == CLASS_SOLID ? fabs(1 / host_get(host, kind, FIELD_VOLUME, i, 0)) : 0) <
           1e25;
}

size_t capture_drop_wrecked(Capture *capture) {
    if (!(capture->clock.halt & HALT_FAULT))
        return 0;
    HostParticles *host = &capture->bodies;
    size_t count = 0;
    for (Class kind = 0; kind < CLASS_WALL; kind++)
        for (size_t i = 0; i < host->of[kind].count; i++) {
            uint32_t *group = &host_words(host, kind, FIELD_GROUP)[i];
            if (*group != GROUP_ABSENT && !is_showable(host, kind, i)) {
                *group = GROUP_ABSENT;
                count++;
            }
        }
    return count;
}

void capture_free(Capture *capture) {
    host_particles_free(&capture->bodies);
    free(capture->around);
    free(capture->wall_pressures);
    *capture = (Capture){0};
}
