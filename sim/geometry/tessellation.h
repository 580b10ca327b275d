// A shape as triangles, to be looked at: its surface, or in 2-D its area.
#ifndef SPUME_SIM_GEOMETRY_TESSELLATION_H
#define SPUME_SIM_GEOMETRY_TESSELLATION_H

#include "sim/geometry/solid.h"

// Appends them, as placed. A shape of points has none.
Status tessellate(Triangles *triangles, const Shape *shape, const Scene *scene, Report *report);

// --- contour.c ---

// The surface of what `where` leaves of a shape, as placed. In 2-D each triangle is an edge: its
// first two corners.
Status contour(Triangles *triangles, const Solid *solid, double cell, Report *report);

#endif
