// The values at a surface's vertices, from the particles of its own phase.
#ifndef SPUME_SIM_SURFACE_INTERPOLATION_H
#define SPUME_SIM_SURFACE_INTERPOLATION_H

#include "sim/surface/patch.h"

// Of one block's patch. Each vertex also gets the body of the nearest particle.
Status interpolate_values(SurfacePatch *patch, const GridBlocks *blocks, const GridBlock *block,
                          Report *report);

#endif
