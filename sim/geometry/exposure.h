// Finds the surface of a wall that material can touch from a site's side.
#ifndef SPUME_SIM_GEOMETRY_EXPOSURE_H
#define SPUME_SIM_GEOMETRY_EXPOSURE_H

#include "sim/geometry/sampling.h"
#include "sim/geometry/wall.h"

// Sets the normal and the depth from the position. False if the site is too deep in a solid wall
// for any material to feel it.
bool exposure_find(const WallUnion *walls, WallSite *site);

#endif
