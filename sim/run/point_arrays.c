#include "sim/run/point_arrays.h"

#include "base/memory.h"
#include "sim/run/regroup.h"

static VtkType real_type(const Capture *capture) {
    return capture->simulation->scene->double_precision ? VTK_DOUBLE : VTK_FLOAT;
}

static Status add_array(PointArrays *made, VtkArray array, Report *report) {
    array.values = allocate(made->count, vtk_point_bytes(&array), report);
    made->arrays[made->array_count++] = array;
    return array.values ? STATUS_OK : STATUS_RESOURCE;
}

static Status add_named(PointArrays *made, const Capture *capture, Array array, Report *report) {
    const ArrayInfo *info = array_info(array);
    return add_array(made,
                     (VtkArray){info->name, info->whole ? VTK_INT32 : real_type(capture),
                                info->components, NULL},
                     report);
}

void point_arrays_free(PointArrays *made) {
    free(made->points);
    FOR_EACH (array, made->arrays, made->array_count)
        free((void *)array->values);
    *made = (PointArrays){0};
}

static Status regroup_arrays(PointArrays *made, const Regrouping *regrouping, Report *report) {
    made->count = regrouping->delivery.arrivals;
    FOR_EACH (array, made->arrays, made->array_count) {
        void *values = (void *)array->values;
        const Status status = regrouping_apply(regrouping, &values, vtk_point_bytes(array), report);
        array->values = values;
        TRY(status);
    }
    void *points = made->points;
    const Status status = regrouping_apply(regrouping, &points, sizeof(Vec3), report);
    made->points = points;
    return status;
}

static Status regroup(PointArrays *made, Ranks *ranks, const uint32_t *ids, IdRange all,
                      Report *report) {
    Regrouping regrouping;
    Status status = regrouping_plan(&regrouping, ranks, ids, made->count, all, report);
    if (status == STATUS_OK)
        status = regroup_arrays(made, &regrouping, report);
    regrouping_free(&regrouping);
    return status;
}

// An array that was not asked for is NULL.
static void put(const VtkArray *array, size_t row, int component, double value) {
    if (!array)
        return;
    const size_t at = row * (size_t)array->components + (size_t)component;
    if (array->type == VTK_INT32)
        ((int32_t *)array->values)[at] = (int32_t)value;
    else if (array->type == VTK_FLOAT)
        ((float *)array->values)[at] = (float)value;
    else
        ((double *)array->values)[at] = value;
}

// The conversion of the bodies.
typedef struct {
    const Capture *capture;
    Vec3 *points;
    const VtkArray *to[ARRAY_COUNT];
    bool has_history[3]; // some body's model has that part of it
} Sheet;

static void put_solid(const Sheet *sheet, size_t row, const Part *part, size_t i) {
    const HostParticles *host = &sheet->capture->bodies;
    double s[6], shear = 0;
    for (unsigned c = 0; c < 6; c++) {
        s[c] = host_get(host, CLASS_SOLID, FIELD_STRESS, i, c);
        put(sheet->to[ARRAY_STRESS], row, (int)c, s[c]);
    }
    for (int a = 0; a < 3; a++)
        shear += 0.5 * (s[a] - s[(a + 1) % 3]) * (s[a] - s[(a + 1) % 3]) + 3 * s[3 + a] * s[3 + a];
    put(sheet->to[ARRAY_PRESSURE], row, 0, 0 - (s[0] + s[1] + s[2]) / 3);
    put(sheet->to[ARRAY_VON_MISES], row, 0, sqrt(shear));
    put(sheet->to[ARRAY_DENSITY], row, 0,
        part->density / host_get(host, CLASS_SOLID, FIELD_VOLUME, i, 0));
    for (unsigned k = 0; k < COUNT_OF(sheet->has_history); k++)
        if (sheet->has_history[k])
            put(sheet->to[ARRAY_PLASTIC_STRAIN + k], row, 0,
                host_get(host, CLASS_SOLID, FIELD_HISTORY, i, k));
}

