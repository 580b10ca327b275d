// The free edges of a sheet, and the openings that they surround.
#ifndef SPUME_SIM_MESH_RIMS_H
#define SPUME_SIM_MESH_RIMS_H

#include "sim/mesh/topology.h"
#include "sim/mesh/tree.h"

// How a mesh's faces are taken to meet.
typedef struct {
    double gap;    // m: an edge that is this near another face is joined to it
    bool extruded; // it is an outline in 2-D, whose only edges are the upright ones
} Seams;

// Whether a half-edge counts as an edge.
bool is_edge(const Mesh *mesh, Seams seams, uint32_t half);
// Finds another face that the middle of a half-edge lies against. The mesh needs its tree.
bool edge_neighbor(const Mesh *mesh, Seams seams, uint32_t half, ClosestPoint *closest);

// Marks the rims in the faces of a mesh that has its tree, and makes a mesh of them with a face of
// no area for each. That borrows the vertices. Whatever this returns, submesh_free releases it.
Status rims_find(Mesh *rims, Mesh *mesh, Seams seams, Report *report);
// Frees a mesh whose vertices are borrowed.
void submesh_free(Mesh *mesh);

typedef struct {
    Vec3 center;
    double radius; // to the nearest face
    double facing; // the mean cosine between the rim's normals and the way to the centre
} RimOpening;

typedef struct {
    RimOpening *of;
    size_t count, capacity;
} Openings;

// Adds those of a mesh whose rims are marked.
Status openings_find(Openings *openings, const Mesh *mesh, Seams seams, Report *report);

#endif
