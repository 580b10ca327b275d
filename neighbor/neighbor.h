// Positions in; sort order and CSR neighbour lists out. All arrays are in device memory.
#ifndef SPUME_NEIGHBOR_NEIGHBOR_H
#define SPUME_NEIGHBOR_NEIGHBOR_H

#include "neighbor/skin.h"
#include "neighbor/tiles.h"

BEGIN_C

enum { MAX_COLUMNS = 72 };

// Arrays that are read a vector at a time have this many elements to spare.
enum { VECTOR_SPARE = 16, SEARCH_POSITION_BYTES = 16 };

// One set of particles, sorted by cell.
typedef struct {
    Grid grid;
    uint32_t count;          // with the absent ones
    Buffer starts;           // uint32_t[cell_count + 1]; the last is the number present
    Buffer search_positions; // grid coordinates and groups, laid out as the back end likes
    bool is_lent;            // those are in the memory that the Sortable lent
    Buffer octet_boxes;      // for tiles
    bool has_octet_boxes;    // since the last sort
} CellIndex;

// An array that is reordered with the particles.
typedef struct {
    void *data;
    uint32_t bytes; // for a particle; a multiple of 4
} ParticleColumn;

typedef struct {
    const Vec3 *position;
    const uint32_t *group;
    uint32_t count;
    ParticleColumn columns[MAX_COLUMNS]; // must include `position` and `group`
    int column_count;
    const uint32_t *id; // orders the particles of a cell
    // NULL, or room for the search positions and their spare ones, until the lists are built.
    void *lent;
    bool has_tiles; // some set will, so the sort borrows their memory
} Sortable;

typedef enum { PAIRS_NONE, PAIRS_ANY, PAIRS_SAME_GROUP, PAIRS_OTHER_GROUP } Pairing;

// What one segment of a row holds.
typedef struct {
    Pairing pairing;
    int set;
    bool is_within_group; // so a rigid group leaves it empty
    // What a row adds to the radius: that of its anchor's cube, or with NULL the thickest.
    const float *skins;
    float thickest_skin;
    bool takes_extra_reach;
} Sweep;

typedef struct {
    CellIndex *index;
    const Vec3 *position; // as sorted
    const uint32_t *group;
    Sweep segment[SEGMENTS];
    CubeGrid cubes;
    const float *extra_reach; // m for each row, or NULL; tiles cannot take it
    TileShape tiles;          // on a GPU
    bool keeps_lengths;       // of its rows, if it gets tiles
} RowSet;

// A row starts with a sector of a GPU's memory. Its stores are then whole, and the order of its
// sums does not depend on the rows before it, nor therefore on the rank that has it.
enum { ROW_ALIGNMENT = 8 };

HOST_DEVICE_INLINE uint64_t row_start(uint64_t offset) {
    return (offset + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
}

// Row r is indices[row_start(offsets[r])] up to indices[offsets[r + 1]]; the rows of the sets
// follow one another. An index counts within the set that its segment sweeps. No row holds its own
// particle. A set that has tiles has no rows here.
typedef struct {
    Buffer offsets; // uint64_t[rows + 1]
    Buffer splits;  // uint32_t[rows][SEGMENTS - 1]: where each later segment starts in its row
    Buffer indices; // uint32_t[entries], with room to read a vector beyond them
    Buffer scratch;
    uint32_t first_row[MAX_SETS + 1];
    uint64_t entries; // with the gaps between rows

    TileSet of[MAX_SETS];
    Buffer pool;          // of the tiles
    size_t cleared_bytes; // that the pool had when it was last zeroed
    uint32_t lines;       // of it that are in use
} NeighborLists;

// The rows of one set in host memory, laid out like the flat lists. The first offset need not be 0.
typedef struct {
    uint32_t count;
    uint64_t *offsets;
    uint32_t *splits, *indices;
    uint64_t entries;
} HostRows;

// Sorts by cell. It borrows the lists' memory, so they must be built again after it.
Status neighbor_sort(Device *device, CellIndex *index, const Grid *grid, const Sortable *particles,
                     NeighborLists *lists, Report *report);

// Lists every pair within `radius` and the skin, and none beyond it by much more than the grid's
// slack.
Status neighbor_list(Device *device, NeighborLists *lists, const RowSet *sets, int set_count,
                     double radius, Report *report);

// `sets` are those of the last neighbor_list. Whatever this returns, host_rows_free follows it.
Status neighbor_download(Device *device, const NeighborLists *lists, const RowSet *sets, int set,
                         HostRows *rows, Report *report);
void host_rows_free(HostRows *rows);

Status cell_index_present(Device *device, const CellIndex *index, uint32_t *present,
                          Report *report);
void cell_index_free(Device *device, CellIndex *index);
void neighbor_lists_free(Device *device, NeighborLists *lists);

END_C

#endif
