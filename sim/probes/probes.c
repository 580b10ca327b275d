#include "sim/probes/probes.h"

#include "base/memory.h"

#include <stdio.h>

#define LEAST_FILL 0.05  // of the kernel, for a point to count as in the material
#define WET_FILL 0.95    // of the room that walls leave, for it to count as wholly wet
#define BURIED_FILL 0.75 // of solids, for a point to count as inside them though fluid is near
#define LEVEL_STEP 0.5   // spacings between the points of a level probe

enum { MOST_LEVEL_POINTS = 1 << 16, MOST_COLUMNS_OF_A_PROBE = 6 };

static void name_columns(Probes *probes, const SceneProbe *probe) {
    static const char *const angles[] = {"roll", "pitch", "yaw"};
    if (probe->type == PROBE_ORIENTATION && probes->scene->dimensions == 3) {
        FOR_EACH (angle, angles, COUNT_OF(angles))
            (void)snprintf(probes->names[probes->columns++], COLUMN_NAME_SIZE, "%s.%s", probe->name,
                           *angle);
        return;
    }
    const bool single = probe->type == PROBE_PRESSURE || probe->type == PROBE_LEVEL ||
                        probe->type == PROBE_ORIENTATION;
    if (single)
        (void)snprintf(probes->names[probes->columns++], COLUMN_NAME_SIZE, "%s", probe->name);
    for (int a = 0; a < probes->scene->dimensions && !single; a++)
        for (int side = 0; side < (probe->type == PROBE_EXTENT ? 2 : 1); side++)
            (void)snprintf(probes->names[probes->columns++], COLUMN_NAME_SIZE, "%s.%s%c",
                           probe->name,
                           probe->type != PROBE_EXTENT ? ""
                           : side                      ? "max_"
                                                       : "min_",
                           'x' + a);
}

static bool rides_on_body(const Scene *scene, const SceneProbe *probe) {
    return probe->on != NONE && probe->on < scene->body_count;
}

Status probes_open(Probes *probes, const Scene *scene, const Setup *setup, Report *report) {
    *probes = (Probes){.scene = scene,
                       .setup = setup,
                       .is_dry_ground =
                           (setup->model.features & WITH_SOIL) && setup->in_all[CLASS_FLUID] == 0};
    TRY(NEW(probes->probes, (size_t)scene->probe_count, report));
    TRY(NEW(probes->names, (size_t)scene->probe_count * MOST_COLUMNS_OF_A_PROBE, report));
    for (int p = 0; p < scene->probe_count; p++) {
        const SceneProbe *source = &scene->probes[p];
        Probe *probe = &probes->probes[p];
        probe->column = probes->columns;
        name_columns(probes, source);
        const bool tracks = source->type == PROBE_TRACK && source->of == NONE;
        if (rides_on_body(scene, source) || tracks)
            TRY(tracer_open(&probe->tracer, setup, source->on, source->at, report));
    }
    return STATUS_OK;
}

void probes_free(Probes *probes) {
    for (int p = 0; probes->probes && p < probes->scene->probe_count; p++)
        tracer_free(&probes->probes[p].tracer);
    free(probes->probes);
    free(probes->names);
    free(probes->points);
    free(probes->samples);
    *probes = (Probes){0};
}

// Takes the probe's point from where it was drawn to where it is now.
static Status carry(Probes *probes, int p, Engine *engine, Pose *pose, Report *report) {
    const Scene *scene = probes->scene;
    const SceneProbe *source = &scene->probes[p];
    *pose = (Pose){mat3_rotation(vec3(0, 0, 1), 0), {0, 0, 0}};
    if (source->on >= scene->body_count) {
        *pose = motion_pose(setup_wall_motion(probes->setup, scene, source->on - scene->body_count),
                            engine->clock.time);
    } else if (source->on != NONE || source->type == PROBE_TRACK) {
        TRY(tracer_locate(&probes->probes[p].tracer, engine, &pose->offset, report));
        pose->offset = vec3_sub(pose->offset, source->at);
    }
    return STATUS_OK;
}

