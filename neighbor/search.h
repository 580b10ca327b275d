// What the CPU and CUDA versions of the search share.
#ifndef SPUME_NEIGHBOR_SEARCH_H
#define SPUME_NEIGHBOR_SEARCH_H

#include "neighbor/neighbor.h"

BEGIN_C

typedef struct {
    Grid grid;
    const uint32_t *starts;
    const void *search_positions;
    const Vec3 *position;
    const uint32_t *group;
    uint32_t count;
    uint32_t first_row, rows; // in the flat lists
    Sweep segment[SEGMENTS];
    CubeGrid cubes;
    const float *extra_reach;
} SearchSet;

typedef struct {
    SearchSet set[MAX_SETS];
    int set_count;
    uint32_t rows;
    float radius;
    uint64_t *offsets;
    uint32_t *splits, *indices;
    uint64_t capacity; // of `indices`
} Search;

HOST_DEVICE uint32_t sort_key(const Grid *grid, Vec3 position, uint32_t group) {
    return group == GROUP_ABSENT ? grid->cell_count : grid_key(grid, position);
}

HOST_DEVICE bool segment_is_swept(const SearchSet *rows, int segment, uint32_t group) {
    return rows->segment[segment].pairing != PAIRS_NONE &&
           group < (rows->segment[segment].is_within_group ? FIRST_RIGID_GROUP : GROUP_ABSENT);
}

// How far one segment of a row reaches.
HOST_DEVICE_INLINE float search_radius(const Search *search, const SearchSet *rows, uint32_t i,
                                       int segment) {
    const Sweep *sweep = &rows->segment[segment];
    const float extra = rows->extra_reach && sweep->takes_extra_reach ? rows->extra_reach[i] : 0;
    return search->radius + extra +
           (sweep->skins ? sweep->skins[cube_of(&rows->cubes, rows->position[i])]
                         : sweep->thickest_skin);
}

HOST_DEVICE int sort_key_bits(const Grid *grid) {
    int bits = 1;
    while (grid->cell_count >> bits)
        bits++;
    return bits;
}

// Where a column's reordered copy lies in the borrowed memory; past the last, the size needed.
HOST_DEVICE size_t column_offset(const Sortable *particles, int column) {
    size_t offset = 0;
    for (int c = 0; c < column; c++)
        offset += ((size_t)particles->columns[c].bytes * particles->count + 255) / 256 * 256;
    return offset;
}

// Grows the index array to hold `entries`, and points the search at it.
Status search_make_room(Device *device, NeighborLists *lists, Search *search, uint64_t entries,
                        Report *report);

Status sort_on_cpu(Device *device, CellIndex *index, const Sortable *particles,
                   NeighborLists *lists, Report *report);
Status sort_on_gpu(Device *device, CellIndex *index, const Sortable *particles,
                   NeighborLists *lists, Report *report);

typedef Status Lister(Device *device, NeighborLists *lists, Search *search, Report *report);
Lister list_on_cpu_generic, list_on_cpu_avx2, list_on_cpu_avx512, list_on_gpu;

END_C

#endif
