// How each rigid body floats: its draft, its metacentric heights and its natural periods.
#include "sim/check/displacement.h"
#include "sim/check/survey.h"
#include "sim/geometry/solid.h"
#include "sim/setup/catenary.h"

// A plate's added mass on one side is about this, times the density and area^2 / rim. It is 0.85
// for a disc and 0.79 for a strip (Lamb 1932).
#define PLATE_MASS 0.8
// Of that mass, times the square of its radius of gyration, in turning. It is 0.53 and 0.38.
#define PLATE_INERTIA 0.45
#define NUDGE 1e-4 // of a body's reach, or radians

// Of the lines and the spring, about the centre of mass, once the body has made a small motion.
static Vec6 mooring_load(const Setup *setup, uint32_t r, Vec6 motion) {
    const RigidBody *rigid = &setup->rigid_bodies[r];
    const Vec3 center = setup->rigid_properties[r].center, moved = vec3_add(center, motion.linear);
    const Mat3 turn = turned_by(mat3_identity(), motion.angular, 1);
    const Vec3 tie = mat3_apply(&turn, vec3_sub(rigid->spring_arm, rigid->center));
    Vec6 load =
        vec6_shifted((Vec6){.linear = rigid_spring_force(rigid, vec3_add(moved, tie))}, tie);
    for (uint32_t k = 0; k < 2 * setup->model.line_count; k++) {
        if (setup->lines[k / 2].ends[k % 2].body != r)
            continue;
        LineState state = setup->line_starts[k / 2];
        const Vec3 arm = mat3_apply(&turn, vec3_sub(state.ends[k % 2], center));
        state.ends[k % 2] = vec3_add(moved, arm);
        catenary_solve(&setup->lines[k / 2], &setup->model, &state, NULL);
        load = vec6_add_scaled(load, 1, vec6_shifted((Vec6){.linear = state.pulls[k % 2]}, arm));
    }
    return load;
}

static double mooring_stiffness(const Setup *setup, uint32_t r, Vec6 way) {
    const double nudge =
        NUDGE * (vec3_length(way.linear) > 0 ? setup->rigid_properties[r].reach : 1);
    const Vec6 ahead = vec6_add_scaled((Vec6){0}, nudge, way),
               behind = vec6_add_scaled((Vec6){0}, -nudge, way);
    return (vec6_dot(way, mooring_load(setup, r, behind)) -
            vec6_dot(way, mooring_load(setup, r, ahead))) /
           (2 * nudge);
}

// Of the waterplane's principal axis that is nearest to x. A round or square one has no such axis.
static double heading_of(const Shadow *plane) {
    const double difference = plane->spread.x - plane->spread.y;
    return fabs(plane->product) > 0.005 * (plane->spread.x + plane->spread.y)
               ? atan(2 * plane->product / difference) / 2
               : 0;
}

// In the scene's axes. It is zero where the body cannot make it.
static Vec6 direction_of(const RigidBody *rigid, int motion, int dimensions, double heading) {
    static const int planar[BODY_MOTIONS] = {0, 2, 1, 0, 2, 1};
    const Mat3 turn = mat3_rotation(vec3(0, 0, 1), heading);
    const Vec3 axis =
        mat3_apply(&turn, axis_direction(dimensions == 2 ? planar[motion] : motion % 3, 1));
    const Vec3 free =
        motion < ROLL ? vec3_times(axis, rigid->sliding) : mat3_apply(&rigid->turning, axis);
    const Vec3 way = vec3_scale(axis, vec3_dot(axis, free) > 0.99);
    return motion < ROLL ? (Vec6){.linear = way} : (Vec6){.angular = way};
}

// Over the water's density. The surface mirrors the shadows of the body's sides.
static double added_volume(const Displacement *water, int axis) {
    const Shadow *shadow = &water->shadows[axis];
    return shadow->rim > 0
               ? (axis == 2 ? 1 : 2) * PLATE_MASS * shadow->area * shadow->area / shadow->rim
               : 0;
}

