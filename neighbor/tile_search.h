// What the parts of a build of tiles share.
#ifndef SPUME_NEIGHBOR_TILE_SEARCH_H
#define SPUME_NEIGHBOR_TILE_SEARCH_H

#include "neighbor/search.h"

BEGIN_C

#define MIXED_GROUPS (GROUP_ABSENT - 1)

// A box around an octet's anchors.
typedef struct __attribute__((aligned(16))) {
    uint32_t center[3]; // as a search position
    uint32_t group;     // of all its particles, or MIXED_GROUPS
    float half[3];      // m
} OctetBox;

// The counts go on beyond the room that there is, so that the host can make enough.
typedef struct {
    unsigned long long lines, entries[MAX_SETS];
    uint32_t tiles[MAX_SETS], large_tiles[MAX_SETS], small_tiles[MAX_SETS];
    uint32_t bytes[MAX_SETS][MOST_PASSES];
    uint32_t misfits; // a bit for each set that has a tile which is too large
    uint32_t long_segments;
} TileCounts;

typedef struct {
    TileShape shape;
    Tile *tiles;
    uint32_t room; // for tiles
    uint32_t *lengths;
    const OctetBox *boxes;
} TiledSet;

typedef struct {
    Search search;
    TiledSet of[MAX_SETS];
    uint32_t *pool;
    uint32_t lines; // that it has room for
    TileCounts *counts;
    uint32_t *long_segments; // those that a first search left, as it had too many octets to try
} TileSearch;

// Gives tiles to the sets that ask for them and that they can hold.
Status tiles_build(Device *device, NeighborLists *lists, const Search *search, const RowSet *sets,
                   Report *report);

// These only queue work.
Status tiles_enclose_octets(Device *device, const SearchSet *set, OctetBox *boxes, Report *report);
Status tiles_cut(Device *device, const TileSearch *search, Report *report);
Status tiles_fill(Device *device, const TileSearch *search, Report *report);

END_C

// The furthest that a set's rows reach into another set, or 0.
HOST_DEVICE_INLINE float reach_into(const Search *search, int set, int other) {
    float reach = 0;
    UNROLL
    for (int k = 0; k < SEGMENTS; k++) {
        const Sweep *sweep = &search->set[set].segment[k];
        if (sweep->pairing != PAIRS_NONE && sweep->set == other)
            reach = fmaxf(reach, search->radius + sweep->thickest_skin);
    }
    return reach;
}

// A cell of a folded grid holds particles from several places, its layers. A tile has the rows of
// one layer, so several tiles may cover the same cells.
enum { LAYER_BITS = 21, MIDDLE_LAYER = 1 << (LAYER_BITS - 1) };

HOST_DEVICE_INLINE uint64_t layer_of(const Grid *grid, Vec3 at) {
    uint64_t layer = 0;
    UNROLL
    for (int a = 2; a >= 0; a--) {
        const GridAxis *axis = &grid->axis[a];
        int32_t cell = grid_cell(axis, grid_coordinate(axis, vec3_get(at, a))) - axis->first;
        cell += axis->periodic && cell < 0 ? (int32_t)axis->cells : 0;
        const int32_t fold = (int32_t)axis->fold,
                      along = (cell < 0 ? cell - fold + 1 : cell) / fold;
        layer = layer << LAYER_BITS | (uint32_t)(along + MIDDLE_LAYER) % (1U << LAYER_BITS);
    }
    return layer;
}

// From a point to the nearest image of another.
HOST_DEVICE_INLINE Vec3 grid_offset(const Grid *grid, Vec3 from, Vec3 to) {
    Vec3 offset = vec3_sub(to, from);
    UNROLL
    for (int a = 0; a < 3; a++)
        if (grid->axis[a].periodic) {
            const double periods = vec3_get(offset, a) * grid->axis[a].per_range;
            offset = vec3_with(offset, a, (periods - rint(periods)) / grid->axis[a].per_range);
        }
    return offset;
}

#endif