static void put_material(const Sheet *sheet, size_t row, const Part *part, size_t i) {
    const HostParticles *host = &sheet->capture->bodies;
    const SolverModel *model = &sheet->capture->simulation->setup.model;
    if (part->is_rigid) {
        put(sheet->to[ARRAY_DENSITY], row, 0, part->density);
        if (model->features & WITH_COUPLING)
            put(sheet->to[ARRAY_PRESSURE], row, 0,
                fmax(host_get(host, CLASS_SOLID, FIELD_FACE_POINT, i, 3),
                     model->confined ? -INFINITY : 0));
    } else if (part->kind == CLASS_SOLID) {
        put_solid(sheet, row, part, i);
    } else {
        const double pressure = shown_pressure(host_get(host, CLASS_FLUID, FIELD_PRESSURE, i, 0),
                                               host_get(host, CLASS_FLUID, FIELD_POINT, i, 3));
        put(sheet->to[ARRAY_DENSITY], row, 0, part->density * (1 + pressure / part->bulk_modulus));
        put(sheet->to[ARRAY_PRESSURE], row, 0, pressure);
    }
}

// What a particle's row and its part of `around` are found by: its id, or on a rank its place.
static size_t key_of(const Capture *capture, Class kind, size_t i) {
    const HostParticles *host = &capture->bodies;
    return capture->simulation->ranks ? (kind == CLASS_SOLID ? host->of[CLASS_FLUID].count : 0) + i
                                      : host_words(host, kind, FIELD_ID)[i];
}

static void put_around(const Sheet *sheet, size_t row, size_t key) {
    double of[AROUND_REALS];
    for (size_t r = 0; r < AROUND_REALS; r++)
        of[r] = capture_real(sheet->capture, sheet->capture->around, key * AROUND_REALS + r);
    for (int a = 0; a < 3; a++)
        put(sheet->to[ARRAY_VORTICITY], row, a, of[AROUND_VORTICITY + a]);
    put(sheet->to[ARRAY_NEIGHBORS], row, 0, of[AROUND_NEIGHBORS]);
    put(sheet->to[ARRAY_FREE_SURFACE], row, 0, of[AROUND_FREE_SURFACE]);
}

static void put_particle(const Sheet *sheet, const uint32_t *rows, Class kind, size_t i) {
    const Capture *capture = sheet->capture;
    const HostParticles *host = &capture->bodies;
    const SolverModel *model = &capture->simulation->setup.model;
    const uint32_t id = host_words(host, kind, FIELD_ID)[i], row = rows[key_of(capture, kind, i)];
    const uint32_t body = host_words(host, kind, FIELD_PART)[i];
    const Vec3 acceleration = host_get_vector(host, kind, FIELD_ACCELERATION, i);
    const double substeps = kind == CLASS_SOLID ? substeps_of(model) : 1;
    const Vec3 velocity = vec3_step(host_get_vector(host, kind, FIELD_VELOCITY, i),
                                    -0.5 * capture->clock.dt / substeps, acceleration);
    const double back = capture->time - capture->clock.time;
    sheet->points[row] = space_wrap(
        &model->space, vec3_step(host_get_vector(host, kind, FIELD_POSITION, i), back,
                                 vec3_step(velocity, 0.5 * back / substeps, acceleration)));
    put(sheet->to[ARRAY_ID], row, 0, id);
    put(sheet->to[ARRAY_BODY], row, 0, body);
    for (int a = 0; a < 3; a++)
        put(sheet->to[ARRAY_VELOCITY], row, a, vec3_get(velocity, a));
    put_material(sheet, row, &model->parts[body], i);
    if (capture->around)
        put_around(sheet, row, key_of(capture, kind, i));
}

// Gives each key that is present its row, and counts them.
static size_t number_rows(uint32_t *rows, size_t keys, const Capture *capture) {
    const HostParticles *host = &capture->bodies;
    for (Class kind = 0; kind < CLASS_WALL; kind++)
        for (size_t i = 0; i < host->of[kind].count; i++)
            rows[key_of(capture, kind, i)] = host_words(host, kind, FIELD_GROUP)[i] != GROUP_ABSENT;
    return number_present(rows, keys);
}

static Status convert_bodies(PointArrays *made, const Capture *capture, const uint32_t *rows,
                             Report *report) {
    const HostParticles *host = &capture->bodies;
    TRY(NEW(made->points, made->count, report));
    unsigned traits = 0;
    FOR_EACH (part, capture->simulation->setup.parts, capture->simulation->scene->body_count)
        traits |= part->traits;
    Sheet sheet = {.capture = capture,
                   .points = made->points,
                   .has_history = {traits & YIELDS, traits & BREAKS, traits & HEATS}};
    for (Array array = 0; array < ARRAY_WALL_PRESSURE; array++) {
        if (!(capture->arrays & ARRAY_BIT(array)))
            continue;
        sheet.to[array] = &made->arrays[made->array_count];
        TRY(add_named(made, capture, array, report));
    }
    for (Class kind = 0; kind < CLASS_WALL; kind++)
        for (size_t i = 0; i < host->of[kind].count; i++)
            if (host_words(host, kind, FIELD_GROUP)[i] != GROUP_ABSENT)
                put_particle(&sheet, rows, kind, i);
    return STATUS_OK;
}

