// The closed surfaces of a frame's fluids, solids and soil. docs/surfaces.md has the method.
#ifndef SPUME_SIM_SURFACE_RECONSTRUCTION_H
#define SPUME_SIM_SURFACE_RECONSTRUCTION_H

#include "sim/surface/patch.h"

typedef struct {
    SurfacePatch patch;
    Vec3 *normals;       // outward; in 2-D only on the outline
    double volume_error; // of the phase that is furthest from its particles' volume, over that
} Reconstruction;

// Whatever this returns, reconstruction_free releases the result.
Status reconstruct(Reconstruction *surface, const SurfaceSources *sources, Report *report);
void reconstruction_free(Reconstruction *surface);

#endif
