// The water that a body displaces as it is lowered into it, with any air that it keeps dry.
#ifndef SPUME_SIM_CHECK_DISPLACEMENT_H
#define SPUME_SIM_CHECK_DISPLACEMENT_H

#include "sim/scene/scene.h"

// The body's shadow along one axis, under water. In 2-D it is a metre deep.
typedef struct {
    double area, rim;    // the second leaves out the waterline
    Vec3 center, spread; // the mean of each coordinate's square, about that
    double product;      // likewise of x times y
} Shadow;

// What the body must displace with its waterline at `level`. Lines that are taut ask for `area`
// more with each metre that it rises.
typedef struct {
    double volume, level, area;
} Flotation;

// Here z is up, in 2-D too, and y is then 0. The axes are turned by the heading.
typedef struct {
    double volume;      // 0 if it cannot displace so much
    double keel, level; // The second may lie above the body.
    Vec3 center;
    Shadow waterplane, shadows[3];
} Displacement;

Status displacement_find(Displacement *found, const Scene *scene, const Shape *shape,
                         Flotation wanted, double heading, Report *report);

#endif
