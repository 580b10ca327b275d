// A joint between two rigid bodies, and the mechanisms that joints make. docs/joints.md has the
// equations.
//
// A joint has six coordinates, which are 0 at the start: three shifts and three turns of its first
// side, along the axes of a frame on its second. Each that it holds or drives is a row.
#ifndef SPUME_KERNELS_DATA_JOINT_H
#define SPUME_KERNELS_DATA_JOINT_H

#include "kernels/data/rigid_body.h"

enum { FIRST_TURN = 3, AXIAL_SHIFT = 2, AXIAL_TURN = 5, JOINT_COORDINATES = 6 };

typedef struct {
    Attachment sides[2];
    uint32_t members[2]; // their places among the mechanism's bodies
    Mat3 frame;          // its rows are the axes at the start; the last is the joint's own
    uint32_t first_row, rows;
    uint32_t coordinates[JOINT_COORDINATES]; // of each row
    uint32_t motion;                         // the coordinate that is its position
    bool is_driven;                          // the last row is that one
    double stiffness, damping, low, high;    // in radians for a hinge
    uint32_t motor;                          // a signal,
    double motor_unit;                       // and what turns that into rad/s or m/s
    double reach;                            // m that a turn of one radian moves it by, roughly
} Joint;

typedef struct {
    // At the clock's time.
    double position, speed;
    double power; // that its motor gives, or else that its damper takes
    Vec3 point;
    Vec6 load;        // of the first side on the joint; the torque is about the point
    double rate;      // of the position, in the middle of the coming step
    double is_broken; // 1 once its rows could not be met
} JointState;

// Bodies that joints join, other than by way of the ground. Their rows are solved together.
typedef struct {
    uint32_t first_joint, joints, first_body, bodies; // among the members
    uint32_t rows, band_width;
    size_t first_byte; // of its workspace, which takes its system from one stage to the next
} Mechanism;

typedef struct {
    const Joint *of;
    const Mechanism *mechanisms;
    const uint32_t *members; // places among the joints, and among the rigid bodies
    // For each part whose `contact_row` is not 0: 1 for each part that it can touch, or else 0.
    const double *contacts;
    JointState *states;
    Vec6 *impulses; // of the loads, about the model's origin; only probes read and clear them
    char *workspace;
} JointArrays;

// The joint's frame and its point, as its two sides now hold them.
typedef struct {
    Mat3 axes[2];
    Vec3 arms[2]; // from the pivots to the first side's point
    Vec3 gap;     // from the second side's point to that
} JointPose;

HOST_DEVICE JointPose joint_pose(const Joint *joint, const Pose *first, const Pose *second) {
    JointPose pose;
    pose.axes[0] = mat3_product(joint->frame, mat3_transpose(first->rotation));
    pose.axes[1] = mat3_product(joint->frame, mat3_transpose(second->rotation));
    pose.arms[0] = mat3_apply(&first->rotation, joint->sides[0].arm);
    pose.arms[1] = vec3_add(vec3_sub(first->offset, second->offset), pose.arms[0]);
    pose.gap = vec3_sub(pose.arms[1], mat3_apply(&second->rotation, joint->sides[1].arm));
    return pose;
}

HOST_DEVICE Vec3 joint_axis(const JointPose *pose, uint32_t coordinate) {
    const Vec3 *axes = pose->axes[1].row;
    return coordinate % 3 == 0 ? axes[0] : coordinate % 3 == 1 ? axes[1] : axes[2];
}

// The turn about its axis is counted on from `former`. The other two must be small.
HOST_DEVICE double joint_coordinate(const JointPose *pose, uint32_t coordinate, double former) {
    const Vec3 *own = pose->axes[0].row, *base = pose->axes[1].row;
    if (coordinate < FIRST_TURN)
        return vec3_dot(joint_axis(pose, coordinate), pose->gap);
    if (coordinate == AXIAL_TURN)
        return nearest_turn(atan2(vec3_dot(base[1], own[0]), vec3_dot(base[0], own[0])), former);
    return coordinate == FIRST_TURN ? -vec3_dot(base[1], own[2]) : vec3_dot(base[0], own[2]);
}

// Of a coordinate, by the shift and the turn of one side.
HOST_DEVICE Vec6 joint_gradient(const JointPose *pose, uint32_t coordinate, int side) {
    const Vec3 axis = vec3_scale(joint_axis(pose, coordinate), side ? -1 : 1);
    const Vec6 turn = {{0, 0, 0}, axis}, shift = {axis, vec3_cross(pose->arms[side], axis)};
    return coordinate < FIRST_TURN ? shift : turn;
}

#endif
