// Finds the surface of a wall that material can touch from a site's side.
#ifndef SPUME_SIM_GEOMETRY_EXPOSURE_H
#define SPUME_SIM_GEOMETRY_EXPOSURE_H

#include "sim/geometry/sampling.h"
#include "sim/geometry/wall.h"

// Sets the normal and the depth from the position. False if the site is too deep in a solid wall
// for any material to feel it.
bool exposure_find(const WallUnion *walls, WallSite *site);
// `nearest`, or if something lies against that, the nearest surface that is exposed. The distance
// is minus infinity if none is found.
Surface nearest_exposed(const WallUnion *walls, Vec3 point, Surface nearest);

#endif
