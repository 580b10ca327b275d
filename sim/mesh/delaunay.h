// The surface through scattered heights.
#ifndef SPUME_SIM_MESH_DELAUNAY_H
#define SPUME_SIM_MESH_DELAUNAY_H

#include "sim/input/triangles.h"

// Adds the triangles of the points' Delaunay triangulation in x and y, which cover their convex
// hull. Of points at one place it takes the first, and it leaves out those whose z is NaN.
Status delaunay_triangulate(Triangles *triangles, const Vec3 *points, size_t count, Box bounds,
                            Report *report);

#endif
