// Marching cubes (Lorensen and Cline 1987), for one phase in one block. In 2-D it fills the area.
#ifndef SPUME_SIM_SURFACE_MARCHING_CUBES_H
#define SPUME_SIM_SURFACE_MARCHING_CUBES_H

#include "sim/surface/patch.h"

// A node is inside where both are positive. Kept apart, they leave a sharp edge where they meet.
typedef struct {
    float free_surface, contact;
} Levels;

typedef struct {
    Levels levels[BLOCK_NODES][BLOCK_NODES][BLOCK_NODES];                  // by z, y and x
    uint32_t vertices[BLOCK_NODES][BLOCK_NODES][BLOCK_NODES][ON_NODE + 1]; // for its own use
} LevelGrid;

Status march(SurfacePatch *patch, LevelGrid *grid, const GridBlocks *blocks, const GridBlock *block,
             int32_t phase, Report *report);

#endif
