// What the GPU's search reads of a particle, in one load.
#ifndef SPUME_NEIGHBOR_SEARCH_POSITION_CUH
#define SPUME_NEIGHBOR_SEARCH_POSITION_CUH

#include "neighbor/grid.h"

// Metres from the grid's origin where floats will do, which halves the work of a distance test.
// Otherwise the grid's coordinates.
static __device__ __forceinline__ uint32_t search_coordinate(const Grid *grid, int a, double x) {
    return grid->fits_floats ? __float_as_uint(float(x - grid->axis[a].origin))
                             : uint32_t(grid_coordinate(&grid->axis[a], x));
}

// In metres, along one axis.
static __device__ __forceinline__ float search_offset(const Grid *grid, int a, uint32_t to,
                                                      uint32_t from) {
    return grid->fits_floats ? __uint_as_float(to) - __uint_as_float(from)
                             : float(int(to - from)) * grid->axis[a].unit;
}

static __device__ __forceinline__ uint4 search_position(const Grid *grid, Vec3 at, uint32_t group) {
    return make_uint4(search_coordinate(grid, 0, at.x), search_coordinate(grid, 1, at.y),
                      search_coordinate(grid, 2, at.z), group);
}

#endif
