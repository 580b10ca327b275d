// Each joint's rows, and what it means for its two bodies.
#include "base/memory.h"
#include "sim/setup/setup.h"

// In 2-D a hinge turns about z, and a slider's first axis is z.
static Mat3 frame_along(Vec3 axis) {
    const Vec3 other = fabs(axis.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0);
    const Vec3 across = vec3_add_scaled(other, -vec3_dot(other, axis), axis);
    const Vec3 first = vec3_scale(across, 1 / vec3_length(across));
    return (Mat3){{first, vec3_cross(axis, first), axis}};
}

static void choose_rows(Joint *joint, const SceneJoint *source, int dimensions) {
    joint->motion = source->type == JOINT_SLIDER ? AXIAL_SHIFT : AXIAL_TURN;
    for (uint32_t c = 0; c < JOINT_COORDINATES; c++) {
        const bool is_turn = c >= FIRST_TURN, is_along_z = joint->frame.row[c % 3].z != 0;
        const bool is_free = source->type == JOINT_BALL
                                 ? is_turn
                                 : source->type != JOINT_FIXED && c == joint->motion;
        if (!is_free && (dimensions == 3 || is_turn == is_along_z))
            joint->coordinates[joint->rows++] = c;
    }
    joint->is_driven = source->stiffness > 0 || source->damping > 0 ||
                       isfinite(source->limits[0]) || signal_is_given(&source->speed);
    if (joint->is_driven)
        joint->coordinates[joint->rows++] = joint->motion;
}

static Status add_joint(Setup *setup, const Scene *scene, int j, Report *report) {
    const SceneJoint *source = &scene->joints[j];
    const RigidProperties *first = &setup->rigid_properties[setup->parts[source->bodies[0]].rigid];
    const Vec3 at = source->has_point ? source->at : first->center;
    const double unit = source->type == JOINT_SLIDER ? 1 : PI / 180;
    Joint *joint = &setup->joints[j];
    *joint = (Joint){.sides = {setup_attachment(setup, source->bodies[0], at),
                               setup_attachment(setup, source->bodies[1], at)},
                     .frame = frame_along(source->axis),
                     .stiffness = source->stiffness,
                     .damping = source->damping,
                     .low = unit * source->limits[0],
                     .high = unit * source->limits[1],
                     .motor_unit = unit,
                     .reach = first->reach + scene->spacing};
    choose_rows(joint, source, scene->dimensions);
    setup->joint_starts[j].point = at;
    return setup_signal(setup, &source->speed, &joint->motor, report);
}

// The body, with this joint as its hinge.
static RigidBody hinged_by(const Setup *setup, const SceneJoint *source, const Joint *joint,
                           int side) {
    RigidBody rigid = setup->rigid_bodies[joint->sides[side].body];
    rigid.hinge_arm = joint->sides[side].arm;
    rigid.hinge_axis = source->type == JOINT_HINGE ? source->axis : vec3(0, 0, 0);
    return rigid;
}

// Of its two bodies, the lighter is taken to be the one that a motor moves.
static Status measure_motor(Setup *setup, const Scene *scene, int j, Report *report) {
    const SceneJoint *source = &scene->joints[j];
    const Joint *joint = &setup->joints[j];
    const RigidBody *bodies = setup->rigid_bodies;
    const int side = joint->sides[1].body != GROUND &&
                     bodies[joint->sides[1].body].mass < bodies[joint->sides[0].body].mass;
    const RigidBody rigid = hinged_by(setup, source, joint, side);
    double peak = 0, lever = 1, *speed = &setup->samples[rigid.part].driven_speed;
    TRY(measure_peak(scene, &source->speed, 1, source->line, &peak, report));
    if (source->type == JOINT_HINGE)
        TRY(setup_longest_lever(setup, &rigid, &lever, report));
    *speed = fmax(*speed, peak * joint->motor_unit * lever);
    return STATUS_OK;
}

// Steps for each radian of a spring's or a motor's swing. Both stay stable with fewer, but not
// right.
#define SWING_STEPS 8.0

static void limit_step(Setup *setup, const Scene *scene, int j) {
    const SceneJoint *source = &scene->joints[j];
    const Joint *joint = &setup->joints[j];
    double mobility = 0;
    for (int side = 0; side < 2 && joint->sides[side].body != GROUND; side++) {
        const RigidProperties *body = &setup->rigid_properties[joint->sides[side].body];
        const double mass = setup->rigid_bodies[joint->sides[side].body].mass;
        const Vec3 lever = vec3_cross(vec3_sub(body->center, source->at), source->axis);
        // Only a hinge on the ground holds its point still.
        const double offset = source->bodies[1] == NONE ? mass * vec3_dot(lever, lever) : 0;
        mobility +=
            1 / (source->type == JOINT_SLIDER
                     ? mass
                     : vec3_dot(source->axis, mat3_apply(&body->inertia, source->axis)) + offset);
    }
    const double frequency = joint->motor != NO_SIGNAL ? signal_frequency(&source->speed, scene)
                                                       : sqrt(joint->stiffness * mobility);
    double *rate = &setup->rigid_properties[joint->sides[0].body].rate;
    *rate = fmax(*rate, SWING_STEPS * frequency);
}