static Status add_points(Probes *probes, Probe *probe, uint32_t count, Report *report) {
    probe->first_point = probes->point_count;
    probe->points = count;
    probes->point_count += count;
    if (probes->point_count <= probes->point_capacity)
        return STATUS_OK;
    const uint32_t capacity = 2 * probes->point_count;
    Vec3 *points = reallocate(probes->points, capacity, sizeof *points, report);
    if (!points)
        return STATUS_RESOURCE;
    probes->points = points;
    free(probes->samples);
    TRY(NEW(probes->samples, capacity, report));
    probes->point_capacity = capacity;
    return STATUS_OK;
}

// A line of points up the carrier's last axis, as long as the material is tall.
static Status aim_level(Probes *probes, int p, const Engine *engine, const Pose *pose,
                        Report *report) {
    const int up = probes->scene->dimensions - 1;
    const Box box = engine_box(engine, BOX_OF_BODIES);
    double low = INFINITY, high = -INFINITY;
    for (int c = 0; c < 8; c++) {
        const double level = vec3_get(pose_undo(pose, box_corner(box, c)), up);
        low = fmin(low, level);
        high = fmax(high, level);
    }
    const double step = LEVEL_STEP * probes->scene->spacing;
    const double first = floor(low / step) * step;
    const double count = fmin((high + SUPPORT * engine->model.h - first) / step, MOST_LEVEL_POINTS);
    Probe *probe = &probes->probes[p];
    probe->first_level = first;
    TRY(add_points(probes, probe, high >= low ? (uint32_t)count + 1 : 0, report));
    for (uint32_t k = 0; k < probe->points; k++)
        probes->points[probe->first_point + k] =
            pose_apply(pose, vec3_with(probes->scene->probes[p].at, up, first + k * step));
    return STATUS_OK;
}

// To a fluid, solids are walls.
static double room_for(const Sample *sample, int material) {
    return 1 - sample->of[SAMPLE_WALL] - (material == SAMPLE_FLUID ? sample->of[SAMPLE_SOLID] : 0);
}

// Of the room that walls leave, so that a gauge can stand against one.
static double filled_share(const Sample *sample, int material) {
    return sample->of[material] / fmax(room_for(sample, material), 0.5);
}

static double read_level(const Probes *probes, const Probe *probe) {
    const Sample *samples = probes->samples + probe->first_point;
    const int material = probes->is_dry_ground ? SAMPLE_SOLID : SAMPLE_FLUID;
    for (uint32_t k = 1; k < probe->points; k++) {
        const double below = filled_share(&samples[k - 1], material);
        const double above = filled_share(&samples[k], material);
        if (below >= 0.5 && above < 0.5)
            return probe->first_level +
                   (k - (0.5 - above) / (below - above)) * LEVEL_STEP * probes->scene->spacing;
    }
    return NAN;
}

static void put_vector(const Probes *probes, double *values, Vec3 v) {
    for (int a = 0; a < probes->scene->dimensions; a++)
        values[a] = vec3_get(v, a);
}

