// Neighbour lists in tiles, for a GPU. docs/neighbor_lists.md tells how they work.
//
// A tile owns a stretch in x of a few columns of cells, and a thread has each of its rows. A pass
// first stages the tile's halo in shared memory: the particles that its rows may meet, in octets of
// eight consecutive ones. An entry of a row is then the number of a slot there, in 12 bits.
#ifndef SPUME_NEIGHBOR_TILES_H
#define SPUME_NEIGHBOR_TILES_H

#include "base/device.h"
#include "base/vector.h"
#include "neighbor/groups.h"

enum {
    TILE_ROWS = 512, // at the most
    TILE_COLUMNS = 4,
    WARP_ROWS = 32,
    OCTET = 8,
    MOST_OCTETS = 481, // of one set in a halo. The first only pads rows, and is staged far away.
    MOST_PASSES = 8,   // over one set

    // A round is eight entries of each of a warp's rows. Rounds and the tiles' records share a
    // pool, which is counted in lines.
    ROUND_ENTRIES = 8,
    ENTRY_BITS = 12,
    LINE_WORDS = 32,
    ROUND_LINES = 3,
};

// The rounds of one segment follow one another.
typedef struct __attribute__((aligned(16))) {
    uint32_t line[SEGMENTS];
    uint16_t rounds[SEGMENTS];
    uint32_t listed; // a bit for each row that it takes; the others are absent, or another tile's
    uint32_t unused;
} TileWarp;

typedef struct __attribute__((aligned(16))) {
    uint32_t ends[TILE_COLUMNS];    // of each column's rows; the last is their number
    uint32_t offsets[TILE_COLUMNS]; // see tile_particle
    uint16_t octets[MAX_SETS];
    uint32_t line;      // of its record: a TileWarp for each warp, and then each set's octets
    uint32_t segments;  // a bit for each that is not empty in all its rows
    uint32_t pivot;     // one of its particles
    float to_center[3]; // m, from that one's anchor
    Vec3 center;
} Tile;

// What a pass stages, and how much shared memory it should take.
typedef struct {
    uint16_t slot_bytes[MAX_SETS];
    uint32_t bytes;
} TileDemand;

typedef struct {
    uint32_t rows;                    // at the most; 0 for a set that is not to have tiles
    uint32_t columns[2];              // along y and z
    uint32_t small_rows, small_bytes; // the most that a small tile has
    TileDemand passes[MOST_PASSES];
    uint32_t pass_count;
    uint32_t most_bytes; // for a tile that cannot be cut any shorter
    double room[3];      // m that a tile and its rows' reach may span
} TileShape;

// The tiles of one set.
typedef struct {
    bool is_tiled; // or else its rows are in the flat lists
    TileShape shape;
    uint32_t count, large_count, room; // see tile_place
    uint32_t bytes[MOST_PASSES];       // the most that a tile stages
    uint64_t entries;                  // without the padding
    Buffer tiles;                      // Tile[room]
    Buffer lengths;                    // uint32_t for each particle, if it was asked for
} TileSet;

// Where the kth tile is kept. The small ones, as of spray or of dry walls, come last, and are kept
// from the end backwards. Within each kind the order is left to chance.
HOST_DEVICE_INLINE uint32_t tile_place(uint32_t k, uint32_t large_count, uint32_t room) {
    return k < large_count ? k : room - 1 - (k - large_count);
}

HOST_DEVICE_INLINE uint32_t tile_rows(const Tile *tile) {
    return tile->ends[TILE_COLUMNS - 1];
}

HOST_DEVICE_INLINE uint32_t tile_warps(const Tile *tile) {
    return (tile_rows(tile) + WARP_ROWS - 1) / WARP_ROWS;
}

// Every other column runs backwards, so the rows of a warp that has some of two lie together.
HOST_DEVICE_INLINE uint32_t tile_particle(const Tile *tile, uint32_t row) {
    uint32_t particle = tile->offsets[0] + row;
    UNROLL
    for (int c = 1; c < TILE_COLUMNS; c++)
        if (row >= tile->ends[c - 1])
            particle = c % 2 ? tile->offsets[c] - row : tile->offsets[c] + row;
    return particle;
}

// Where a set's octets begin in the pool, in words. An octet is named by its first particle.
HOST_DEVICE_INLINE size_t tile_octets_at(const Tile *tile, int set) {
    uint32_t words = tile_warps(tile) * (uint32_t)(sizeof(TileWarp) / sizeof(uint32_t));
    UNROLL
    for (int s = 0; s < MAX_SETS; s++)
        words += s < set ? tile->octets[s] : 0U;
    return (size_t)tile->line * LINE_WORDS + words;
}

// A row's eight entries in a round. They follow one another from the lowest bit on. Each word is in
// a line of the pool, among those of the other rows.
typedef struct {
    uint32_t word[ROUND_LINES];
} Round;

#endif
