// A plane as a scene gives it, for an inlet, an outlet or a probe.
#ifndef SPUME_SIM_SCENE_SECTIONS_PLANE_H
#define SPUME_SIM_SCENE_SECTIONS_PLANE_H

#include "base/plane.h"
#include "sim/scene/sections/common.h"

// As typed.
typedef struct {
    Vec3 min, max, center, normal;
    double radius, width, height;
} PlaneKeys;

typedef struct {
    Plane plane; // without a `normal`, it looks along its axis
    bool has_normal;
} ScenePlane;

#endif
