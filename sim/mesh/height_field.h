// The ground that a raster of heights stands for, indexed for questions about points.
//
// It covers the cells that have data. Each square between four cells' centres is four triangles
// about its middle, and the last half cell at an edge goes on with the slope before it.
#ifndef SPUME_SIM_MESH_HEIGHT_FIELD_H
#define SPUME_SIM_MESH_HEIGHT_FIELD_H

#include "sim/input/raster.h"

enum { MOST_HEIGHT_LEVELS = 32 };

// A block of squares. Its surface lies within `deviation` of a plane.
typedef struct {
    float height, slope_x, slope_y, deviation; // the height is at the block's middle
    float low, high;                           // the first is infinite if it has no surface
    bool has_ground, has_gap;                  // among the cells that it touches
} HeightBlock;

typedef struct {
    Raster heights; // with a rim of one cell, and with heights beside each gap
    bool *ground;   // for each of those cells: whether it had data
    // Level k has blocks of 2^k squares each way. Those of level 0 are not stored.
    HeightBlock *levels[MOST_HEIGHT_LEVELS];
    int top_level;
    Box bounds;         // of the surface
    double cover, area; // m2: seen from above, and along the surface
    double mean_height;
} HeightField;

// The raster must have some data. Whatever this returns, height_field_free releases the result.
Status height_field_build(HeightField *field, const Raster *raster, Report *report);
void height_field_free(HeightField *field);

// NaN more than half a cell from the ground.
double height_field_at(const HeightField *field, double x, double y);

typedef struct {
    double distance; // negative inside
    Vec3 normal;     // outward, unit
} HeightGap;

// From the surface; a point beside the ground counts as over it. Beyond `reach`, the distance may
// be too short, and the normal is upright.
HeightGap height_field_top(const HeightField *field, Vec3 point, double reach);
// From the ground's outline, seen from above. Inside, it looks no further than `reach`.
HeightGap height_field_edge(const HeightField *field, Vec3 point, double reach);

#endif
