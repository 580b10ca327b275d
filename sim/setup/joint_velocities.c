// The first velocities of jointed bodies, and the refusal of joints that contradict each other.
#include "base/memory.h"
#include "kernels/data/joint_system.h"
#include "sim/setup/setup.h"

static const Block alone = {0, 1, NULL};

// A velocity that the scene does not give yields this much more readily than one that it does.
#define YIELDING 1e5
enum { MOTOR_SAMPLES = 64, REFINEMENTS = 3 };

typedef struct {
    Setup *setup;
    const Scene *scene;
    JointSystem system;
    Vec6 *velocities; // for each of its bodies
    Report *report;
} Start;

static Vec6 given_velocity(const Start *start, uint32_t member) {
    const RigidState *state = &start->setup->rigid_starts[start->system.bodies[member]];
    return (Vec6){state->velocity, state->angular_velocity};
}

static void make_rows(const Start *start) {
    const JointSystem *system = &start->system;
    const Setup *setup = start->setup;
    FOR_EACH (j, system->joints, system->mechanism->joints) {
        const Joint *joint = &setup->joints[*j];
        const JointPose pose = joint_pose_now(joint, setup->rigid_starts);
        for (uint32_t k = 0; k < joint->rows; k++) {
            JointRow *row = &system->rows[joint->first_row + k];
            *row = joint_row(joint, &pose, joint->coordinates[k], setup->rigid_bodies,
                             setup->rigid_starts);
            if (joint->is_driven && k + 1 == joint->rows && joint->motor == NO_SIGNAL)
                row->compliance = INFINITY;
            for (int side = 0; side < 2 && row->members[side] != GROUND; side++) {
                const Vec6 given = given_velocity(start, row->members[side]);
                Vec6 *response = &row->responses[side];
                response->linear =
                    vec3_scale(response->linear, vec3_length(given.linear) > 0 ? 1 / YIELDING : 1);
                response->angular = vec3_scale(response->angular,
                                               vec3_length(given.angular) > 0 ? 1 / YIELDING : 1);
            }
        }
    }
    joint_system_factor(system, 1, alone);
}

static double row_speed(const Start *start, const JointRow *row) {
    double speed = 0;
    for (int side = 0; side < 2 && row->members[side] != GROUND; side++)
        speed += vec6_dot(row->gradients[side], start->velocities[row->members[side]]);
    return speed;
}

// Changes the given velocities as little as it can, so that the rows have their speeds at this
// time. Gives a joint that they cannot suit, or NONE.
static int project_velocities(const Start *start, double time) {
    const JointSystem *system = &start->system;
    const Setup *setup = start->setup;
    const uint32_t rows = system->band.rows;
    double fastest = 0;
    for (uint32_t member = 0; member < system->mechanism->bodies; member++) {
        start->velocities[member] = given_velocity(start, member);
        for (int a = 0; a < 3; a++) { // A driven axis has its speed at that time.
            const Signal *move =
                &setup->signals[setup->rigid_bodies[system->bodies[member]].move[a]];
            const double instant = 1e-6 * start->scene->end_time;
            if (time > 0 && signal_is_given(move))
                start->velocities[member].linear =
                    vec3_with(start->velocities[member].linear, a,
                              (signal_at(move, time) - signal_at(move, time - instant)) / instant);
        }
        fastest = fmax(fastest, vec3_length(start->velocities[member].linear) +
                                    vec3_length(start->velocities[member].angular) *
                                        setup->rigid_properties[system->bodies[member]].reach);
    }
    FOR_EACH (j, system->joints, system->mechanism->joints) {
        const Joint *joint = &setup->joints[*j];
        const double speed = joint->motor_unit * signal_at(&setup->signals[joint->motor], time);
        const bool is_stopped = time == 0 && (speed > 0 ? joint->high : joint->low) == 0;
        system->rows[joint->first_row + joint->rows - 1].target = is_stopped ? 0 : speed;
        fastest = fmax(fastest, fabs(speed) * (joint->motion == AXIAL_TURN ? joint->reach : 1));
    }
    for (int round = 0; round < REFINEMENTS; round++) {
        for (uint32_t r = 0; r < rows; r++)
            system->changes[r] = system->rows[r].target - row_speed(start, &system->rows[r]);
        band_solve(&system->band, system->changes, alone);
        for (uint32_t r = 0; r < rows; r++)
            for (int side = 0; side < 2 && system->rows[r].members[side] != GROUND; side++) {
                Vec6 *velocity = &start->velocities[system->rows[r].members[side]];
                *velocity =
                    vec6_add_scaled(*velocity, system->changes[r], system->rows[r].responses[side]);
            }
    }
    FOR_EACH (j, system->joints, system->mechanism->joints) {
        const Joint *joint = &setup->joints[*j];
        for (uint32_t k = 0; k < joint->rows; k++) {
            const JointRow *row = &system->rows[joint->first_row + k];
            if (row->compliance == 0 &&
                fabs(row->target - row_speed(start, row)) * row->length > 1e-3 * fastest)
                return (int)*j;
        }
    }
    return NONE;
}

