// The edges of a scene's [porous] regions, for pictures.
#ifndef SPUME_SIM_GEOMETRY_RUBBLE_OUTLINE_H
#define SPUME_SIM_GEOMETRY_RUBBLE_OUTLINE_H

#include "sim/scene/scene.h"

typedef struct {
    Vec3 ends[2];
    Vec3 normal; // of a triangle beside it
    uint32_t region;
} RubbleEdge;

typedef struct {
    RubbleEdge *of;
    size_t count, capacity;
} RubbleOutline;

// Starts from a zeroed one. Whatever this returns, the caller frees outline->of.
Status rubble_outline(RubbleOutline *outline, const Scene *scene, Report *report);

#endif
