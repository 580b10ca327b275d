// Maps: horizontal grids that keep the worst of a flood, taken at every step.
#ifndef SPUME_KERNELS_DATA_MAP_H
#define SPUME_KERNELS_DATA_MAP_H

#include "neighbor/grid.h"

// A particle's volume, and its volume times 1 m/s, in the units of a MapSum. Integers add up the
// same in any order.
#define MAP_VOLUME_UNIT 65536.0
#define MAP_FLUX_UNIT 4194304.0

// Its cells are no smaller than the particles, and it has a rim of one cell. In 2-D it has one row.
typedef struct {
    Space space;
    double west, south, cell; // m
    double wet_depth;         // m
    uint32_t columns, rows;
    uint32_t first; // of its cells, among those of all maps
} MapGrid;

// Of the fluid over a cell, in one step.
typedef struct {
    int64_t volume, flux[2];
} MapSum;

// Zeroes until the cell is wet.
typedef struct {
    float depth, speed, arrival;
} MapPeaks;

typedef struct {
    const MapGrid *grids;
    MapSum *sums; // two sets of cells, which take turns; a step clears the one for the next
    MapPeaks *peaks;
    uint32_t count, cells;
} MapArrays;

// The first forces are found in a step of no length, which does not count.
HOST_DEVICE size_t map_turn(uint64_t step, double dt) {
    return (size_t)((step + (dt > 0)) % 2);
}

#endif
