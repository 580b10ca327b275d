#include "sim/run/point_arrays.h"

#include "base/memory.h"
#include "base/order.h"
#include "kernels/physics/eos/table.h"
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
    free(made->fragments.of);
    FOR_EACH (array, made->arrays, made->array_count)
        free((void *)array->values);
    *made = (PointArrays){0};
}

static Status regroup_arrays(PointArrays *made, const Regrouping *regrouping, Report *report) {
    made->count = regrouping->count;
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

static Status regroup(PointArrays *made, Ranks *ranks, const uint32_t *ids, Report *report) {
    Regrouping regrouping;
    Status status = regrouping_plan(&regrouping, ranks, ids, made->count, report);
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
    const VtkArray *to_field[FIELD_COUNT]; // of the terms
    const uint32_t *fragments;             // of the solid particles
    bool has_history[3];                   // some body's model has that part of it
} Sheet;

static void put_solid(const Sheet *sheet, size_t row, const BodyParameters *part, size_t i) {
    const HostParticles *host = &sheet->capture->bodies;
    double s[6], shear = 0;
    for (unsigned c = 0; c < 6; c++) {
        s[c] = host_get(host, SET_SOLID, FIELD_STRESS, i, c);
        put(sheet->to[ARRAY_STRESS], row, (int)c, s[c]);
    }
    for (int a = 0; a < 3; a++)
        shear += 0.5 * (s[a] - s[(a + 1) % 3]) * (s[a] - s[(a + 1) % 3]) + 3 * s[3 + a] * s[3 + a];
    put(sheet->to[ARRAY_PRESSURE], row, 0, 0 - (s[0] + s[1] + s[2]) / 3);
    put(sheet->to[ARRAY_VON_MISES], row, 0, sqrt(shear));
    put(sheet->to[ARRAY_DENSITY], row, 0,
        part->density / host_get(host, SET_SOLID, FIELD_VOLUME, i, 0));
    for (unsigned k = 0; k < COUNT_OF(sheet->has_history); k++)
        if (sheet->has_history[k])
            put(sheet->to[ARRAY_PLASTIC_STRAIN + k], row, 0,
                host_get(host, SET_SOLID, FIELD_HISTORY, i, k));
}

static void put_material(const Sheet *sheet, size_t row, const BodyParameters *part, size_t i) {
    const HostParticles *host = &sheet->capture->bodies;
    const SolverModel *model = &sheet->capture->model;
    if (part->is_rigid) {
        put(sheet->to[ARRAY_DENSITY], row, 0, part->density);
        if (model->features & WITH_COUPLING)
            put(sheet->to[ARRAY_PRESSURE], row, 0,
                host_get(host, SET_SOLID, FIELD_INTERFACE_POINT, i, 3));
    } else if (part->set == SET_SOLID) {
        put_solid(sheet, row, part, i);
    } else {
        const double pressure = shown_pressure(host_get(host, SET_FLUID, FIELD_PRESSURE, i, 0),
                                               host_get(host, SET_FLUID, FIELD_POINT, i, 3));
        put(sheet->to[ARRAY_DENSITY], row, 0,
            part->has_energy
                ? part->density / (1 + host_get(host, SET_FLUID, FIELD_SHOCK_STATE, i, 0))
                : part->density * (1 + shown_compression(part, pressure)));
        put(sheet->to[ARRAY_PRESSURE], row, 0, pressure);
    }
}

static void put_around(const Sheet *sheet, size_t row, SetId set, size_t i) {
    double of[AROUND_REALS];
    for (size_t r = 0; r < AROUND_REALS; r++)
        of[r] = capture_real(sheet->capture, set, i * AROUND_REALS + r);
    for (int a = 0; a < 3; a++)
        put(sheet->to[ARRAY_VORTICITY], row, a, of[AROUND_VORTICITY + a]);
    put(sheet->to[ARRAY_NEIGHBORS], row, 0, of[AROUND_NEIGHBORS]);
    put(sheet->to[ARRAY_FREE_SURFACE], row, 0, of[AROUND_FREE_SURFACE]);
}

static void put_particle(const Sheet *sheet, size_t row, SetId set, size_t i) {
    const Capture *capture = sheet->capture;
    const HostParticles *host = &capture->bodies;
    const SolverModel *model = &capture->model;
    const uint32_t id = host_words(host, set, FIELD_ID)[i];
    const uint32_t body = host_words(host, set, FIELD_PART)[i];
    const ShownMotion motion = capture_motion(capture, set, i);
    sheet->points[row] = space_wrap(&model->space, motion.position);
    put(sheet->to[ARRAY_ID], row, 0, id);
    put(sheet->to[ARRAY_BODY], row, 0, body);
    for (int a = 0; a < 3; a++)
        put(sheet->to[ARRAY_VELOCITY], row, a, vec3_get(motion.velocity, a));
    put(sheet->to[ARRAY_MASS], row, 0,
        model->parts[body].density * unit_volume(model) * host_rest_volume(host, set, i));
    put_material(sheet, row, &model->parts[body], i);
    if (set == SET_SOLID && sheet->fragments)
        put(sheet->to[ARRAY_FRAGMENT], row, 0, sheet->fragments[i]);
    if (model->features & WITH_HEAT)
        put(sheet->to[ARRAY_TEMPERATURE], row, 0, host_get(host, set, FIELD_TEMPERATURE, i, 0));
    if (capture->observed[set])
        put_around(sheet, row, set, i);
    for (Field field = 0; capture->term_fields >> field; field++)
        if ((capture->term_fields & FIELD_BIT(field)) && host->of[set].field[field])
            put(sheet->to_field[field], row, 0, host_get(host, set, field, i, 0));
}

// Without `rows`, they keep their order.
static Status convert_bodies(PointArrays *made, const Capture *capture, const uint32_t *rows,
                             const uint32_t *fragments, Report *report) {
    const HostParticles *host = &capture->bodies;
    TRY(NEW(made->points, made->count, report));
    unsigned traits = 0;
    FOR_EACH (part, capture->simulation->setup.parts, capture->simulation->scene->body_count)
        traits |= part->traits;
    Sheet sheet = {.capture = capture,
                   .points = made->points,
                   .fragments = fragments,
                   .has_history = {traits & YIELDS, traits & BREAKS, traits & HEATS}};
    for (Array array = 0; array < ARRAY_WALL_PRESSURE; array++) {
        if (!(capture->arrays & ARRAY_BIT(array)))
            continue;
        sheet.to[array] = &made->arrays[made->array_count];
        TRY(add_named(made, capture, array, report));
    }
    for (Field f = 0; f < FIELD_COUNT; f++) {
        if (!(capture->term_fields & FIELD_BIT(f)))
            continue;
        sheet.to_field[f] = &made->arrays[made->array_count];
        TRY(add_array(made, (VtkArray){field_info(f)->name, real_type(capture), 1, NULL}, report));
    }
    size_t turn = 0;
    for (SetId set = 0; set < SET_WALL; set++)
        for (size_t i = 0; i < host->of[set].count; i++)
            if (host_words(host, set, FIELD_GROUP)[i] != GROUP_ABSENT) {
                put_particle(&sheet, rows ? rows[turn] : turn, set, i);
                turn++;
            }
    return STATUS_OK;
}

static size_t list_present_ids(uint32_t *ids, const HostParticles *host) {
    size_t count = 0;
    for (SetId set = 0; set < SET_WALL; set++)
        for (size_t i = 0; i < host->of[set].count; i++)
            if (host_words(host, set, FIELD_GROUP)[i] != GROUP_ABSENT)
                ids[count++] = host_words(host, set, FIELD_ID)[i];
    return count;
}

// A process that is alone writes each particle straight into its row.
static Status convert_in_order(PointArrays *made, const Capture *capture, uint32_t *ids,
                               const uint32_t *fragments, Report *report) {
    Ranks *ranks = capture->simulation->ranks;
    made->count = list_present_ids(ids, &capture->bodies);
    if (!ranks)
        TRY(rank_words(ids, made->count, report));
    TRY(convert_bodies(made, capture, ranks ? NULL : ids, fragments, report));
    return ranks ? regroup(made, ranks, ids, report) : STATUS_OK;
}

Status point_arrays_of_bodies(PointArrays *made, const Capture *capture, Report *report) {
    size_t held = 0;
    for (SetId set = 0; set < SET_WALL; set++)
        held += capture->bodies.of[set].count;
    uint32_t *ids = NULL, *fragments = NULL;
    *made = (PointArrays){0};
    TRY(NEW(ids, held, report));
    Status status = STATUS_OK;
    if (capture->arrays & ARRAY_BIT(ARRAY_FRAGMENT)) {
        status = NEW(fragments, capture->bodies.of[SET_SOLID].count, report);
        ATTEMPT(status, fragments_find(&made->fragments, fragments, capture, report));
    }
    ATTEMPT(status, convert_in_order(made, capture, ids, fragments, report));
    free(fragments);
    free(ids);
    return status;
}

// A wall whose motion has ceased to be finite is shown where it started.
static Pose shown_pose(const Motion *motion, Pose pose) {
    return vec3_length(pose.offset) < 1e25 ? pose : motion_pose(motion, 0);
}

Status point_arrays_of_walls(PointArrays *made, const Capture *capture, Report *report) {
    enum { WALL, NORMAL, FRACTION, PRESSURE };
    const Scene *scene = capture->simulation->scene;
    const Setup *setup = &capture->simulation->setup;
    const HostParticles *host = &setup->particles;
    const bool moving = setup->model.features & WITH_MOVING_WALLS;
    *made = (PointArrays){.count = host->of[SET_WALL].count};
    TRY(NEW(made->points, made->count, report));
    TRY(add_array(made, (VtkArray){"wall", VTK_INT32, 1, NULL}, report));
    TRY(add_array(made, (VtkArray){"normal", VTK_FLOAT, 3, NULL}, report));
    TRY(add_array(made, (VtkArray){"fraction", VTK_FLOAT, 1, NULL}, report));
    Pose pose = {0};
    int posed = NONE;
    for (size_t i = 0; i < made->count; i++) {
        const int wall = (int)host_words(host, SET_WALL, FIELD_PART)[i] - scene->body_count;
        if (wall != posed)
            pose = shown_pose(setup_wall_motion(setup, scene, wall), capture->poses[wall]);
        posed = wall;
        const Vec3 drawn =
            host_get_vector(host, SET_WALL, moving ? FIELD_REFERENCE_POSITION : FIELD_POSITION, i);
        const Vec3 normal = mat3_apply(
            &pose.rotation,
            host_get_vector(host, SET_WALL, moving ? FIELD_REFERENCE_NORMAL : FIELD_NORMAL, i));
        made->points[i] = space_wrap(&setup->model.space, pose_apply(&pose, drawn));
        put(&made->arrays[WALL], i, 0, wall);
        for (int a = 0; a < 3; a++)
            put(&made->arrays[NORMAL], i, a, vec3_get(normal, a));
        put(&made->arrays[FRACTION], i, 0, host_get(host, SET_WALL, FIELD_VELOCITY, i, 3));
    }
    if (setup->ranks)
        TRY(regroup(made, setup->ranks, host_words(host, SET_WALL, FIELD_ID),

                    report));
    if (!capture->observed[SET_WALL])
        return STATUS_OK;
    TRY(add_named(made, capture, ARRAY_WALL_PRESSURE, report));
    for (size_t i = 0; i < made->count; i++)
        put(&made->arrays[PRESSURE], i, 0, capture_real(capture, SET_WALL, i));
    return STATUS_OK;
}
