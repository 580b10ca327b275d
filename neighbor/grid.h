// A grid of cells over a box, and the walk over the cells near a point.
//
// Cells are short in x and numbered x first, so a sphere covers a few unbroken spans of the sorted
// particles. Where the box would need more cells than the particles warrant, the grid folds:
// distant cells share a number, and the distance test tells their particles apart.
#ifndef SPUME_NEIGHBOR_GRID_H
#define SPUME_NEIGHBOR_GRID_H

#include "base/mirror.h"

typedef struct {
    int dimensions;
    bool periodic[3];
    Vec3 low, period; // along the periodic axes
    Mirrors mirrors;  // the axis of a scene of rings is one
} Space;

// Along an axis, coordinates are 32-bit fractions of a range: the period, or twice the box. Their
// wrapping difference is then the distance to the nearest image.
typedef struct {
    double origin, per_range; // m, 1/m
    float unit, cell_size;    // m
    uint32_t cells;           // in the range
    uint32_t used;            // of them, in the box
    uint32_t fold;            // of them, with numbers of their own
    int32_t first;            // the one that has the number 0
    bool periodic;
} GridAxis;

typedef struct {
    GridAxis axis[3];
    uint32_t cell_count;
    float slack;      // m: the most that rounding to coordinates changes a distance
    bool fits_floats; // nothing is periodic, and the slack covers rounding to floats too
    bool is_folded;   // some of its cells may hold particles from places far apart
} Grid;

BEGIN_C
// A grid for `count` particles inside `box`, to be searched about `radius` far.
Grid grid_plan(const Space *space, Box box, double radius, uint32_t count);
// Likewise, where most of them may lie in a smaller box whose sides are `core`. It folds the axes
// in proportion to those, so that this box is the last to be folded onto itself.
Grid grid_plan_around(const Space *space, Box box, double radius, uint32_t count, Vec3 core);
// Folds it further, for those `count` of the particles that lie inside `part`. A walk still finds
// them in the same order.
void grid_narrow(Grid *grid, Box part, double radius, uint32_t count);
END_C

#define GRID_RANGE 4294967296.0

// Not yet wrapped: outside the range it is negative or above 2^32.
HOST_DEVICE_INLINE int64_t grid_coordinate(const GridAxis *axis, double x) {
    double fraction = (x - axis->origin) * axis->per_range;
    if (axis->periodic)
        fraction -= floor(fraction);
    fraction = fraction > -1 ? fraction : -1; // A far point or a NaN meets no cell.
    return (int64_t)((fraction < 2 ? fraction : 2) * GRID_RANGE);
}

HOST_DEVICE_INLINE int32_t grid_cell(const GridAxis *axis, int64_t coordinate) {
    return (int32_t)((coordinate * (int64_t)axis->cells) >> 32);
}

HOST_DEVICE_INLINE uint32_t grid_fold(const GridAxis *axis, int32_t cell) {
    cell -= axis->first;
    if ((uint32_t)cell < axis->fold)
        return (uint32_t)cell;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): grid_plan gives every axis a cell.
    const int32_t rest = cell % (int32_t)axis->fold;
    return (uint32_t)(rest < 0 ? rest + (int32_t)axis->fold : rest);
}

HOST_DEVICE_INLINE uint32_t grid_key(const Grid *grid, Vec3 at) {
    uint32_t key = 0;
    UNROLL
    for (int a = 2; a >= 0; a--) {
        const GridAxis *axis = &grid->axis[a];
        key = key * axis->fold +
              grid_fold(axis, grid_cell(axis, grid_coordinate(axis, vec3_get(at, a))));
    }
    return key;
}

typedef struct {
    int32_t first, last;
    bool whole; // every folded cell, each once
} CellRange;

HOST_DEVICE_INLINE CellRange grid_range(const GridAxis *axis, int64_t coordinate, float reach) {
    const float units = reach * (float)(axis->per_range * GRID_RANGE);
    const int64_t half = units < 4e9F ? (int64_t)units + 1 : (int64_t)4e9;
    CellRange range = {grid_cell(axis, coordinate - half), grid_cell(axis, coordinate + half),
                       false};
    if (!axis->periodic) {
        range.first = range.first > 0 ? range.first : 0;
        range.last = range.last < (int32_t)axis->used ? range.last : (int32_t)axis->used - 1;
    }
    if (range.last - range.first >= (int32_t)axis->fold) {
        range.first = 0;
        range.last = (int32_t)axis->fold - 1;
        range.whole = true;
    }
    return range;
}

