// Finds the points that lie near each of some points on the host, across periodic seams and in
// mirrors too.
#ifndef SPUME_SIM_GEOMETRY_NEIGHBORHOOD_H
#define SPUME_SIM_GEOMETRY_NEIGHBORHOOD_H

#include "neighbor/grid.h"
#include "sim/geometry/box_tree.h"

typedef struct {
    const Space *space;
    const Vec3 *places;
    double radius;
    BoxTree tree;
} Neighborhood;

// Goes through the neighbours `j` of point `i`, which is among them. Start with the rest zeroed.
typedef struct {
    size_t i, j, cursor;
    int image;
    unsigned mirrors; // in which `j` is seen
    Vec3 offset;
} Near;

// The places lie within the periods, and must outlive it. Whatever this returns,
// neighborhood_close follows it.
Status neighborhood_open(Neighborhood *neighborhood, const Space *space, const Vec3 *places,
                         size_t count, double radius, Report *report);
bool neighborhood_next(const Neighborhood *neighborhood, Near *near);
void neighborhood_close(Neighborhood *neighborhood);

#endif
