// Walks a block of a lattice in parallel, skipping its empty parts by distance.
#ifndef SPUME_SIM_GEOMETRY_SCAN_H
#define SPUME_SIM_GEOMETRY_SCAN_H

#include "base/ranks.h"
#include "sim/geometry/solid.h"
#include "sim/geometry/where.h"

typedef struct {
    // The lattice points are origin + (i + 1/2) spacing, in the cells that overlap `bounds`.
    Vec3 origin;
    Box bounds;
    double spacing;
    int dimensions;

    // How far around `point`, which need not be on the lattice, nothing yields a site. Negative
    // if the point itself may.
    double (*clearance)(const void *context, Vec3 point);
    // Asked where the clearance is negative. Writes a site and gives true, or gives false.
    bool (*make_site)(const void *context, Vec3 point, void *site);
    const void *context;
    size_t site_size;
    const Ranks *ranks; // each takes its share of the rows, in order
    Where where;        // cells in which it cannot hold are skipped
    Mirrors mirrors;    // and so are those behind these
} Scan;

// Gives the sites for free(), with x running fastest, at any thread count.
Status scan_lattice(const Scan *scan, void **sites, size_t *count, Report *report);

#endif