// The distance from a coordinate to a cell, m.
HOST_DEVICE_INLINE float grid_gap(const GridAxis *axis, int64_t coordinate, int32_t cell) {
    const int64_t scaled = coordinate * (int64_t)axis->cells;
    const float ahead =
        (float)(cell - (int32_t)(scaled >> 32)) - (float)(uint32_t)scaled * (float)(1 / GRID_RANGE);
    return (ahead > 0 ? ahead : ahead < -1 ? -1 - ahead : 0) * axis->cell_size;
}

typedef struct {
    uint32_t begin, end;
} Span;

typedef struct {
    int64_t at[3];
    float reach_squared;
    CellRange ys, zs;
    int32_t y, z;
    Span wrapped; // the rest of a row that ran over the fold
} GridWalk;

HOST_DEVICE_INLINE GridWalk grid_walk(const Grid *grid, Vec3 at, float radius) {
    GridWalk walk;
    UNROLL
    for (int a = 0; a < 3; a++)
        walk.at[a] = grid_coordinate(&grid->axis[a], vec3_get(at, a));
    const float reach = radius * 1.000002F + grid->slack;
    walk.reach_squared = reach * reach;
    walk.ys = grid_range(&grid->axis[1], walk.at[1], reach);
    walk.zs = grid_range(&grid->axis[2], walk.at[2], reach);
    walk.y = walk.ys.first;
    walk.z = walk.zs.first;
    const CellRange xs = grid_range(&grid->axis[0], walk.at[0], reach);
    if (xs.last < xs.first || walk.ys.last < walk.ys.first)
        walk.z = walk.zs.last + 1;
    walk.wrapped.begin = walk.wrapped.end = 0;
    return walk;
}

// Gives the next span of particles that may lie within the radius, perhaps an empty one.
// `starts` holds the first particle of every cell, and the end of the last.
HOST_DEVICE_INLINE bool grid_next(const Grid *grid, const uint32_t *starts, GridWalk *walk,
                                  Span *span) {
    if (walk->wrapped.end > walk->wrapped.begin) {
        *span = walk->wrapped;
        walk->wrapped.end = 0;
        return true;
    }
    if (walk->z > walk->zs.last)
        return false;
    const int32_t y = walk->y, z = walk->z;
    if (++walk->y > walk->ys.last) {
        walk->y = walk->ys.first;
        walk->z++;
    }
    const GridAxis *axis = grid->axis;
    const float gap_y = walk->ys.whole ? 0 : grid_gap(&axis[1], walk->at[1], y);
    const float gap_z = walk->zs.whole ? 0 : grid_gap(&axis[2], walk->at[2], z);
    const float room = walk->reach_squared - gap_y * gap_y - gap_z * gap_z;
    span->begin = span->end = 0;
    if (room < 0)
        return true;
    const CellRange xs = grid_range(&axis[0], walk->at[0], sqrtf(room));
    if (xs.last < xs.first)
        return true;
    const uint32_t *row =
        starts +
        (size_t)(grid_fold(&axis[2], z) * axis[1].fold + grid_fold(&axis[1], y)) * axis[0].fold;
    const uint32_t first = grid_fold(&axis[0], xs.first), last = grid_fold(&axis[0], xs.last);
    span->begin = row[first];
    span->end = row[first <= last ? last + 1 : axis[0].fold];
    if (first > last) {
        walk->wrapped.begin = row[0];
        walk->wrapped.end = row[last + 1];
    }
    return true;
}

// Takes whole periods off a separation.
HOST_DEVICE Vec3 space_nearest(const Space *space, Vec3 apart) {
    UNROLL
    for (int a = 0; a < 3; a++)
        if (space->periodic[a]) {
            const double x = vec3_get(apart, a), period = vec3_get(space->period, a);
            apart = vec3_with(apart, a, x - period * rint(x / period));
        }
    return apart;
}

// The image of a point that lies in the period.
HOST_DEVICE Vec3 space_wrap(const Space *space, Vec3 at) {
    UNROLL
    for (int a = 0; a < 3; a++)
        if (space->periodic[a]) {
            const double x = vec3_get(at, a), period = vec3_get(space->period, a);
            at = vec3_with(at, a, x - period * floor((x - vec3_get(space->low, a)) / period));
        }
    return at;
}

#endif