// Likewise. A body that turns gives way sideways to the water that it pushes off centre.
static double added_inertia(const Displacement *water, int axis, Vec3 center) {
    double sum = 0;
    for (int turn = 1; turn <= 2; turn++) {
        const int along = (axis + turn) % 3, lever = (axis + 3 - turn) % 3;
        const Shadow *shadow = &water->shadows[along];
        const double added = added_volume(water, along),
                     arm = vec3_get(vec3_sub(shadow->center, center), lever);
        sum += added * (PLATE_INERTIA * vec3_get(shadow->spread, lever) +
                        arm * arm * water->volume / (water->volume + added));
    }
    return sum;
}

static void find_periods(Floating *floating, const Setup *setup, uint32_t r,
                         const Displacement *water, Vec3 center) {
    const int dimensions = setup->model.space.dimensions;
    const RigidBody *rigid = &setup->rigid_bodies[r];
    const RigidProperties *properties = &setup->rigid_properties[r];
    const double density = setup->water.density,
                 weight = density * vec3_length(setup->model.gravity);
    const double buoyant[BODY_MOTIONS] = {[HEAVE] = water->waterplane.area,
                                          [ROLL] = water->volume * floating->metacentric_height[0],
                                          [PITCH] =
                                              water->volume * floating->metacentric_height[1]};
    for (int motion = 0; motion < BODY_MOTIONS; motion++) {
        const Vec6 way = direction_of(rigid, motion, dimensions, floating->heading);
        if (vec6_dot(way, way) == 0)
            continue;
        const double mass =
            motion < ROLL ? rigid->mass + density * added_volume(water, motion)
                          : vec3_dot(way.angular, mat3_apply(&properties->inertia, way.angular)) +
                                density * added_inertia(water, motion - ROLL, center);
        const double stiffness = weight * buoyant[motion] + mooring_stiffness(setup, r, way);
        floating->periods[motion] = stiffness > 0 ? 2 * PI * sqrt(mass / stiffness) : 0;
    }
}

static Status survey_body(Survey *survey, uint32_t r, Report *report) {
    const Setup *setup = survey->setup;
    const Scene *scene = survey->scene;
    const RigidBody *rigid = &setup->rigid_bodies[r];
    const int up = scene->dimensions - 1;
    const Shape *shape = &scene->bodies[rigid->part].shape;
    // The shape of a ring, or of a body that mirrors cut, is not what floats.
    if (scene->geometry == AXISYMMETRIC || scene->bodies[rigid->part].mirrors ||
        shape->kind == SHAPE_POINTS || vec3_get(rigid->sliding, up) == 0)
        return STATUS_OK;
    const double weight = -vec3_get(scene->gravity, up) * setup->water.density;
    const Flotation wanted = {
        rigid->mass / setup->water.density -
            vec3_get(mooring_load(setup, r, (Vec6){0}).linear, up) / weight,
        setup->water.level,
        fmax(mooring_stiffness(setup, r, (Vec6){.linear = axis_direction(up, 1)}), 0) / weight};
    Floating *floating = &survey->parts[rigid->part].floating;
    Displacement water;
    TRY(displacement_find(&water, scene, shape, wanted, 0, report));
    floating->heading = heading_of(&water.waterplane);
    if (floating->heading != 0)
        TRY(displacement_find(&water, scene, shape, wanted, floating->heading, report));
    if (!(water.volume > 0))
        return STATUS_OK;
    const Mat3 turn = mat3_rotation(vec3(0, 0, 1), floating->heading);
    const Vec3 drawn = setup->rigid_properties[r].center;
    const Vec3 center = up == 1 ? vec3(drawn.x, 0, drawn.y) : mat3_apply_transposed(&turn, drawn);
    floating->draft = water.level - water.keel;
    floating->rise = setup->water.level - water.level;
    for (int a = 2 - up; a < 2; a++)
        floating->metacentric_height[a] =
            water.center.z - center.z +
            water.waterplane.area * vec3_get(water.waterplane.spread, 1 - a) / water.volume;
    FOR_EACH (height, floating->metacentric_height, 2)
        *height = fabs(*height) < SAME_PLACE * scene->spacing ? 0 : *height;
    find_periods(floating, setup, r, &water, center);
    return STATUS_OK;
}

Status survey_floating(Survey *survey, Report *report) {
    const Setup *setup = survey->setup;
    if (setup->water.density > 0 &&
        vec3_get(survey->scene->gravity, survey->scene->dimensions - 1) < 0)
        for (uint32_t r = 0; r < setup->model.rigid_count; r++)
            TRY(survey_body(survey, r, report));
    return STATUS_OK;
}
