// Rasters that are made from other things: triangles, profiles and finer rasters. In all of these,
// `path` is for messages, and whatever they return, raster_free releases the result.
#ifndef SPUME_SIM_MESH_RESAMPLE_H
#define SPUME_SIM_MESH_RESAMPLE_H

#include "sim/input/raster.h"
#include "sim/input/triangles.h"

// The top of the triangles, in cells of at most `cell` that tile their bounds. If `section` is not
// NaN, only the one row at that y.
Status raster_from_triangles(Raster *raster, const Triangles *triangles, double cell,
                             double section, const char *path, Report *report);
// One row, from points whose x rises or falls throughout.
Status raster_from_profile(Raster *raster, const Vec3 *points, size_t count, double cell,
                           const char *path, Report *report);

// These three replace the raster.
// Keeps one row: the line at `place` on the other axis than `axis`. It `blends` the two cells
// beside that line, or else takes the nearer.
Status raster_cut(Raster *raster, int axis, double place, bool blends, const char *path,
                  Report *report);
// Averages cells that are less than half as large as `cell` into ones of about that size.
Status raster_coarsen(Raster *raster, double cell, const char *path, Report *report);
// Interpolates across the gaps that do not reach the raster's edge, and counts their cells.
Status raster_fill_gaps(Raster *raster, size_t *filled, Report *report);

#endif
