// Checks the keys of a shape against each other, and places it.
#ifndef SPUME_SIM_SCENE_SHAPE_H
#define SPUME_SIM_SCENE_SHAPE_H

#include "sim/scene/keys.h"

// Completes draft->shape, whose points stay owned by draft->outline.
Status shape_complete(const Reading *reading, const Section *section, Draft *draft);

// The middle of its bounding box, before placement.
Vec3 shape_center(const Shape *shape);

#endif
