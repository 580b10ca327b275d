// A solid's surface with that of its `where`, which is found by asking the formula.
#ifndef SPUME_SIM_GEOMETRY_CUT_SURFACE_H
#define SPUME_SIM_GEOMETRY_CUT_SURFACE_H

#include "sim/geometry/solid.h"
#include "sim/geometry/where.h"

// As solid_nearest, in the frame of the `where`'s boxes. A cut that is further off than `reach`
// metres counts as that far, or not at all.
Surface cut_solid_nearest(const Solid *solid, const Where *where, Vec3 point, double reach);

#endif
