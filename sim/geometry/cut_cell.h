// The part of one lattice cell that belongs to a wall.
#ifndef SPUME_SIM_GEOMETRY_CUT_CELL_H
#define SPUME_SIM_GEOMETRY_CUT_CELL_H

#include "sim/geometry/sampling.h"
#include "sim/geometry/wall.h"

// Sets the position and the fraction of what lies in the wall, within the period, and in no later
// wall of the union. False if that is nothing, or only a sliver.
bool cut_cell(const WallUnion *walls, Vec3 center, WallSite *site);

// From a cell's centre to its corners.
static inline double cell_radius(const Scene *scene) {
    return scene->spacing * sqrt(scene->dimensions) / 2;
}

#endif
