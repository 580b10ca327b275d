// A scene's shapes, as its bodies and walls are sampled from them.
#ifndef SPUME_SIM_GEOMETRY_SCENE_GEOMETRY_H
#define SPUME_SIM_GEOMETRY_SCENE_GEOMETRY_H

#include "sim/geometry/exposure.h"
#include "sim/geometry/pool.h"
#include "sim/geometry/remote_points.h"
#include "sim/geometry/sampling.h"

typedef struct {
    const Scene *scene;
    double support;
    Ranks *ranks;
    Solid *bodies;
    Box *body_bounds;
    Wall *walls;
    BoxTree body_tree, wall_tree; // of their bounds
    BoxTree start_tree;           // of the walls' bounds at time 0
    Octree *octrees;              // for each body
    Pool *pools;                  // likewise
    const RubbleSites *rubble;
    const OpeningSites *openings; // NULL until they are sampled
    double *taken;                // for each part: sites of the body that is being sampled
} Geometry;

Status sample_body(const Geometry *geometry, int index, Sites *sites, Report *report);
// The first wall that holds a point at time 0, or NONE.
int wall_at_start(const Geometry *geometry, Vec3 point);

// It replaces any tables that `sites` has.
Status sample_rubble(const Geometry *geometry, RubbleSites *sites, Report *report);
bool rubble_holds(const Geometry *geometry, Vec3 point);
Status sample_wall(const Geometry *geometry, int index, WallSites *sites, Report *report);

#endif
