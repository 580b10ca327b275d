// Triangles that are being put together: one block's, or a whole frame's. Lengths are in spacings.
#ifndef SPUME_SIM_SURFACE_PATCH_H
#define SPUME_SIM_SURFACE_PATCH_H

#include "sim/surface/colour_field.h"

// Where on the grid a vertex was found. The first three are the edges that leave a node.
enum { ON_NODE = 3, IN_CELL, ON_DROP };

typedef struct {
    int32_t phase, node[3], kind;
} VertexKey;

typedef struct {
    Vec3 position;
    VertexKey key; // Those of the first four kinds are one vertex wherever their keys are equal.
    int32_t body;
} Vertex;

// Start from a zeroed one, and end with surface_patch_free.
typedef struct {
    Vertex *vertices;
    size_t count, capacity;
    uint32_t *corners; // anticlockwise from outside
    size_t corner_count, corner_capacity;
    float *values; // the sources' width for each vertex
} SurfacePatch;

Status surface_patch_add_vertex(SurfacePatch *patch, Vertex vertex, Report *report);
Status surface_patch_add_triangle(SurfacePatch *patch, size_t a, size_t b, size_t c,
                                  Report *report);
// A ball of the particle's volume, or in 2-D a disc.
Status surface_patch_add_drop(SurfacePatch *patch, const SurfaceSource *source, int dimensions,
                              Report *report);
// Joins them in their order, and welds the vertices that they share.
Status surface_patches_join(SurfacePatch *whole, const SurfacePatch *patches, size_t count,
                            size_t width, Report *report);
void surface_patch_free(SurfacePatch *patch);

#endif
