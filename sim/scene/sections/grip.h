// A [grip]: a region of a solid that is held or driven.
#ifndef SPUME_SIM_SCENE_SECTIONS_GRIP_H
#define SPUME_SIM_SCENE_SECTIONS_GRIP_H

#include "sim/scene/sections/common.h"

typedef struct {
    char name[NAME_SIZE];
    int line;
    int body;
    Shape shape;
    Signal move[3];
    unsigned free_axes; // a bit for each
} SceneGrip;

#endif