static bool is_pivot_on_ground(const SceneJoint *source) {
    return source->bodies[1] == NONE && (source->type == JOINT_HINGE || source->type == JOINT_BALL);
}

// A body that hangs from the ground can fall by twice its distance from the axis. Of a mechanism's
// pivots, the nearest counts.
static void find_swings(Setup *setup, const Scene *scene, const Mechanism *mechanism) {
    const uint32_t *members = setup->mechanism_members;
    const double gravity = vec3_length(scene->gravity);
    FOR_EACH (body, members + mechanism->first_body, gravity > 0 ? mechanism->bodies : 0) {
        RigidProperties *properties = &setup->rigid_properties[*body];
        double least = INFINITY;
        FOR_EACH (j, members + mechanism->first_joint, mechanism->joints) {
            const SceneJoint *source = &scene->joints[*j];
            if (!is_pivot_on_ground(source))
                continue;
            const RigidBody pivot = {.hinge_arm = source->at,
                                     .hinge_axis = source->type == JOINT_HINGE ? source->axis
                                                                               : vec3(0, 0, 0)};
            const double slant =
                source->type == JOINT_HINGE
                    ? vec3_length(vec3_cross(source->axis, scene->gravity)) / gravity
                    : 1;
            const bool is_held =
                signal_is_given(&source->speed) && setup->joints[*j].sides[0].body == *body;
            least = fmin(least, is_held ? 0 : 2 * slant * rigid_lever(&pivot, properties->center));
        }
        properties->swing = isfinite(least) ? least : 0;
    }
}

static Status list_contacts(Setup *setup, const Scene *scene, Report *report) {
    SolverModel *model = &setup->model;
    FOR_EACH (joint, scene->joints, scene->joint_count)
        FOR_EACH (body, joint->bodies, joint->bodies[1] != NONE && !joint->collides ? 2 : 0)
            if (setup->parts[*body].contact_row == 0)
                setup->parts[*body].contact_row = ++model->contact_rows;
    const size_t parts = model->part_count;
    TRY(NEW(setup->joint_contacts, model->contact_rows * parts, report));
    model->joint_contacts = setup->joint_contacts;
    FOR_EACH (contact, setup->joint_contacts, model->contact_rows * parts)
        *contact = 1;
    FOR_EACH (joint, scene->joints, scene->joint_count)
        for (int side = 0; side < 2 && joint->bodies[1] != NONE && !joint->collides; side++)
            setup->joint_contacts[(setup->parts[joint->bodies[side]].contact_row - 1) * parts +
                                  (size_t)joint->bodies[1 - side]] = 0;
    return STATUS_OK;
}

Status setup_joints(Setup *setup, const Scene *scene, Report *report) {
    SolverModel *model = &setup->model;
    if (scene->joint_count == 0)
        return STATUS_OK;
    model->joint_count = (uint32_t)scene->joint_count;
    TRY(NEW(setup->joints, model->joint_count, report));
    TRY(NEW(setup->joint_starts, model->joint_count, report));
    model->joints = setup->joints;
    model->joint_starts = setup->joint_starts;
    for (int j = 0; j < scene->joint_count; j++) {
        TRY(add_joint(setup, scene, j, report));
        if (setup->joints[j].motor != NO_SIGNAL)
            TRY(measure_motor(setup, scene, j, report));
        limit_step(setup, scene, j);
        for (int side = 0; side < 2; side++)
            warn_of_seam(setup, scene, &setup->joints[j].sides[side], scene->joints[j].line,
                         report);
        RigidBody *rigid = &setup->rigid_bodies[setup->joints[j].sides[0].body];
        if (is_pivot_on_ground(&scene->joints[j]) && rigid->hinge_clearance == 0) {
            *rigid = hinged_by(setup, &scene->joints[j], &setup->joints[j], 0);
            TRY(setup_hinge_clearance(setup, rigid, report));
        }
    }
    TRY(list_contacts(setup, scene, report));
    TRY(setup_mechanisms(setup, report));
    FOR_EACH (mechanism, setup->mechanisms, model->mechanism_count)
        find_swings(setup, scene, mechanism);
    return setup_joint_velocities(setup, scene, report);
}