// On a wet solid, a probe reads the fluid.
static void read_point(const Probes *probes, ProbeType type, const Sample *sample, double *values) {
    const double *of = sample->of;
    const bool wet = of[SAMPLE_FLUID] >= LEAST_FILL && of[SAMPLE_SOLID] < BURIED_FILL;
    const double fill =
        wet ? of[SAMPLE_FLUID] : of[SAMPLE_SOLID] - (type == PROBE_PRESSURE ? of[SAMPLE_RIGID] : 0);
    const double per_fill = fill >= LEAST_FILL ? 1 / fill : NAN;
    if (type == PROBE_VELOCITY) {
        put_vector(probes, values,
                   vec3_scale(vec3_at(of + (wet ? SAMPLE_FLUID_VELOCITY : SAMPLE_SOLID_VELOCITY)),
                              per_fill));
        return;
    }
    // Like a sensor's face, a point that is partly dry reads the mean over its wet and dry parts.
    const double dry = wet ? WET_FILL * room_for(sample, SAMPLE_FLUID) : 0;
    values[0] = of[wet ? SAMPLE_FLUID_PRESSURE : SAMPLE_SOLID_PRESSURE] * per_fill *
                (fill < dry ? fill / dry : 1);
    // Just above a free surface, the head would go on into suction.
    if (values[0] < 0 && wet && filled_share(sample, SAMPLE_FLUID) < 0.5)
        values[0] = 0;
}

static Status read_orientation(const Probes *probes, int body, Engine *engine, double present,
                               double *values, Report *report) {
    RigidState state;
    TRY(engine_rigid_state(engine, probes->setup->parts[body].rigid, &state, report));
    const Vec3 degrees = vec3_scale(state.angles, present * 180 / PI);
    if (probes->scene->dimensions == 3)
        put_vector(probes, values, degrees);
    else
        values[0] = degrees.z;
    return STATUS_OK;
}

static Status read_part(const Probes *probes, const SceneProbe *source, Engine *engine,
                        double *values, Report *report) {
    Tally tally;
    TRY(engine_tally(engine, source->of, &tally, report));
    const double *of = tally.of, present = of[TALLY_PARTICLES] > 0 ? 1 : NAN;
    if (source->type == PROBE_ORIENTATION)
        return read_orientation(probes, source->of, engine, present, values, report);
    if (source->type == PROBE_FORCE)
        put_vector(probes, values, vec3_scale(vec3_at(of + TALLY_FORCE), present));
    else if (source->type == PROBE_TRACK)
        put_vector(probes, values,
                   vec3_scale(vec3_at(of + TALLY_MOMENT), present / of[TALLY_MASS]));
    else
        for (int a = 0; a < probes->scene->dimensions; a++) {
            *values++ = -of[TALLY_MINUS_LOW + a] * present;
            *values++ = of[TALLY_HIGH + a] * present;
        }
    return STATUS_OK;
}

// Reads a probe at once, or adds the points that it needs sampled.
static Status aim(Probes *probes, int p, Engine *engine, double *values, Report *report) {
    const SceneProbe *source = &probes->scene->probes[p];
    Probe *probe = &probes->probes[p];
    if (source->of != NONE)
        return read_part(probes, source, engine, values, report);
    Pose pose;
    TRY(carry(probes, p, engine, &pose, report));
    if (source->type == PROBE_LEVEL)
        return aim_level(probes, p, engine, &pose, report);
    const Vec3 at = pose_apply(&pose, source->at);
    if (source->type == PROBE_TRACK) {
        put_vector(probes, values, at);
        return STATUS_OK;
    }
    TRY(add_points(probes, probe, 1, report));
    probes->points[probe->first_point] = at;
    return STATUS_OK;
}

Status probes_measure(Probes *probes, Engine *engine, double *values, Report *report) {
    const Scene *scene = probes->scene;
    probes->point_count = 0;
    for (int p = 0; p < scene->probe_count; p++)
        TRY(aim(probes, p, engine, values + probes->probes[p].column, report));
    TRY(engine_sample(engine, probes->points, probes->point_count, probes->samples, report));
    for (int p = 0; p < scene->probe_count; p++) {
        const Probe *probe = &probes->probes[p];
        const ProbeType type = scene->probes[p].type;
        if (type == PROBE_LEVEL)
            values[probe->column] = read_level(probes, probe);
        else if (type == PROBE_PRESSURE || type == PROBE_VELOCITY)
            read_point(probes, type, &probes->samples[probe->first_point], values + probe->column);
    }
    return STATUS_OK;
}
