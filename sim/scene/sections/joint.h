// A [joint] between two rigid bodies, or between one and the ground.
#ifndef SPUME_SIM_SCENE_SECTIONS_JOINT_H
#define SPUME_SIM_SCENE_SECTIONS_JOINT_H

#include "sim/scene/sections/common.h"

typedef enum { JOINT_HINGE, JOINT_SLIDER, JOINT_BALL, JOINT_FIXED } JointType;

// A hinge's limits and speed are in degrees, and its stiffness and damping are for a radian.
typedef struct {
    char name[NAME_SIZE];
    int line;
    JointType type;
    int bodies[2]; // the second may be NONE
    Vec3 at, axis;
    bool has_point, collides;
    double stiffness, damping, limits[2];
    Signal speed;
} SceneJoint;

#endif
