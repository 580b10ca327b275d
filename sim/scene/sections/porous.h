// A [porous]: a region of fixed rubble.
#ifndef SPUME_SIM_SCENE_SECTIONS_POROUS_H
#define SPUME_SIM_SCENE_SECTIONS_POROUS_H

#include "sim/scene/sections/common.h"

// As a [porous] or a soil gives them. Either of the last two may be 0.
typedef struct {
    double porosity, grain_size, hydraulic_conductivity;
} ScenePores;

typedef struct {
    char name[NAME_SIZE];
    int line;
    Shape shape;
    ScenePores pores;
} ScenePorous;

#endif
