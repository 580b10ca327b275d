// The linear system of a mechanism's rows: how far each coordinate moves for a force along each.
// The set-up and the step both solve it.
#ifndef SPUME_KERNELS_DATA_JOINT_SYSTEM_H
#define SPUME_KERNELS_DATA_JOINT_SYSTEM_H

#include "base/band.h"
#include "kernels/data/joint.h"

// Its equation is: coordinate + compliance * force = target.
typedef struct {
    uint32_t members[2]; // or GROUND
    uint32_t joint_rows; // of its joint, which stand together
    uint32_t coordinate;
    double length; // m for each unit of that
    Vec6 gradients[2];
    Vec6 responses[2]; // the two sides' accelerations for a unit force
    double mobility;   // the coordinate's, if nothing held the bodies
    double target;
    double compliance; // infinite for a row that is switched off
    double force;
    double expected; // the coordinate after the next step, under the expected loads
} JointRow;

// What the step knows of a joint.
typedef struct {
    double position, next_position;
    double expected;   // as a row's
    Vec6 gradients[2]; // of the position
    Vec3 arm;          // of its point, on the first side
    double stop;       // the limit that it rests on: -1, 1, or 0 for none
} JointTrial;

// And of a body.
typedef struct {
    Vec6 expected; // its whole load in the last step, which is the first guess
    Pose pose;     // after the next step
    Vec6 shift;    // in that step, by the rest of its load
    double turn;   // radians by which it turns meanwhile, at most
} BodyTrial;

typedef struct {
    const Mechanism *mechanism;
    const Joint *all_joints;
    const uint32_t *joints, *bodies;
    JointRow *rows;
    Band band;
    double *misses, *changes; // for each row
    BodyTrial *moves;         // for each body
    JointTrial *trials;       // for each joint
} JointSystem;

HOST_DEVICE size_t joint_system_bytes(const Mechanism *mechanism) {
    return mechanism->rows * (sizeof(JointRow) + (mechanism->band_width + 4) * sizeof(double)) +
           mechanism->bodies * sizeof(BodyTrial) + mechanism->joints * sizeof(JointTrial);
}

HOST_DEVICE_INLINE JointSystem joint_system_in(void *memory, const Mechanism *mechanism,
                                               const Joint *joints, const uint32_t *members) {
    const size_t rows = mechanism->rows;
    double *numbers = (double *)((JointRow *)memory + rows);
    BodyTrial *moves = (BodyTrial *)(numbers + (mechanism->band_width + 4) * rows);
    const JointSystem system = {
        mechanism,
        joints,
        members + mechanism->first_joint,
        members + mechanism->first_body,
        (JointRow *)memory,
        {mechanism->rows, mechanism->band_width, numbers + 4 * rows, numbers, numbers + rows},
        numbers + 2 * rows,
        numbers + 3 * rows,
        moves,
        (JointTrial *)(moves + mechanism->bodies)};
    return system;
}

HOST_DEVICE JointPose joint_pose_now(const Joint *joint, const RigidState *states) {
    const Pose first = rigid_pose(states, joint->sides[0].body);
    const Pose second = rigid_pose(states, joint->sides[1].body);
    return joint_pose(joint, &first, &second);
}

HOST_DEVICE double coordinate_length(const Joint *joint, uint32_t coordinate) {
    return coordinate < FIRST_TURN ? 1 : joint->reach;
}

// It holds its coordinate at 0.
HOST_DEVICE JointRow joint_row(const Joint *joint, const JointPose *pose, uint32_t coordinate,
                               const RigidBody *bodies, const RigidState *states) {
    JointRow row = ZEROED;
    row.joint_rows = joint->rows, row.coordinate = coordinate;
    row.length = coordinate_length(joint, coordinate);
    UNROLL
    for (int side = 0; side < 2; side++) {
        const uint32_t b = joint->sides[side].body;
        const Vec6 gradient = row.gradients[side] = joint_gradient(pose, coordinate, side);
        row.members[side] = joint->members[side];
        if (b == GROUND)
            continue;
        const double per_mass = 1 / bodies[b].mass;
        row.responses[side].linear =
            vec3_scale(vec3_times(gradient.linear, bodies[b].sliding), per_mass);
        row.responses[side].angular = mat3_apply(&states[b].inverse_inertia, gradient.angular);
        row.mobility +=
            per_mass * vec3_dot(gradient.linear, gradient.linear) +
            vec3_dot(gradient.angular, gradient.angular) / mat3_trace(bodies[b].inertia);
    }
    return row;
}

HOST_DEVICE double row_coupling(const JointRow *first, const JointRow *second) {
    double sum = 0;
    UNROLL
    for (int k = 0; k < 4; k++)
        if (first->members[k / 2] == second->members[k % 2])
            sum += vec6_dot(first->gradients[k / 2], second->responses[k % 2]);
    return isinf(first->compliance) || isinf(second->compliance) ? 0 : sum;
}

// A row follows from the earlier ones, as in a closed loop, if they leave it this share of its
// mobility. So bodies that differ a hundred million times in mass can still be joined.
#define DEPENDENT_SHARE 1e-10

// `gain` is how far a unit acceleration moves a coordinate.
HOST_DEVICE_INLINE void joint_system_factor(const JointSystem *system, double gain, Block block) {
    const Band *band = &system->band;
    FOR_LANES (entry, block, band->rows * band->width) {
        const uint32_t k = entry / band->width, below = entry % band->width;
        const JointRow *row = &system->rows[k];
        if (k + below >= band->rows)
            continue;
        band->entries[entry] = gain * row_coupling(row, row + below);
        if (below > 0)
            continue;
        band->entries[entry] += isinf(row->compliance) ? 0 : row->compliance;
        band->least_pivots[k] = DEPENDENT_SHARE * gain * row->mobility;
    }
    block_wait();
    band_factor(band, block);
}

// Of all the rows, on one body; the torque is about its pivot.
HOST_DEVICE Vec6 joint_system_load(const JointSystem *system, uint32_t member) {
    Vec6 sum = ZEROED;
    for (const JointRow *first = system->rows; first < system->rows + system->band.rows;
         first += first->joint_rows) {
        const int side = first->members[1] == member;
        FOR_EACH (row, first, side || first->members[0] == member ? first->joint_rows : 0)
            sum = vec6_add_scaled(sum, row->force, row->gradients[side]);
    }
    return sum;
}

#endif
