// A tree of boxes over a mesh's faces, and what it answers: the nearest face, and what is inside.
#ifndef SPUME_SIM_MESH_TREE_H
#define SPUME_SIM_MESH_TREE_H

#include "sim/mesh/mesh.h"

enum { TREE_DEPTH = 96 }; // at most

// Reorders the faces.
Status tree_build(Mesh *mesh, Report *report);

// The point of a face that is nearest to another.
typedef struct {
    Vec3 at, normal; // the face's, or zero if it has no area
    double distance;
    size_t face;
    bool on_rim;
} ClosestPoint;

Vec3 triangle_nearest(const Triangle *triangle, Vec3 point);

typedef struct {
    Vec3 point;
    double reach;
    bool any; // the first face within reach will do
    bool (*accepts)(const void *context, const ClosestPoint *closest); // or NULL
    const void *context;
} Search;

// False if there is none within reach. Of faces that are equally near, it takes the one that looks
// most squarely at the point, so that its normal tells the point's side.
bool tree_nearest(const Mesh *mesh, const Search *search, ClosestPoint *closest);

typedef struct {
    Vec3 from, direction; // a unit vector
    double reach;
    bool (*accepts)(const void *context, const ClosestPoint *closest);
    const void *context;
} Ray;

// The first accepted face that the ray meets within its reach.
bool tree_first_hit(const Mesh *mesh, const Ray *ray, ClosestPoint *closest);

// How often the surface winds around a point: 0 outside, 1 inside, 2 in an overlap.
double mesh_winding(const Mesh *mesh, Vec3 point);

static inline bool mesh_contains(const Mesh *mesh, Vec3 point) {
    return fabs(mesh_winding(mesh, point)) > 0.5;
}

// A point of the surface, with its normal.
typedef struct {
    Vec3 at, normal;
} SurfacePoint;

// Spreads `count` of them evenly by area.
void mesh_sample_surface(const Mesh *mesh, SurfacePoint *surface_points, size_t count);

#endif
