// The colour field (Morris 2000): the share of a kernel that some particles fill. It is found on a
// grid, a block at a time, and only where there is matter. Lengths are in spacings.
#ifndef SPUME_SIM_SURFACE_COLOUR_FIELD_H
#define SPUME_SIM_SURFACE_COLOUR_FIELD_H

#include "sim/surface/sources.h"

#define GRID_CELL 0.75

enum {
    BLOCK_CELLS = 24,
    BLOCK_NODES = BLOCK_CELLS + 1,
    KERNEL_NODES = 8, // that a particle reaches along an axis
    ROW_FLOATS = BLOCK_NODES + 2 * KERNEL_NODES
};

typedef struct {
    int32_t corner[3];   // its first node, from the grid's origin
    size_t first, count; // among the members
} GridBlock;

typedef struct {
    const SurfaceSources *sources;
    Vec3 origin; // in cells
    GridBlock *of;
    size_t count, capacity;
    uint32_t *members; // the sources that reach each block, in their order
} GridBlocks;

// Whatever this returns, grid_blocks_free releases them.
Status grid_blocks_find(GridBlocks *blocks, const SurfaceSources *sources, Report *report);
void grid_blocks_free(GridBlocks *blocks);

// In cells, from the block's first node.
static inline Vec3 place_in_block(const GridBlocks *blocks, const GridBlock *block, Vec3 position) {
    const Vec3 place = vec3_sub(vec3_scale(position, 1 / GRID_CELL), blocks->origin);
    return vec3_sub(place, vec3(block->corner[0], block->corner[1], block->corner[2]));
}

// A row has room for what spills over its ends.
typedef struct {
    float at[BLOCK_NODES][BLOCK_NODES][ROW_FLOATS];
} ColourField;

static inline float colour_at(const ColourField *field, int x, int y, int z) {
    return field->at[z][y][KERNEL_NODES + x];
}

typedef enum { COLOUR_OF_FLUIDS, COLOUR_OF_THE_REST, COLOUR_OF_PHASE } ColourKind;

// Two blocks find the same bits at the nodes that they share, so their surfaces meet.
void colour_field_sum(ColourField *field, const GridBlocks *blocks, const GridBlock *block,
                      ColourKind kind, int32_t phase);

#endif