// A motor is the likeliest cause, so it is the one to name.
static Status refuse_contradiction(const Start *start, int j, double time) {
    const Scene *scene = start->scene;
    FOR_EACH (other, start->system.joints, start->system.mechanism->joints)
        if (start->setup->joints[j].motor == NO_SIGNAL &&
            start->setup->joints[*other].motor != NO_SIGNAL)
            j = (int)*other;
    return fail(
        start->report, STATUS_INPUT,
        start->setup->joints[j].motor != NO_SIGNAL
            ? "%s:%d: the motor of [joint %s] cannot have its speed at t = %.3g s: the other "
              "joints and motors, or a body's lock or driven axis, contradict it. Free one of them"
            : "%s:%d: [joint %s] contradicts a body's driven axis at t = %.3g s; drive the body by "
              "a joint's 'speed', or free it",
        scene->path, scene->joints[j].line, scene->joints[j].name, time);
}

// Adds the rows that a joint holds to a basis of six, by Gram and Schmidt. Gives its new size.
static int widen_basis(const Setup *setup, const Joint *joint, uint32_t body, double reach,
                       Vec6 *basis, int size) {
    const JointPose pose = joint_pose_now(joint, setup->rigid_starts);
    FOR_EACH (coordinate, joint->coordinates, joint->rows - joint->is_driven) {
        Vec6 row = joint_gradient(&pose, *coordinate, joint->sides[1].body == body);
        row.angular = vec3_scale(row.angular, *coordinate < FIRST_TURN ? 1 / reach : 1);
        FOR_EACH (earlier, basis, size)
            row = vec6_add_scaled(row, -vec6_dot(row, *earlier), *earlier);
        const double length = sqrt(vec6_dot(row, row));
        if (length > sqrt(DEPENDENT_SHARE) && size < JOINT_COORDINATES)
            basis[size++] = vec6_add_scaled((Vec6){0}, 1 / length, row);
    }
    return size;
}

// Such as two hinges whose axes are not one line.
static Status refuse_locked_pair(const Start *start, int j) {
    const Scene *scene = start->scene;
    const SceneJoint *own = &scene->joints[j];
    const Joint *joints = start->setup->joints;
    Vec6 basis[JOINT_COORDINATES];
    int size =
        widen_basis(start->setup, &joints[j], joints[j].sides[0].body, joints[j].reach, basis, 0);
    for (int k = 0; k < j; k++) {
        const SceneJoint *other = &scene->joints[k];
        const bool is_swapped = other->bodies[0] == own->bodies[1];
        if (other->bodies[is_swapped] != own->bodies[0] ||
            other->bodies[!is_swapped] != own->bodies[1] ||
            (own->type == JOINT_FIXED && other->type == JOINT_FIXED))
            continue;
        size = widen_basis(start->setup, &joints[k], joints[j].sides[0].body, joints[j].reach,
                           basis, size);
        if (size == 3 * (scene->dimensions - 1))
            return fail(start->report, STATUS_INPUT,
                        "%s:%d: [joint %s] contradicts [joint %s] of line %d: together they leave "
                        "[body %s] no motion. Two hinges must lie on one axis; to hold it still, "
                        "give one joint with type = fixed",
                        scene->path, own->line, own->name, other->name, other->line,
                        scene->bodies[own->bodies[0]].name);
    }
    return STATUS_OK;
}

