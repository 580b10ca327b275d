// Moves a body's outer particles off the lattice, so that they follow its surface.
#ifndef SPUME_SIM_GEOMETRY_PACKING_H
#define SPUME_SIM_GEOMETRY_PACKING_H

#include "sim/geometry/scan.h"

#define MOVING_DEPTH 4 // spacings under the surface, below which the lattice stays

// `sites` are all the points of `lattice` inside the solid, where its `where` holds. They keep
// their number and their order.
Status packing_relax(const Solid *solid, const Scan *lattice, Ranks *ranks, Vec3 *sites,
                     size_t count, Report *report);

#endif
