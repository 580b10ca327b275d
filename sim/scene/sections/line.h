// A [line]: a rope or a chain between two points.
#ifndef SPUME_SIM_SCENE_SECTIONS_LINE_H
#define SPUME_SIM_SCENE_SECTIONS_LINE_H

#include "sim/scene/sections/common.h"

typedef struct {
    char name[NAME_SIZE];
    int line;
    Vec3 ends[2];
    int bodies[2]; // or NONE
    double length, stiffness, mass_per_length, diameter;
    double drag, added_mass, segments;
    double seabed, water_level, water_density; // or AUTOMATIC
} SceneLine;

#endif