static void list_present_ids(uint32_t *ids, const HostParticles *host) {
    for (Class kind = 0; kind < CLASS_WALL; kind++)
        for (size_t i = 0; i < host->of[kind].count; i++)
            if (host_words(host, kind, FIELD_GROUP)[i] != GROUP_ABSENT)
                *ids++ = host_words(host, kind, FIELD_ID)[i];
}

Status point_arrays_of_bodies(PointArrays *made, const Capture *capture, Report *report) {
    const HostParticles *host = &capture->bodies;
    Ranks *ranks = capture->simulation->ranks;
    const size_t *in_all = capture->simulation->setup.in_all;
    const IdRange all = {0, in_all[CLASS_FLUID] + in_all[CLASS_SOLID]};
    const size_t keys =
        ranks ? (size_t)host->of[CLASS_FLUID].count + host->of[CLASS_SOLID].count : all.count;
    uint32_t *words = NULL;
    *made = (PointArrays){0};
    TRY(NEW(words, keys, report));
    made->count = number_rows(words, keys, capture);
    Status status = convert_bodies(made, capture, words, report);
    if (status == STATUS_OK && ranks) {
        list_present_ids(words, host);
        status = regroup(made, ranks, words, all, report);
    }
    free(words);
    return status;
}

// A wall whose motion has ceased to be finite is shown where it started.
static Pose shown_pose(const Motion *motion, double time) {
    const Pose pose = motion_pose(motion, time);
    return vec3_length(pose.offset) < 1e25 ? pose : motion_pose(motion, 0);
}

Status point_arrays_of_walls(PointArrays *made, const Capture *capture, Report *report) {
    enum { WALL, NORMAL, FRACTION, PRESSURE };
    const Scene *scene = capture->simulation->scene;
    const Setup *setup = &capture->simulation->setup;
    const HostParticles *host = &setup->particles;
    const bool moving = setup->model.features & WITH_MOVING_WALLS;
    *made = (PointArrays){.count = host->of[CLASS_WALL].count};
    TRY(NEW(made->points, made->count, report));
    TRY(add_array(made, (VtkArray){"wall", VTK_INT32, 1, NULL}, report));
    TRY(add_array(made, (VtkArray){"normal", VTK_FLOAT, 3, NULL}, report));
    TRY(add_array(made, (VtkArray){"fraction", VTK_FLOAT, 1, NULL}, report));
    Pose pose = {0};
    int posed = NONE;
    for (size_t i = 0; i < made->count; i++) {
        const int wall = (int)host_words(host, CLASS_WALL, FIELD_PART)[i] - scene->body_count;
        if (wall != posed)
            pose = shown_pose(setup_wall_motion(setup, scene, wall), capture->time);
        posed = wall;
        const Vec3 drawn =
            host_get_vector(host, CLASS_WALL, moving ? FIELD_DRAWN : FIELD_POSITION, i);
        const Vec3 normal = mat3_apply(
            &pose.rotation,
            host_get_vector(host, CLASS_WALL, moving ? FIELD_DRAWN_NORMAL : FIELD_NORMAL, i));
        made->points[i] = space_wrap(&setup->model.space, pose_apply(&pose, drawn));
        put(&made->arrays[WALL], i, 0, wall);
        for (int a = 0; a < 3; a++)
            put(&made->arrays[NORMAL], i, a, vec3_get(normal, a));
        put(&made->arrays[FRACTION], i, 0, host_get(host, CLASS_WALL, FIELD_VELOCITY, i, 3));
    }
    if (setup->ranks)
        TRY(regroup(made, setup->ranks, host_words(host, CLASS_WALL, FIELD_ID),
                    (IdRange){setup->in_all[CLASS_FLUID] + setup->in_all[CLASS_SOLID],
                              setup->in_all[CLASS_WALL]},
                    report));
    if (!capture->wall_pressures)
        return STATUS_OK;
    TRY(add_named(made, capture, ARRAY_WALL_PRESSURE, report));
    for (size_t i = 0; i < made->count; i++)
        put(&made->arrays[PRESSURE], i, 0, capture_real(capture, capture->wall_pressures, i));
    return STATUS_OK;
}
