// A rigid body's constants and its state. All is in double.
#ifndef SPUME_KERNELS_DATA_RIGID_BODY_H
#define SPUME_KERNELS_DATA_RIGID_BODY_H

#include "base/motion.h"

// A body's contacts have the frequency CONTACT_FREQUENCY U / spacing, so an impact at the speed U
// overlaps by about a fifth of a spacing. Spume's own.
#define CONTACT_FREQUENCY 5.0

enum { RIGID_CHUNK = 1024 }; // particles whose loads are summed together

// Over a solid's modulus times the spacing^(dimensions - 2): see physics/solid/rigid_bond.h.
#define BOND_STIFFNESS 1.2

#define GROUND UINT32_MAX // in place of a rigid body

// A point of a rigid body, or of the ground.
typedef struct {
    uint32_t body;
    Vec3 arm;
} Attachment;

// A force and a torque, or a velocity and an angular velocity.
typedef struct {
    Vec3 linear, angular;
} Vec6;

HOST_DEVICE double vec6_dot(Vec6 a, Vec6 b) {
    return vec3_dot(a.linear, b.linear) + vec3_dot(a.angular, b.angular);
}

HOST_DEVICE Vec6 vec6_add_scaled(Vec6 a, double factor, Vec6 b) {
    const Vec6 sum = {vec3_add_scaled(a.linear, factor, b.linear),
                      vec3_add_scaled(a.angular, factor, b.angular)};
    return sum;
}

// A load about a point, taken about one from which that point has this arm.
HOST_DEVICE Vec6 vec6_shifted(Vec6 load, Vec3 arm) {
    load.angular = vec3_add(load.angular, vec3_cross(arm, load.linear));
    return load;
}

// It turns about its pivot: the hinge, or else its centre of mass. Arms count from there, and are
// as the body is placed at the start.
typedef struct {
    double mass;
    Mat3 inertia;               // about the pivot
    Vec3 center;                // the arm of the centre of mass
    Vec3 sliding;               // 1 along each axis that the pivot may move on, and otherwise 0
    Mat3 turning;               // projects onto the axes that it may turn about
    Mat3 placement;             // the turn from how it is drawn to how it starts
    double hinge_clearance;     // m from a hinge, within which particles pass through walls
    Vec3 hinge_arm, hinge_axis; // a ball joint's axis is zero
    Vec3 spring_arm, spring_to;
    double spring_stiffness, spring_length;
    double share;                          // of the body as it is drawn, that mirrors leave
    uint32_t force[3], torque[3], move[3]; // signals
    double usual_frequency;                // rad/s of its contacts: see CONTACT_FREQUENCY
    uint32_t part, first_id, particles;
    uint32_t bonded;                  // particles of solids, whose slots follow its own
    uint32_t first_slot, first_chunk; // among those of all rigid bodies
} RigidBody;

// X(type, name). Each is saved under its name.
#define RIGID_STATE(X)                                                                             \
    /* At the end of the coming step. */                                                           \
    X(Vec3, pivot)                                                                                 \
    X(Mat3, rotation)                                                                              \
    X(Mat3, inverse_inertia)   /* the angular velocity for each unit of `spin` */                  \
    X(double, frequency)       /* rad/s that its contacts are given */                             \
    X(double, fastest_ringing) /* rad/s that the step must resolve; infinite once it is crushed */ \
    /* In the middle of that step. */                                                              \
    X(Vec3, velocity) /* of the pivot */                                                           \
    X(Vec3, spin)     /* the angular momentum about the pivot */                                   \
    /* At the clock's time. */                                                                     \
    X(Mat3, attitude) /* the rotation */                                                           \
    X(Vec3, center)                                                                                \
    X(Vec3, center_velocity)                                                                       \
    X(Vec3, angular_velocity)                                                                      \
    X(Vec3, angular_momentum) /* about the centre */                                               \
    X(Vec3, angles)           /* roll, pitch and yaw in radians, counted on past a whole turn */

typedef struct {
#define X(type, name) type name;
    RIGID_STATE(X)
#undef X
} RigidState;

// Sums over a body's particles, or over a chunk of them.
enum {
    LOAD_FORCE,
    LOAD_TORQUE = LOAD_FORCE + 3,
    LOAD_CONTACT_FORCE = LOAD_TORQUE + 3,
    LOAD_PRESSING = LOAD_CONTACT_FORCE + 3, // the sizes of those forces
    LOAD_INVERSE_MASS,                      // that its contacts feel
    LOAD_STIFFNESS,                         // the same, each times its stiffness over the usual one
    LOAD_TOO_DEEP,                          // the number of its contacts that are
    LOAD_SUMS
};

typedef struct {
    double of[LOAD_SUMS];
} RigidLoad;

HOST_DEVICE uint32_t rigid_chunks(const RigidBody *body) {
    return (body->particles + body->bonded + RIGID_CHUNK - 1) / RIGID_CHUNK;
}

// From a hinge's axis.
HOST_DEVICE double rigid_lever(const RigidBody *body, Vec3 arm) {
    const Vec3 offset = vec3_sub(arm, body->hinge_arm);
    return vec3_length(
        vec3_add_scaled(offset, -vec3_dot(offset, body->hinge_axis), body->hinge_axis));
}

// It takes an arm to its place.
HOST_DEVICE Pose rigid_pose(const RigidState *states, uint32_t body) {
    Pose pose = {mat3_identity(), {0, 0, 0}};
    if (body != GROUND)
        pose.rotation = states[body].rotation, pose.offset = states[body].pivot;
    return pose;
}

HOST_DEVICE Mat3 turned_by(Mat3 rotation, Vec3 angular_velocity, double time) {
    const double rate = vec3_length(angular_velocity);
    if (!(rate > 0))
        return rotation;
    return mat3_product(mat3_rotation(vec3_scale(angular_velocity, 1 / rate), rate * time),
                        rotation);
}

HOST_DEVICE double nearest_turn(double angle, double former) {
    return angle + 2 * PI * rint((former - angle) / (2 * PI));
}

HOST_DEVICE Mat3 rigid_inertia(const RigidBody *body, Mat3 rotation) {
    return mat3_product(mat3_product(rotation, body->inertia), mat3_transpose(rotation));
}

// The inverse of the inertia among the free axes, and zero about the others.
HOST_DEVICE Mat3 rigid_inverse_inertia(const RigidBody *body, Mat3 rotation) {
    const Mat3 turning = body->turning, inertia = rigid_inertia(body, rotation);
    const Mat3 locked = mat3_add_scaled(mat3_identity(), -1, turning);
    const Mat3 among = mat3_product(mat3_product(turning, inertia), turning);
    return mat3_product(mat3_inverse(mat3_add_scaled(among, mat3_trace(inertia), locked)), turning);
}

HOST_DEVICE Vec3 rigid_spring_force(const RigidBody *body, Vec3 end) {
    const Vec3 span = vec3_sub(body->spring_to, end);
    const double length = vec3_length(span);
    return vec3_scale(span,
                      length > 0 ? body->spring_stiffness * (1 - body->spring_length / length) : 0);
}

#endif
