// The lattice of a body that has its own: a solid or a rigid one.
#ifndef SPUME_SIM_GEOMETRY_BODY_LATTICE_H
#define SPUME_SIM_GEOMETRY_BODY_LATTICE_H

#include "sim/geometry/solid.h"

// The lattice turns with the body, and is centred on it. But a mirror that the body reaches lies
// between two layers, and where that is askew to the body, the lattice has the scene's axes.
typedef struct {
    Pose frame; // from the lattice's coordinates, in which the rest is given, to the scene's
    Solid solid;
    Mirrors mirrors; // those that it reaches
    Box cells;
} BodyLattice;

// `reached` is the body's mask of mirrors.
BodyLattice body_lattice(const Solid *placed, const Scene *scene, unsigned reached);

#endif
