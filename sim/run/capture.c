#include "sim/run/capture.h"

#include "base/memory.h"
#include "kernels/solver/observing.h"
#include "sim/run/regroup.h"

#include <string.h>

static const FieldSet FRAME_FIELDS =
    FIELD_BIT(FIELD_ID) | FIELD_BIT(FIELD_PART) | FIELD_BIT(FIELD_GROUP) |
    FIELD_BIT(FIELD_POSITION) | FIELD_BIT(FIELD_VELOCITY) | FIELD_BIT(FIELD_ACCELERATION) |
    FIELD_BIT(FIELD_PRESSURE) | FIELD_BIT(FIELD_POINT) | FIELD_BIT(FIELD_STRESS) |
    FIELD_BIT(FIELD_VOLUME) | FIELD_BIT(FIELD_HISTORY) | FIELD_BIT(FIELD_INTERFACE_POINT) |
    BIT_OF(TEMPERATURE) | BIT_OF(REST_VOLUME) | BIT_OF(SHOCK_STATE);

static FieldSet fields_of(const Capture *capture) {
    return FRAME_FIELDS | capture->term_fields |
           (capture->arrays & ARRAY_BIT(ARRAY_FRAGMENT) ? BIT_OF(REFERENCE) : 0);
}

static const unsigned FROM_AROUND =
    ARRAY_BIT(ARRAY_VORTICITY) | ARRAY_BIT(ARRAY_NEIGHBORS) | ARRAY_BIT(ARRAY_FREE_SURFACE);

FieldSet term_fields_of(const SolverModel *model) {
    FieldSet fields = 0;
    for (Field f = 0; f < FIELD_COUNT; f++)
        fields |= has_features(model->features, field_info(f)->needs) ? FIELD_BIT(f) : 0;
    return fields & fields_that_are(IN_FRAMES);
}

static bool is_observed(const Capture *capture, SetId set) {
    return capture->arrays & (set == SET_WALL ? ARRAY_BIT(ARRAY_WALL_PRESSURE) : FROM_AROUND);
}

// What a process holds changes from frame to frame.
Status capture_reserve(Capture *capture, Report *report) {
    const Engine *engine = &capture->simulation->engine;
    if (!capture->poses)
        TRY(NEW(capture->poses, (size_t)capture->simulation->scene->wall_count, report));
    if (!capture->parts)
        TRY(NEW(capture->parts, engine->model.part_count, report));
    capture->bodies.double_precision = engine->model.double_precision;
    for (SetId set = 0; set < SET_COUNT; set++) {
        const uint32_t count = engine_held(engine, set);
        if (set != SET_WALL)
            TRY(host_particles_allocate(&capture->bodies, set, count, engine->model.features,
                                        fields_of(capture), report));
        if (!is_observed(capture, set))
            continue;
        free(capture->observed[set]);
        capture->observed[set] =
            allocate(count * observed_reals(set), engine_real_bytes(engine), report);
        if (!capture->observed[set])
            return STATUS_RESOURCE;
    }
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
        status = regrouping_plan(&regrouping, engine->ranks, host_words(&walls, SET_WALL, FIELD_ID),
                                 walls.of[SET_WALL].count, report);
    if (status == STATUS_OK)
        status = regrouping_apply(&regrouping, &capture->observed[SET_WALL],
                                  engine_real_bytes(engine), report);
    regrouping_free(&regrouping);
    host_particles_free(&walls);
    return status;
}

Status capture_take(Capture *capture, Engine *engine, double time, Report *report) {
    TRY(capture_reserve(capture, report));
    capture->time = time;
    capture->clock = engine->clock;
    capture->model = engine->model;
    capture->model.parts = memcpy(capture->parts, engine->model.parts,
                                  engine->model.part_count * sizeof *capture->parts);
    const Scene *scene = capture->simulation->scene;
    for (int w = 0; w < scene->wall_count; w++)
        capture->poses[w] = engine_wall_pose(engine, (uint32_t)(scene->body_count + w), time);
    for (SetId set = 0; set < SET_COUNT; set++)
        if (capture->observed[set])
            TRY(engine_observe_set(engine, time, set, capture->observed[set], report));
    if (capture->observed[SET_WALL])
        TRY(regroup_wall_pressures(capture, engine, report));
    return engine_download(engine, &capture->bodies, OF_BODY, fields_of(capture), report);
}

ShownMotion capture_motion(const Capture *capture, SetId set, size_t i) {
    const HostParticles *host = &capture->bodies;
    const Vec3 acceleration = host_get_vector(host, set, FIELD_ACCELERATION, i);
    const double substeps = takes_substeps(set) ? substeps_of(&capture->model) : 1;
    const Vec3 velocity = vec3_add_scaled(host_get_vector(host, set, FIELD_VELOCITY, i),
                                          -0.5 * capture->clock.dt / substeps, acceleration);
    const double back = capture->time - capture->clock.time;
    return (ShownMotion){
        vec3_add_scaled(host_get_vector(host, set, FIELD_POSITION, i), back,
                        vec3_add_scaled(velocity, 0.5 * back / substeps, acceleration)),
        velocity};
}

static bool is_showable(const HostParticles *host, SetId set, size_t i) {
    static const struct {
        Field field;
        unsigned reals;
    } shown[] = {{FIELD_VELOCITY, 3}, {FIELD_ACCELERATION, 3}, {FIELD_PRESSURE, 1},
                 {FIELD_STRESS, 6},   {FIELD_VOLUME, 1},       {FIELD_HISTORY, 3}};
    double size = vec3_length(host_get_vector(host, set, FIELD_POSITION, i));
    FOR_EACH (own, shown, COUNT_OF(shown))
        for (unsigned c = 0; c < own->reals && host->of[set].field[own->field]; c++)
            size += fabs(host_get(host, set, own->field, i, c));
    for (Field f = 0; f < FIELD_COUNT; f++)
        if ((field_info(f)->lifetime & IN_FRAMES) && host->of[set].field[f])
            size += fabs(host_get(host, set, f, i, 0));
    return size + (set == SET_SOLID ? fabs(1 / host_get(host, set, FIELD_VOLUME, i, 0)) : 0) < 1e25;
}

size_t capture_drop_wrecked(Capture *capture) {
    if (!(capture->clock.halt & HALT_FAULT))
        return 0;
    HostParticles *host = &capture->bodies;
    size_t count = 0;
    for (SetId set = 0; set < SET_WALL; set++)
        for (size_t i = 0; i < host->of[set].count; i++) {
            uint32_t *group = &host_words(host, set, FIELD_GROUP)[i];
            if (*group != GROUP_ABSENT && !is_showable(host, set, i)) {
                *group = GROUP_ABSENT;
                count++;
            }
        }
    return count;
}

void capture_free(Capture *capture) {
    host_particles_free(&capture->bodies);
    free(capture->poses);
    free(capture->parts);
    FOR_EACH (reals, capture->observed, SET_COUNT)
        free(*reals);
    *capture = (Capture){0};
}
