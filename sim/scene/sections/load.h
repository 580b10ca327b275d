// A [load]: a pressure or a traction on a part of a solid's surface.
#ifndef SPUME_SIM_SCENE_SECTIONS_LOAD_H
#define SPUME_SIM_SCENE_SECTIONS_LOAD_H

#include "sim/scene/sections/common.h"

typedef struct {
    char name[NAME_SIZE];
    int line;
    int body;
    Shape shape;
    Signal pressure, traction[3];
} SceneLoad;

#endif
