// A [body]: a shape filled with a material.
#ifndef SPUME_SIM_SCENE_SECTIONS_BODY_H
#define SPUME_SIM_SCENE_SECTIONS_BODY_H

#include "sim/scene/sections/opening.h"

enum { LOCK_X = 1, LOCK_Y = 2, LOCK_Z = 4, LOCK_RX = 8, LOCK_RY = 16, LOCK_RZ = 32 };

typedef struct {
    double mass;              // 0 for that of its shape
    Vec3 inertia;             // likewise; about the axes that it is drawn on
    Vec3 center, spring_from; // as drawn
    bool has_center, has_spring_from, hinged;
    unsigned locks;
    Vec3 hinge_at, hinge_axis, spring_to;
    double spring_stiffness, spring_length;
    double restitution; // or AUTOMATIC
    Signal force[3], torque[3], move[3];
} SceneRigid;

typedef struct {
    char name[NAME_SIZE];
    int line;
    int material;
    Shape shape;
    // A particle starts at velocity + velocity_formula + angular_velocity x (site - centre of
    // mass).
    Vec3 velocity;
    Formula velocity_formula[3];
    Vec3 angular_velocity; // rad/s
    Formula pressure, temperature;
    double contact_angle; // degrees
    double friction;      // or AUTOMATIC
    bool pack;
    bool is_left_out; // of the frames
    int bond;         // the body that it is welded to, or NONE
    unsigned mirrors; // those that it reaches, and so goes on beyond
    bool clamped;
    Box clamp;
    SceneRigid rigid;
    const SceneOpening *opening; // if it is that of an inlet or an outlet, and so starts empty
} SceneBody;

#endif
