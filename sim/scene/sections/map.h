// A [map] of the greatest depth, the greatest speed and the arrival time.
#ifndef SPUME_SIM_SCENE_SECTIONS_MAP_H
#define SPUME_SIM_SCENE_SECTIONS_MAP_H

#include "sim/scene/sections/common.h"

// Its cells begin at `min`, and cover all up to `max`. In 2-D it has one row.
typedef struct {
    char name[NAME_SIZE];
    int line;
    Vec3 min, max;
    double spacing, wet_depth;
    size_t columns, rows;
} SceneMap;

#endif