static void warn_of_shared_loads(const Start *start) {
    const JointSystem *system = &start->system;
    bool is_redundant = false;
    for (uint32_t r = 0; r < system->band.rows; r++)
        is_redundant |= system->rows[r].compliance == 0 && system->band.inverse_pivots[r] == 0;
    FOR_EACH (probe, start->scene->probes, is_redundant ? start->scene->probe_count : 0)
        FOR_EACH (j, system->joints,
                  probe_type_is(probe->type, PROBE_OF_LOAD) ? system->mechanism->joints : 0)
            if (probe->joint == (int)*j)
                remark(start->report,
                       "%s:%d: [probe %s] is in a mechanism that is held twice in some direction. "
                       "Rigid bodies do not tell how its joints and locks share a load in that "
                       "direction, so Spume gives all of it to one of them",
                       start->scene->path, probe->line, probe->name);
}

static bool differs(Vec3 given, Vec3 found) {
    return vec3_length(given) > 0 &&
           vec3_length(vec3_sub(found, given)) > 0.01 * vec3_length(given);
}

static void keep_velocities(const Start *start) {
    const JointSystem *system = &start->system;
    Setup *setup = start->setup;
    for (uint32_t member = 0; member < system->mechanism->bodies; member++) {
        const RigidBody *rigid = &setup->rigid_bodies[system->bodies[member]];
        RigidState *state = &setup->rigid_starts[system->bodies[member]];
        const SceneBody *body = &start->scene->bodies[rigid->part];
        const Vec6 found = start->velocities[member];
        if (differs(body->velocity, found.linear) || differs(body->angular_velocity, found.angular))
            remark(start->report,
                   "%s:%d: [body %s] is given a velocity that its joints do not allow; it starts "
                   "with the nearest that they do",
                   start->scene->path, body->line, body->name);
        state->velocity = found.linear;
        state->angular_velocity = found.angular;
        state->spin = mat3_apply(&rigid->turning, mat3_apply(&rigid->inertia, found.angular));
        setup_rigid_velocities(setup, system->bodies[member]);
    }
    FOR_EACH (j, system->joints, system->mechanism->joints) {
        const Joint *joint = &setup->joints[*j];
        const JointPose pose = joint_pose_now(joint, setup->rigid_starts);
        const JointRow row =
            joint_row(joint, &pose, joint->motion, setup->rigid_bodies, setup->rigid_starts);
        setup->joint_starts[*j].rate = row_speed(start, &row);
    }
}

static Status start_mechanism(const Start *start) {
    FOR_EACH (j, start->system.joints, start->system.mechanism->joints)
        TRY(refuse_locked_pair(start, (int)*j));
    make_rows(start);
    for (int k = MOTOR_SAMPLES; k >= 0; k--) {
        const double time = start->scene->end_time * k * k / (MOTOR_SAMPLES * MOTOR_SAMPLES + 0.5);
        const int contradicted = project_velocities(start, time);
        if (contradicted != NONE)
            return refuse_contradiction(start, contradicted, time);
    }
    warn_of_shared_loads(start);
    keep_velocities(start);
    return STATUS_OK;
}

Status setup_joint_velocities(Setup *setup, const Scene *scene, Report *report) {
    FOR_EACH (mechanism, setup->mechanisms, setup->model.mechanism_count) {
        Start start = {setup, scene, .report = report};
        void *memory = allocate(joint_system_bytes(mechanism), 1, report);
        Status status = memory ? NEW(start.velocities, mechanism->bodies, report) : STATUS_RESOURCE;
        if (status == STATUS_OK) {
            start.system =
                joint_system_in(memory, mechanism, setup->joints, setup->mechanism_members);
            status = start_mechanism(&start);
        }
        free(start.velocities);
        free(memory);
        TRY(status);
    }
    return STATUS_OK;
}
