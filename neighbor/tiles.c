// A build of tiles: which sets can have them, and room for them.
#include "neighbor/tile_search.h"

#if SPUME_CUDA

enum { LINE_BYTES = LINE_WORDS * sizeof(uint32_t), MOST_SPARE_BYTES = 1 << 28 };

// The search takes offsets in half precision, and a folded grid may give it any that it spans.
static bool is_too_wide(const Grid *grid, double radius) {
    const double most_halves = 6e4;
    for (int a = 0; a < 3; a++)
        if (grid->axis[a].used * (double)grid->axis[a].cell_size > most_halves * radius)
            return true;
    return false;
}

static bool may_have_tiles(const Search *search, int set, const TileShape *shape) {
    const Grid *grid = &search->set[set].grid;
    if (shape->rows == 0 || search->set[set].count == 0 || is_too_wide(grid, search->radius))
        return false;
    for (int other = 0; other < search->set_count; other++) {
        const double reach = reach_into(search, set, other);
        if (reach > 0 && is_too_wide(&search->set[other].grid, search->radius))
            return false;
        for (int a = 0; a < 3; a++)
            if ((a == 0 ? 1.0 : shape->columns[a - 1]) * grid->axis[a].cell_size + 2 * reach >
                shape->room[a])
                return false;
    }
    return true;
}

static Status enclose_octets(Device *device, TileSearch *tiling, int set, CellIndex *index,
                             Report *report) {
    const size_t bytes = (index->count / OCTET + 1) * sizeof(OctetBox);
    TRY(buffer_reserve(device, &index->octet_boxes, bytes, 0, report));
    tiling->of[set].boxes = index->octet_boxes.data;
    if (!index->has_octet_boxes)
        TRY(tiles_enclose_octets(device, &tiling->search.set[set], index->octet_boxes.data,
                                 report));
    index->has_octet_boxes = true;
    return STATUS_OK;
}

// For somewhat more than `counts` asks for.
static Status make_room_for(Device *device, NeighborLists *lists, TileSearch *tiling,
                            const TileCounts *counts, Report *report) {
    size_t segments = 0;
    for (int set = 0; set < tiling->search.set_count; set++) {
        TiledSet *of = &tiling->of[set];
        of->room = of->shape.rows ? counts->tiles[set] + counts->tiles[set] / 8 + 32 : 0;
        const size_t bytes = of->room * sizeof(Tile);
        TRY(buffer_reserve(device, &lists->of[set].tiles, bytes, bytes, report));
        of->tiles = lists->of[set].tiles.data;
        segments += (size_t)of->room * (of->shape.rows / WARP_ROWS) * SEGMENTS;
    }
    const size_t scratch = sizeof(TileCounts) + segments * sizeof(uint32_t);
    TRY(buffer_reserve(device, &lists->scratch, scratch, scratch, report));
    tiling->counts = lists->scratch.data;
    tiling->long_segments = (uint32_t *)(tiling->counts + 1);

    if (counts->lines > UINT32_MAX / 2)
        return fail(report, STATUS_RESOURCE, "the neighbour lists are too long for one GPU");
    const size_t bytes = (counts->lines + 1) * LINE_BYTES, spare = bytes / 24;
    TRY(buffer_reserve(device, &lists->pool, bytes,
                       spare < MOST_SPARE_BYTES ? spare : MOST_SPARE_BYTES, report));
    // Records end within lines, and neighbor_download copies whole ones.
    if (lists->cleared_bytes != lists->pool.bytes)
        TRY(device->ops->fill(device, lists->pool.data, 0, lists->pool.bytes, report));
    lists->cleared_bytes = lists->pool.bytes;
    tiling->pool = lists->pool.data;
    tiling->lines = (uint32_t)(lists->pool.bytes / LINE_BYTES);
    return STATUS_OK;
}

// A set whose tiles cannot hold their halos tries single columns next, and is then left out.
static bool had_room(TileSearch *tiling, const TileCounts *counts) {
    bool fits = counts->lines <= tiling->lines;
    for (int set = 0; set < tiling->search.set_count; set++) {
        TileShape *shape = &tiling->of[set].shape;
        if (!(counts->misfits >> set & 1)) {
            fits = fits && counts->tiles[set] <= tiling->of[set].room;
            continue;
        }
        shape->rows = shape->columns[0] * shape->columns[1] > 1 ? shape->rows : 0;
        shape->columns[0] = shape->columns[1] = 1;
        fits = fits && shape->rows == 0;
    }
    return fits;
}

// Takes the last build's counts as its first guess.
static Status choose_sets(Device *device, NeighborLists *lists, TileSearch *tiling,
                          const RowSet *sets, TileCounts *guess, Report *report) {
    const Search *search = &tiling->search;
    for (int set = 0; set < search->set_count; set++) {
        if (!may_have_tiles(search, set, &sets[set].tiles))
            continue;
        TileSet *own = &lists->of[set];
        tiling->of[set].shape = sets[set].tiles;
        guess->tiles[set] =
            own->count ? own->count : 2 * (search->set[set].count / sets[set].tiles.rows) + 1;
        if (sets[set].keeps_lengths) {
            TRY(buffer_reserve(device, &own->lengths, search->set[set].count * sizeof(uint32_t), 0,
                               report));
            TRY(device->ops->fill(device, own->lengths.data, 0, own->lengths.bytes, report));
            tiling->of[set].lengths = own->lengths.data;
        }
        for (int other = 0; other < search->set_count; other++)
            if (reach_into(search, set, other) > 0)
                TRY(enclose_octets(device, tiling, other, sets[other].index, report));
    }
    return STATUS_OK;
}

Status tiles_build(Device *device, NeighborLists *lists, const Search *search, const RowSet *sets,
                   Report *report) {
    TileSearch tiling = {.search = *search};
    TileCounts counts = {0};
    TRY(choose_sets(device, lists, &tiling, sets, &counts, report));
    bool is_done = true;
    FOR_EACH (of, tiling.of, MAX_SETS)
        is_done = is_done && of->shape.rows == 0;
    for (; !is_done; is_done = had_room(&tiling, &counts)) {
        TRY(make_room_for(device, lists, &tiling, &counts, report));
        TRY(device->ops->fill(device, tiling.counts, 0, sizeof counts, report));
        TRY(tiles_cut(device, &tiling, report));
        TRY(tiles_fill(device, &tiling, report));
        TRY(device->ops->download(device, &counts, tiling.counts, sizeof counts, report));
    }
    lists->lines = (uint32_t)counts.lines;
    for (int set = 0; set < search->set_count; set++) {
        TileSet *own = &lists->of[set];
        own->shape = tiling.of[set].shape;
        own->is_tiled = own->shape.rows > 0;
        own->count = own->is_tiled ? counts.tiles[set] : 0;
        own->large_count = own->is_tiled ? counts.large_tiles[set] : 0;
        own->room = tiling.of[set].room;
        own->entries = counts.entries[set];
        for (int pass = 0; pass < MOST_PASSES; pass++)
            own->bytes[pass] = counts.bytes[set][pass];
    }
    return STATUS_OK;
}

#endif
