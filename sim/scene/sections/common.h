// What the sections' structs are made of.
#ifndef SPUME_SIM_SCENE_SECTIONS_COMMON_H
#define SPUME_SIM_SCENE_SECTIONS_COMMON_H

#include "base/curve.h"
#include "base/motion.h"
#include "base/ranks.h"
#include "sim/input/bytes.h"
#include "sim/mesh/mesh.h"

typedef struct Scene Scene;
typedef struct Terrain Terrain;

enum { NAME_SIZE = 128, NONE = -1 };

// A number that the scene leaves to Spume is NaN.
#define AUTOMATIC ((double)NAN)

static inline bool is_given(double value) {
    return !isnan(value);
}

typedef enum {
    SHAPE_BOX,
    SHAPE_SPHERE,
    SHAPE_CYLINDER,
    SHAPE_POLYGON,
    SHAPE_MESH,
    SHAPE_POINTS,
    SHAPE_TERRAIN,
    SHAPE_POOL
} ShapeKind;

typedef struct {
    ShapeKind kind;
    Vec3 min, max; // box; a terrain's bounds; for a pool, a box around `center`
    Vec3 center;   // sphere, pool
    double level;  // pool
    Terrain *terrain;
    Vec3 from, to;               // cylinder
    double radius, inner_radius; // sphere, cylinder
    Vec3 *points;                // polygon
    size_t point_count;
    Mesh *mesh;       // mesh, points; scaled
    Vec3 *velocities; // of the points, or NULL
    Portion portion;  // of the points; the mesh has the bounds of all
    double scale;
    bool has_scale;
    Pose placement; // from angle, axis, pivot and offset
    Formula where;  // of the placed site
    // If another section than xy was chosen automatically: see scene_keep_early_geometry.
    Mesh *xy_mesh;
    Pose xy_placement;
    int numbered_columns; // of a header 0,1,2 in a file of points, for the same purpose
} Shape;

static inline bool shape_may_be_curved(const Shape *shape) {
    return shape->kind != SHAPE_POINTS && (shape->kind != SHAPE_BOX || shape->where.length > 0);
}

#endif
