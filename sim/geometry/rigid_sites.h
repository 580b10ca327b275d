// A rigid body's sites as a wall's would be, and the moments of its shape.
#ifndef SPUME_SIM_GEOMETRY_RIGID_SITES_H
#define SPUME_SIM_GEOMETRY_RIGID_SITES_H

#include "sim/geometry/body_lattice.h"
#include "sim/geometry/sampling.h"
#include "sim/geometry/solid.h"

// Each site takes over the parts of the shape in the cells beside it that have no site, and moves
// to the centroid of what it has.
Status rigid_sites_complete(BodySites *sites, const Solid *placed, const Scene *scene,
                            const BodyLattice *lattice, Ranks *ranks, Report *report);

#endif
