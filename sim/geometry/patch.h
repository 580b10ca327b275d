// The part of a body's surface that lies in a region, as seen from the body's particles.
#ifndef SPUME_SIM_GEOMETRY_PATCH_H
#define SPUME_SIM_GEOMETRY_PATCH_H

#include "sim/geometry/solid.h"

typedef struct {
    const Scene *scene;
    const Solid *bodies;   // all of the scene's
    const bool *is_welded; // to this body, for each of them
    int body;
    Solid region;
    Mat3 axes;    // of the body's lattice, as rows
    double reach; // m under the surface, within which nearly all of the area lies
    double depth; // and all of it
} Patch;

// What a load on the patch takes of a particle's outward area.
typedef struct {
    Vec3 area;   // for a pressure
    double size; // for a traction
    Vec3 normal; // of the surface
} PatchShare;

// All is as placed. Gives zeroes for a particle that has no share.
PatchShare patch_share(const Patch *patch, Vec3 at, Vec3 area);

#endif
