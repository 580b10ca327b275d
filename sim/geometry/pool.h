// shape = pool: the free cells of the lattice under a level that join one point.
#ifndef SPUME_SIM_GEOMETRY_POOL_H
#define SPUME_SIM_GEOMETRY_POOL_H

#include "sim/geometry/lattice_map.h"
#include "sim/geometry/wall.h"

// What is in a pool's way.
typedef struct {
    const Scene *scene;
    const Ranks *ranks;
    const Wall *walls;
    const Solid *bodies;
    const BoxTree *wall_tree, *body_tree; // of their bounds at time 0
} Obstacles;

// Free cells that lie over one another, from `low` up to but without `end`.
typedef struct {
    Cell column; // with 0 on the last axis
    int64_t low, end;
    bool has_floor, is_wet;
} FreeRun;

// A zeroed pool is empty.
typedef struct {
    LatticeMap columns; // those that were looked at: the first of their runs, and how many
    FreeRun *runs;
    size_t run_count, run_capacity;
    Box bounds;
    double volume_above; // from the top of its highest cells to its level; may be negative
} Pool;

// Fills pools[body]. Every rank finds all of it. Whatever this returns, pool_free releases it.
Status pool_fill(Pool *pools, int body, const Obstacles *around, Report *report);
// Whether a point is in one of its cells.
bool pool_holds(const Pool *pool, const Scene *scene, Vec3 point);
// Whether a lattice site is in pools[body], and in no other body and no earlier pool.
bool pool_takes(const Pool *pools, int body, const Obstacles *around, Vec3 site);
void pool_free(Pool *pool);

#endif
