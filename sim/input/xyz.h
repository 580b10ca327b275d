// XYZ: a table of places and their heights, which often lie on a grid.
#ifndef SPUME_SIM_INPUT_XYZ_H
#define SPUME_SIM_INPUT_XYZ_H

#include "sim/input/raster.h"

#define MOST_XYZ_POINTS 2.5e7

typedef struct {
    Vec3 *points; // z is NaN where there is no data
    size_t count, capacity;
    Box bounds;      // with a z of 0
    bool is_profile; // it has two columns, a distance and a height; y is then 0
    bool has_unit;   // it has been converted to metres
} Xyz;

// Whatever this returns, the caller frees xyz->points.
Status xyz_read(Xyz *xyz, InputFile *file, Report *report);
// Leaves the raster empty unless the points are the centres of its cells, in any order. Some cells
// may have none.
Status xyz_to_raster(const Xyz *xyz, Raster *raster, const char *path, Report *report);

#endif
